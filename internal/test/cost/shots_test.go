package cost

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type (
	trigger struct{ Held bool }
	fired   struct{ Shot lagcomp.Shot }
	rocket  struct{ Power uint8 }
)

// gun fires in every move while its trigger is held. Each shot is traced 20 m from so many spots.
func gun(rays int, hits *int) ecs.Plugin {
	return ecs.Func("gun", func(app *ecs.App) error {
		input, aim, event := systems.Input[trigger](app), lagcomp.Use(app), systems.Event[fired](app)
		ecs.On(app, func(_ ecs.Entity, f fired) {
			for i := range rays {
				shot := f.Shot
				shot.Origin, shot.Direction = shot.Origin.Add(spot(i)), exact.Forward(float64(37*i))
				if hit, _ := lagcomp.Trace(app, shot, lagcomp.Ray{Length: 20, Radius: 0.2}); !hit.Character.IsZero() {
					*hits++
				}
			}
		})
		return systems.OnMove(app, systems.Abilities, "gun", func(m *systems.Move) {
			if input.Of(m).Held {
				event.Emit(m, fired{aim.Shot(m, 1.2)})
			}
		})
	})
}

// BenchmarkNPCShots has every character shoot in every tick.
func BenchmarkNPCShots(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		hits := 0
		r := newRig(b, systems.Interest{}, gun(1, &hits))
		for _, e := range r.crowd(n) {
			ecs.Get[trigger](r.App, e).Held = true
		}
		r.measure(n, 0)
		require.Positive(b, hits)
	})
}

// BenchmarkShotsAtRiders has a client trace one shot a frame for every two characters, of which half are riders.
func BenchmarkShotsAtRiders(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		hits := 0
		r := newRig(b, systems.Interest{}, gun(n/2, &hits), attach.Plugin{})
		r.join(usualLag)
		r.mountPairs(r.crowd(n))
		r.Play(2500 * time.Millisecond)
		harness.Own[trigger](r.player).Held = true
		r.measure(n, 2*usualLag)
		require.Positive(b, hits)
	})
}

// rockets launches one for each spot of so many, over half a second. They fly for half a second, through any character.
func rockets(spots int, flown *int) ecs.Plugin {
	const moves = 30
	return ecs.Func("rockets", func(app *ecs.App) error {
		input, aim := systems.Input[trigger](app), lagcomp.Use(app)
		launcher := lagcomp.Projectiles(app, func(f *lagcomp.Flight[rocket]) bool {
			*flown++
			f.Advance(lagcomp.Ray{Radius: 0.1})
			return f.Age < (moves * tick).Seconds()
		})
		return systems.OnMove(app, systems.Abilities, "rockets", func(m *systems.Move) {
			for i := (int(m.Time/tick) + int(m.ID)) % moves; input.Of(m).Held && i < spots; i += moves {
				shot := aim.Shot(m, 1.2)
				shot.Origin, shot.Direction = shot.Origin.Add(spot(i)), exact.Forward(float64(37*i))
				launcher.Launch(m, shot, 20, rocket{})
			}
		})
	})
}

// BenchmarkNPCProjectiles has one projectile in flight for each character.
func BenchmarkNPCProjectiles(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		flown := 0
		r := newRig(b, systems.Interest{}, rockets(1, &flown))
		r.join(usualLag)
		for _, e := range r.crowd(n) {
			ecs.Get[trigger](r.App, e).Held = true
		}
		r.measure(n, time.Second/2)
		require.Greater(b, flown, b.N*n/2)
	})
}

// BenchmarkOwnProjectiles has one of a client's own projectiles in flight for every five characters.
func BenchmarkOwnProjectiles(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		flown := 0
		r := newRig(b, systems.Interest{}, rockets(n/5, &flown))
		r.join(usualLag)
		r.crowd(n)
		harness.Own[trigger](r.player).Held = true
		r.measure(n, 2*time.Second)
		require.Greater(b, flown, b.N*n/5)
	})
}

// BenchmarkShotsAtDecks is BenchmarkShotsAtRiders with every character on a platform of its own.
func BenchmarkShotsAtDecks(b *testing.B) {
	atTwoSizes(b, 50, func(b *testing.B, n int) {
		level := levelOf(b, 0)
		platform := collision.Must(collision.NewMesh(collision.Box(vec{-0.5, 0, -0.5}, vec{0.5, 0.2, 0.5})))
		for i := range n {
			path := collision.Shuttle{From: spot(i), To: spot(i).Add(vec{1, 0, 0}), Period: 2 * time.Second}
			level.Bodies = append(level.Bodies, collision.Body{Name: fmt.Sprint("raft", i), Mesh: platform, Path: path})
		}
		hits := 0
		r := newRig(b, systems.Interest{}, gun(n/2, &hits), systems.Movement{Level: level})
		for i := range n {
			r.Spawn(spot(i).Add(vec{0, 0.25, 0}))
		}
		r.join(usualLag)
		r.Play(2 * time.Second)
		harness.Own[trigger](r.player).Held = true
		r.measure(n, 2*usualLag)
		require.Positive(b, hits)
	})
}
