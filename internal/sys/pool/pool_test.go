package pool

import (
	"runtime"
	"slices"
	"sync/atomic"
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

func TestAPieceCanRunAlone(t *testing.T) {
	p := New(4)
	defer p.Close()
	var working atomic.Int32
	calls := 0
	alone := func() {
		runtime.Gosched()
		assert.Zero(t, working.Load())
		calls++
	}
	p.Run(100, func(int, int) {
		working.Add(1)
		runtime.Gosched()
		working.Add(-1)
		p.Alone(alone)
	})
	p.Alone(alone)
	assert.Equal(t, 101, calls)
}
