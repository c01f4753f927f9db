package store_test

import (
	"testing"

	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/session/store/storetest"
)

func TestMemoryConforms(t *testing.T) {
	storetest.Run(t, func(*testing.T) func() store.Store {
		memory := &store.Memory{}
		return func() store.Store { return memory }
	})
}
