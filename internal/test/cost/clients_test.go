package cost

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// BenchmarkJoins has all clients connect in one tick, and leave in another. Each sees 20 others.
func BenchmarkJoins(b *testing.B) {
	atTwoSizes(b, 30, func(b *testing.B, n int) {
		r := newRig(b, systems.Interest{Nearest: 20})
		players := r.dial(n)
		r.eachTick("leave", func() {
			if r.Now() > 45*tick {
				for _, p := range players {
					p.Client.Close("done")
					p.Freeze(time.Hour)
				}
				players = nil
			}
		})
		r.measure(n, 0)
	})
}

type chat struct{ Text string }

// BenchmarkMessages has the server send so many reliable messages a tick.
func BenchmarkMessages(b *testing.B) {
	atTwoSizes(b, 10, func(b *testing.B, n int) {
		heard := 0
		r := newRig(b, systems.Interest{}, ecs.Func("chat", func(app *ecs.App) error {
			ecs.On(app, func(ecs.Entity, systems.Received[chat]) { heard++ })
			return systems.Message[chat](app, systems.Reliable)
		}))
		r.join(tick)
		r.eachTick("chat", func() {
			for range n {
				if err := systems.SendToAll(r.Server, chat{"good game"}); err != nil {
					b.Fatal(err)
				}
			}
		})
		r.measure(n, time.Second/2)
		require.Greater(b, heard, b.N*n)
	})
}

type coin struct {
	Position vec `net:"position,step=0.01"`
}

// BenchmarkReplicated moves every entity in every tick, and replaces each after a second.
func BenchmarkReplicated(b *testing.B) {
	atTwoSizes(b, 200, func(b *testing.B, n int) {
		r := newRig(b, systems.Interest{}, ecs.Func("coins", func(app *ecs.App) error {
			systems.Replicated[coin](app)
			return nil
		}))
		r.join(usualLag)
		coins, ticks := make([]ecs.Entity, n), 0
		r.eachTick("coins", func() {
			for i := ticks % 60; i < n; i += 60 {
				ecs.RemoveEntity(r.App, coins[i])
				coins[i] = r.App.World().NewEntity()
				ecs.Set(r.App, coins[i], coin{spot(i)})
			}
			ticks++
			ecs.Each(r.App, func(_ ecs.Entity, c *coin) { c.Position[1] += 0.05 })
		})
		r.measure(n, 1500*time.Millisecond)
	})
}
