package bench

import (
	"context"
	"math"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
)

var timedLabel = pprof.WithLabels(context.Background(), pprof.Labels("part", "timed"))

// meter adds up the cost of an app's frames, and of nothing between them.
type meter struct {
	// shared says that other threads take part, which this one's clock would miss.
	shared      bool
	frames      []time.Duration
	total, wall time.Duration
	allocs      uint64
	memory      runtime.MemStats
}

func (m *meter) update(app *ecs.App, dt time.Duration) error {
	runtime.ReadMemStats(&m.memory)
	allocs := m.memory.Mallocs
	pprof.SetGoroutineLabels(timedLabel)
	wall, thread := time.Now(), threadTime()

	err := app.Update(dt)

	cost, elapsed := threadTime()-thread, time.Since(wall)
	pprof.SetGoroutineLabels(context.Background())
	if m.shared {
		cost = elapsed
	}
	runtime.ReadMemStats(&m.memory)
	m.allocs += m.memory.Mallocs - allocs
	m.total = m.total + cost
	m.wall = m.wall + elapsed
	m.frames = append(m.frames, cost)
	return err
}

// percentile returns the least time that this share of frames stayed within.
func (m *meter) percentile(share float64) time.Duration {
	sorted := slices.Sorted(slices.Values(m.frames))
	return sorted[int(math.Ceil(share*float64(len(sorted))))-1]
}

// liveHeap returns the bytes that are still reachable.
func liveHeap() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // the first only moves sync.Pools' contents aside
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc)
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// rounded keeps four significant digits, which is more than a second run repeats.
func rounded(v float64) float64 {
	if v == 0 {
		return 0
	}
	scale := math.Pow(10, max(0, 4-math.Ceil(math.Log10(math.Abs(v)))))
	return math.Round(v*scale) / scale
}
