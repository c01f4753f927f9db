package cost

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

const usualLag = 100 * time.Millisecond

func blocking() systems.Movement {
	settings := components.DefaultSettings()
	settings.Blocks, settings.Mass = true, 80
	return systems.Movement{Settings: &settings}
}

// BenchmarkPile has blockers leave one spawn point.
func BenchmarkPile(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		r := newRig(b, systems.Interest{}, blocking())
		for i := range n {
			ecs.Get[components.Input](r.App, r.Spawn(vec{})).Stick = [2]float64{math.Cos(float64(i)), math.Sin(float64(i))}
		}
		r.measure(n, 0)
	})
}

// BenchmarkSensing has every character list those within 8 m, in every move.
func BenchmarkSensing(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		sensed := 0
		r := newRig(b, systems.Interest{}, ecs.Func("radar", func(app *ecs.App) error {
			sense := systems.Sense(app, 8)
			return systems.OnMove(app, systems.Abilities, "radar", func(m *systems.Move) { sensed += len(sense.Near(m, 8)) })
		}))
		r.join(usualLag)
		r.crowd(n)
		r.measure(n, time.Second/2)
		require.Positive(b, sensed)
	})
}

// mountPairs seats every second character on the one before, and returns the last rider.
func (r *rig) mountPairs(characters []ecs.Entity) (rider ecs.Entity) {
	for i := 0; i+1 < len(characters); i += 2 {
		rider = characters[i+1]
		require.NoError(r.b, r.Server.Teleport(rider, spot(i)))
		require.NoError(r.b, attach.Mount(r.App, rider, characters[i], vec{0, 1.5, 0}, systems.Immediate()))
	}
	return rider
}

// BenchmarkMounts has half of the characters ride the other half.
func BenchmarkMounts(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		r := newRig(b, systems.Interest{}, attach.Plugin{})
		r.join(usualLag)
		rider := r.mountPairs(r.crowd(n))
		r.measure(n, time.Second/2)
		_, _, rides := attach.CarrierOf(r.App, rider)
		require.True(b, rides)
	})
}

// BenchmarkNavigation has blockers patrol between two spots each.
func BenchmarkNavigation(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		movement := blocking()
		movement.Level = levelOf(b, 1)
		r := newRig(b, systems.Interest{}, movement, navigate.Plugin{})
		for i := range n {
			require.NoError(b, navigate.Go(r.App, r.Spawn(spot(i)), navigate.Patrol(spot(i).Add(vec{20, 0, 0}), spot(i))))
		}
		r.measure(n, time.Second/2)
	})
}

type nudge struct{ By vec }

// BenchmarkReplay corrects a client in every tick, among 100 blockers. An item is a millisecond of round trip.
func BenchmarkReplay(b *testing.B) {
	atTwoSizes(b, 50, func(b *testing.B, n int) {
		r := newRig(b, systems.Interest{}, blocking(), ecs.Func("nudge", func(app *ecs.App) error {
			return systems.Effect(app, func(m *systems.Move, n nudge) { m.Shift(n.By) })
		}))
		r.join(time.Duration(n) * time.Millisecond)
		r.crowd(100)
		harness.Own[components.Input](r.player).Stick[0] = 0.3
		r.eachTick("nudge", func() {
			require.NoError(b, systems.Apply(r.App, r.player.OnServer(), nudge{vec{0, 0, 0.01}}, systems.Immediate()))
		})
		r.measure(n, time.Second)
		require.Greater(b, len(r.player.Corrections), b.N/2)
	})
}

// BenchmarkSaves saves every character, and restores it.
func BenchmarkSaves(b *testing.B) {
	atTwoSizes(b, 10, func(b *testing.B, n int) {
		r := newRig(b, systems.Interest{}, blocking())
		characters := r.crowd(n)
		r.Play(tick)
		report(b, "server", timed(func() {
			for b.Loop() {
				for _, e := range characters {
					data, err := save.Character(r.App, e)
					require.NoError(b, err)
					saved, err := save.Open(r.App, data)
					require.NoError(b, err)
					require.NoError(b, saved.Restore(e))
				}
			}
		}), n)
	})
}
