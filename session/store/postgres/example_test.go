package postgres_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/surefoot-go/surefoot/session/store/postgres"
)

func Example() {
	ctx := context.Background()
	characters, err := postgres.Open(ctx, os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	defer characters.Close()
	// A server sets keeper.Keeper.Store to it. A tool can list the records.
	for record, err := range characters.All(ctx) {
		fmt.Println(record.Player, record.Server(), err)
	}
}

// A password with an @ that is not percent-encoded is refused, since a part of it would be taken for the host.
func ExampleOpen() {
	_, err := postgres.Open(context.Background(), "postgres://arena:top@secret@db.example/arena")
	fmt.Printf("%.50s\n", err)
	// Output: opening a store: the address has an @ out of place
}
