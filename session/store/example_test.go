package store_test

import (
	"context"
	"fmt"

	"github.com/surefoot-go/surefoot/session/store"
)

// Of two servers that write after the same read, only the first succeeds.
func Example() {
	ctx, characters := context.Background(), &store.Memory{}
	records, _ := characters.Read(ctx, []string{"ada"})
	for _, server := range []string{"east", "west"} {
		records[0].State, records[0].Holder = store.Held, server+" 1"
		written, _ := characters.Write(ctx, records)
		fmt.Println(server, written[0])
	}
	// Output:
	// east true
	// west false
}
