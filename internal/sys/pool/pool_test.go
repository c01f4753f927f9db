package pool

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestEveryPieceIsWorkedOnce(t *testing.T) {
	p := New(4)
	for pieces := range 200 {
		if pieces == 150 {
			p.Close()
		}
		worked := make([]int, pieces)
		p.Run(pieces, func(_, piece int) { worked[piece]++ })
		require.Equal(t, slices.Repeat([]int{1}, pieces), worked)
	}
}

func TestAWorkersPanicBecomesTheCallers(t *testing.T) {
	p := New(2)
	defer p.Close()
	entered := make(chan struct{})
	defer func() { assert.Contains(t, recover(), "broken step") }()
	p.Run(2, func(worker, _ int) {
		if worker == 0 {
			<-entered
			return
		}
		close(entered)
		panic("broken step")
	})
}
