package folder_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/session/store/folder"
)

// A game gives the store to its keeper.Keeper. A tool of its own can list the records.
func Example() {
	path, _ := os.MkdirTemp("", "characters")
	defer os.RemoveAll(path)
	characters, err := folder.Open(path)
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	_, _ = characters.Write(ctx, []store.Record{{Player: "ada", State: store.Free}})
	for record, err := range characters.All(ctx) {
		fmt.Println(record.Player, record.Version, record.State, err)
	}
	// Output: ada 1 free <nil>
}
