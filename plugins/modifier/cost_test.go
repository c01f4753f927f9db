package modifier_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkKinds runs a server of walking monsters with two instances each. Its
// figures are all that a monster costs, not the modifiers' part alone.
func BenchmarkKinds(b *testing.B) {
	const monsters, builtIn = 512, 7
	for _, instances := range []int{4, 16, 48} {
		for _, kinds := range []int{builtIn, 40, 500} {
			b.Run(fmt.Sprintf("pool=%d/kinds=%d", instances, kinds), func(b *testing.B) {
				server := &systems.Server{}
				plugins := []ecs.Plugin{server, modifier.Plugin{Instances: instances}}
				for i := range kinds - builtIn {
					plugins = append(plugins, graded(fmt.Sprint("kind", i), 1))
				}
				app, err := ecs.New(plugins...)
				require.NoError(b, err)
				empty := liveBytes()
				for i := range monsters {
					e, err := server.Spawn(mgl64.Vec3{float64(i), 0, 0}, 0)
					require.NoError(b, err)
					ecs.Get[components.Input](app, e).Stick = forward
					monster := offline{b, app, e}
					monster.apply(modifier.Snare, 1, 3600*second)
					monster.apply(modifier.Boost, 1, 3600*second)
				}
				offline{t: b, app: app}.play(2*second, second/60)
				memory := liveBytes() - empty
				// The best round, of one snapshot's ticks, is the one that other work disturbed least.
				const ticks = 3
				best := time.Hour
				for b.Loop() {
					start := time.Now()
					offline{t: b, app: app}.play(ticks*(second/60), second/60)
					best = min(best, time.Since(start))
				}
				b.ReportMetric(memory/monsters, "B/character")
				b.ReportMetric(float64(best.Nanoseconds())/(ticks*monsters), "ns/move")
			})
		}
	}
}
