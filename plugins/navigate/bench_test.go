package navigate_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/systems"
)

const tick = time.Second / 60

// hunt is a town 120 m square, in which blocking chasers are after four runners.
type hunt struct {
	app *ecs.App
	// spent is the time in the plugin's system.
	spent   time.Duration
	chasers []ecs.Entity
}

func newHunt(t testing.TB, count int) *hunt {
	random, town := rand.New(rand.NewPCG(1, 1)), []collision.Geometry{floor(60, 60)}
	for i := range 100 {
		x, z := float64(i%10*12-57), float64(i/10*12-57)
		town = append(town, wall(x+random.Float64(), z+random.Float64(), x+4+2*random.Float64(), z+4+2*random.Float64()))
	}
	h, server := &hunt{}, &systems.Server{}
	var err error
	h.app, err = ecs.New(server, systems.Movement{Level: levelOf(t, town...), Settings: blocking()}, navigate.Plugin{})
	require.NoError(t, err)
	var began time.Time
	require.NoError(t, h.app.AddSystem(ecs.Input, "before", func(time.Duration) error { began = time.Now(); return nil }, ecs.Before(navigate.System)))
	require.NoError(t, h.app.AddSystem(ecs.Input, "after", func(time.Duration) error { h.spent += time.Since(began); return nil }, ecs.After(navigate.System)))
	street := func() vec {
		return vec{float64(random.IntN(9)*12-50) + 4*random.Float64(), 0, 116*random.Float64() - 58}
	}
	var runners [4]ecs.Entity
	for i := range runners {
		runners[i], err = server.Spawn(street(), 0)
		require.NoError(t, err)
		// Nothing blocks a runner, so that the chase never ends.
		runner := ecs.Get[components.Settings](h.app, runners[i])
		runner.Blocks, runner.Gait.Speed = false, 6
		require.NoError(t, navigate.Go(h.app, runners[i], navigate.Patrol(street(), street(), street(), street()).Alone()))
	}
	for i := range count {
		e, err := server.Spawn(street(), 0)
		require.NoError(t, err)
		require.NoError(t, navigate.Go(h.app, e, navigate.Chase(runners[i%len(runners)])))
		h.chasers = append(h.chasers, e)
	}
	return h
}

func (h *hunt) play(t testing.TB, ticks int) {
	for range ticks {
		if err := h.app.Update(tick); err != nil {
			t.Fatal(err)
		}
	}
}

// BenchmarkChasers plays the first 15 s of a hunt, by when the chasers run in dense packs.
// navigate-ms/tick is the plugin's part of tick-ms; the rest is the motor's.
func BenchmarkChasers(b *testing.B) {
	const ticks = 900
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var spent time.Duration
			for range b.N {
				b.StopTimer()
				h := newHunt(b, count)
				b.StartTimer()
				h.play(b, ticks)
				spent += h.spent
			}
			b.ReportMetric(spent.Seconds()*1000/float64(b.N*ticks), "navigate-ms/tick")
			b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*ticks), "tick-ms")
		})
	}
}

func TestAHuntAllocatesNothingOnceItIsUnderWay(t *testing.T) {
	if testing.Short() {
		t.Skip("pooled queries allocate under the race detector")
	}
	h := newHunt(t, 40)
	h.play(t, 600)
	assert.Zero(t, testing.AllocsPerRun(200, func() { h.play(t, 1) }))
}
