package scenery_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// A move's characters and its scenery come in different packets, so either may be the newer.
func TestOneWhoseFloorComesAndGoesIsSensedWhereItIs(t *testing.T) {
	// A crowd fills a snapshot's first packet.
	for _, c := range []struct {
		loss, mayMiss float64
		crowd         int
	}{{0, 0, 0}, {0.1, 0, 0}, {0.1, 0.03, 250}} {
		var moves, missing, wrong int
		var sentry, lookout components.NetID
		match := harness.Start(t, harness.Config{Seed: 1, Plugins: func() []ecs.Plugin {
			return []ecs.Plugin{scenery.Plugin{}, ecs.Func("lookout", func(app *ecs.App) error {
				sense := systems.Sense(app, 40)
				return systems.OnMove(app, systems.Abilities, "lookout", func(m *systems.Move) {
					if m.ID != lookout {
						return
					}
					moves++
					if other, found := sense.Find(m, sentry); !found {
						missing++
					} else if math.Hypot(other.Position[0]-20, other.Position[2]-10) > 0.05 {
						wrong++
					}
				})
			})}
		}})
		sentry = systems.IDOf(match.App, match.Spawn(vec{20, 0, 10}))
		var crowd []ecs.Entity
		for i := range c.crowd {
			e := match.Spawn(vec{float64(i%16) - 8, 0, float64(i/16) - 80})
			crowd = append(crowd, e)
		}
		p := match.Enter(harness.PlayerConfig{FPS: 90, Link: simlink.Conditions{RTT: 150 * ms, Jitter: 30 * ms, Loss: c.loss}})
		random := rand.New(rand.NewPCG(1, 2))
		p.AfterFrame = func(time.Duration) {
			for _, e := range crowd {
				*ecs.Get[components.Input](match.App, e) = components.Input{Yaw: 360 * random.Float64(), Pitch: 80 * random.Float64()}
			}
		}
		match.Play(time.Second)
		lookout = systems.IDOf(match.App, p.OnServer())
		for round := range 40 {
			floor := build(t, match.App, vec{2, 0.2, 2}, vec{20.3, 0, 10})
			match.Play(300*ms + time.Duration(round)*7*ms)
			require.NoError(t, match.Server.Despawn(floor))
			match.Play(300 * ms)
		}
		assert.Greater(t, moves, 2000)
		assert.Zero(t, wrong, "of %d moves, with %+v", moves, c)
		assert.LessOrEqual(t, float64(missing), c.mayMiss*float64(moves), "with %+v", c)
		assert.Empty(t, p.Corrections)
	}
}
