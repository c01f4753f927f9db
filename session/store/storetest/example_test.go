package storetest_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/session/store/storetest"
)

// counting stands for a game's own store.
type counting struct {
	*store.Memory
	writes int
}

func (c *counting) Write(ctx context.Context, records []store.Record) ([]bool, error) {
	c.writes += len(records)
	return c.Memory.Write(ctx, records)
}

func TestMyStoreConforms(t *testing.T) {
	storetest.Run(t, func(*testing.T) func() store.Store {
		database := &store.Memory{}
		return func() store.Store { return &counting{Memory: database} }
	})
}

// A store of your own has three methods, and one test: TestMyStoreConforms, in this file.
func Example() {
	mine := &counting{Memory: &store.Memory{}}
	written, err := mine.Write(context.Background(), []store.Record{{Player: "ada", State: store.Free}})
	fmt.Println(written, err, mine.writes)
	// Output: [true] <nil> 1
}
