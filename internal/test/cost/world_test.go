package cost

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// levelOf returns a floor 200 m across, with so many each of crates, platforms and zones high above it.
func levelOf(b *testing.B, n int) *collision.Level {
	solids := collision.Box(vec{-100, -1, -100}, vec{100, 0, 100})
	platform, err := collision.NewMesh(collision.Box(vec{}, vec{1, 0.2, 1}))
	require.NoError(b, err)
	level := &collision.Level{}
	for i := range n {
		at := spot(i).Add(vec{0, 10, 0})
		solids = append(solids, collision.Box(at, at.Add(vec{1, 1, 1}))...)
		path := collision.Shuttle{From: at, To: at.Add(vec{0, 3, 0}), Period: time.Second}
		level.Bodies = append(level.Bodies, collision.Body{Name: fmt.Sprint("lift", i), Mesh: platform, Path: path})
		level.Zones = append(level.Zones, collision.Zone{Name: fmt.Sprint("zone", i), Position: at, Size: vec{2, 2, 2}})
	}
	level.Solid, err = collision.NewMesh(solids)
	require.NoError(b, err)
	return level
}

// BenchmarkLoading makes a level, and has a server change to it. An item is a crate, a platform and a zone.
func BenchmarkLoading(b *testing.B) {
	atTwoSizes(b, 50, func(b *testing.B, n int) {
		r := newRig(b, systems.Interest{})
		report(b, "server", timed(func() {
			for i := 0; b.Loop(); i++ {
				require.NoError(b, r.Server.ChangeLevel(fmt.Sprint("level", i), levelOf(b, n)))
			}
		}), n)
	})
}

// BenchmarkZones has each character walk in and out of a zone of its own.
func BenchmarkZones(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		entered := 0
		r := newRig(b, systems.Interest{}, scenery.Plugin{}, ecs.Func("watch", func(app *ecs.App) error {
			scenery.Watch(app)
			ecs.On(app, func(ecs.Entity, scenery.Entered) { entered++ })
			return nil
		}))
		r.join(usualLag)
		for i := range r.crowd(n) {
			_, err := scenery.Mark(r.App, collision.Zone{Position: spot(i), Size: vec{1, 2, 1}})
			require.NoError(b, err)
		}
		r.measure(n, time.Second)
		require.GreaterOrEqual(b, entered, n)
	})
}

type health struct{ Points uint8 }

// BenchmarkPieces has pieces at rest, which have a replicated component and are subject to Interest.Priority.
func BenchmarkPieces(b *testing.B) {
	atTwoSizes(b, 500, func(b *testing.B, n int) {
		interest := systems.Interest{Priority: func(components.ClientID, ecs.Entity) float64 { return 1 }}
		r := newRig(b, interest, scenery.Plugin{}, ecs.Func("health", func(app *ecs.App) error {
			systems.Replicated[health](app)
			return nil
		}))
		for i := range n {
			e, err := scenery.Build(r.App, scenery.Body{Position: spot(i).Add(vec{0, 5, 0}), Size: vec{1, 1, 1}})
			require.NoError(b, err)
			ecs.Set(r.App, e, health{100})
		}
		r.join(usualLag)
		r.measure(n, 4*time.Second)
	})
}

type lastWall struct{ ID components.NetID }

// BenchmarkEdits has every character build a wall, or remove its last, twice a second.
func BenchmarkEdits(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		accepted := 0
		r := newRig(b, systems.Interest{}, ecs.Func("builder", func(app *ecs.App) error {
			editor, state := scenery.Edit(app), systems.Predicted[lastWall](app)
			ecs.On(app, func(ecs.Entity, scenery.Accepted) { accepted++ })
			return systems.OnMove(app, systems.Abilities, "builder", func(m *systems.Move) {
				switch wall := state.Of(m); {
				case (int(m.Time/tick)+int(m.ID))%30 != 0:
				case wall.ID == 0:
					wall.ID, _ = editor.Build(m, scenery.Body{Position: m.State.Position.Add(vec{0, 3, 0}), Size: vec{1, 1, 0.2}})
				default:
					_ = editor.Remove(m, wall.ID)
					wall.ID = 0
				}
			})
		}))
		r.join(usualLag)
		r.crowd(n)
		r.measure(n, time.Second)
		require.Greater(b, accepted, n)
	})
}

// BenchmarkLoose has balls that bounce for ever.
func BenchmarkLoose(b *testing.B) {
	atTwoSizes(b, 100, func(b *testing.B, n int) {
		r := newRig(b, systems.Interest{}, scenery.Plugin{Flights: map[string]scenery.Flight{"rubber": scenery.Bounce{Gravity: 9.8, Bounciness: 1}}})
		r.join(usualLag)
		for i := range n {
			_, err := scenery.Toss(r.App, scenery.Loose{Radius: 0.2, Flight: "rubber", Position: spot(i).Add(vec{0, 2, 0})})
			require.NoError(b, err)
		}
		r.measure(n, time.Second)
	})
}
