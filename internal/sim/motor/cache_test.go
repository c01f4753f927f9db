package motor

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// engine stands for a game's own physics engine.
type engine struct{ *collision.Mesh }

// crowd adds gravel too fine for a patch, and more bodies than a bodySet has bits.
func (d dice) crowd(t require.TestingT, level *collision.Level) {
	heights := make([][]float64, 24)
	for z := range heights {
		for range heights {
			heights[z] = append(heights[z], d.between(0, 0.05))
		}
	}
	solid := level.Solid.AppendTriangles(nil, v3{-99, -99, -99}, v3{99, 99, 99})
	level.Solid = meshOf(t, solid, collision.Must(collision.Heightfield(heights, 0.1)).Moved(v3{-1, 0, -1}))
	plank := meshOf(t, box(-0.5, 0, -0.2, 0.5, 0.2, 0.2))
	for i := range 70 {
		from := d.point(20, 1)
		path := collision.Shuttle{From: from, To: from.Add(d.point(2, 1)), Period: 3 * time.Second}
		level.Bodies = append(level.Bodies, collision.Body{Name: strconv.Itoa(i), Mesh: plank, Path: path})
	}
}

func TestWhatTheMotorKeepsNeverShows(t *testing.T) {
	elsewhere := newDice(0).funfair(t)
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		d := newDice(seed)
		level := d.funfair(t)
		if d.IntN(8) == 0 {
			d.crowd(t, level)
		}
		// The hook runs between moves, and between Begin and Step.
		record := func(level *collision.Level, hook func(*actor)) (states []components.Movement) {
			a := plain.enter(t, v3{0, 3, 0}, level)
			a.Cache, a.ability = new(Cache), func(*components.Proposal) { hook(a) }
			visit(a, seed, 150, func() {
				states = append(states, a.state)
				hook(a)
			})
			return states
		}
		want := record(level, func(a *actor) { a.Cache.PrefetchTriangles() })
		require.True(t, slices.Equal(want, record(level, func(a *actor) { a.world, *a.Cache = surroundings{}, Cache{} })), "with nothing kept")

		strangers := []*actor{plain.enter(t, v3{0, 6, 0}, level), plain.enter(t, v3{0, 6, 0}, elsewhere)}
		require.True(t, slices.Equal(want, record(level, func(a *actor) {
			s := strangers[d.IntN(4)/3]
			s.state.Position, s.state.Velocity = a.state.Position.Add(d.point(1, 1)), d.point(9, 9)
			s.Cache, a.Cache.halvings = a.Cache, uint8(d.IntN(6))
			s.world.valid, a.world.valid = false, false
			s.Fits(components.Capsule{Radius: d.between(0.35, 0.9), Height: 1.8})
		})), "with a cache that others have used")

		require.True(t, slices.Equal(want, record(level, func(a *actor) {
			a.near(&geom.Box{Lo: vec{X: -99, Y: -99, Z: -99}, Hi: vec{X: 99, Y: 99, Z: 99}})
		})), "with the whole level kept")
		foreign := *level
		foreign.Solid = engine{level.Solid.(*collision.Mesh)}
		require.True(t, slices.Equal(want, record(&foreign, func(*actor) {})), "through the Solid interface")
	})
}

func TestACacheLastsForManyMoves(t *testing.T) {
	for spacing, most := range map[float64]int{1: 12, 0.2: 40} {
		heights := slices.Repeat([][]float64{make([]float64, int(16/spacing))}, int(16/spacing))
		a := plain.spawn(t, v3{1, 0, 1}, collision.Must(collision.Heightfield(heights, spacing))).head(45, 1).run(0.5)
		a.Cache = new(Cache)
		refills := 0
		for range 120 {
			before := a.Cache.box
			if a.tick(); a.Cache.box != before || !a.Cache.holdsAll {
				refills++
			}
		}
		assert.LessOrEqual(t, refills, most, "with cells of %g m", spacing)
	}
}
