package motor

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/surefoot-go/surefoot/internal/test/seeded"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// dice makes levels and inputs with the same bits on every target.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 1))} }

func (d dice) between(low, high float64) float64 {
	return low + float64(float64(d.Float64())*(high-low))
}

// point is often on a coarse grid, where exact ties and shared edges are common.
func (d dice) point(reach, top float64) v3 {
	p := v3{d.between(-reach, reach), d.between(0, top), d.between(-reach, reach)}
	if d.IntN(2) == 0 {
		for k := range p {
			p[k] = float64(math.Round(p[k]*4) / 4)
		}
	}
	return p
}

// junkyard is a closed pen full of boxes, stairs, hills, loose triangles and slivers.
func (d dice) junkyard(pieces int) collision.Geometry {
	g := box(-6, 0, -6, 6, 9, 6)
	for range pieces {
		at := d.point(5, 0)
		switch d.IntN(6) {
		case 0:
			g = append(g, collision.Box(at, at.Add(d.point(2, 1.5)))...)
		case 1:
			g = append(g, collision.Box(d.point(1, 2), d.point(1, 3)).Turned(d.between(0, 90)).Moved(at)...)
		case 2:
			flight := collision.Must(collision.Stairs(v3{}, v3{d.between(0.5, 3), d.between(0.3, 2), 0}, 2, 1+d.IntN(6)))
			g = append(g, flight.Turned(d.between(0, 360)).Moved(at)...)
		case 3:
			heights := make([][]float64, 5)
			for i := range heights {
				heights[i] = []float64{0, d.between(0, 1), d.between(0, 1.5), d.between(0, 1), 0}
			}
			g = append(g, collision.Must(collision.Heightfield(heights, d.between(0.3, 1.5))).Moved(at)...)
		case 4:
			g = append(g, collision.Triangle{A: at.Add(d.point(3, 0.5)), B: at.Add(d.point(3, 3)), C: at.Add(d.point(3, 1))})
		case 5:
			end := at.Add(d.point(3, 2))
			g = append(g, collision.Triangle{A: at, B: end, C: end.Add(v3{0, 1e-7, 0})}, collision.Triangle{A: at, B: end, C: end})
		}
	}
	return g
}

// play gives a character its next input, and returns the move's duration.
func (d dice) play(a *actor, seconds float64) float64 {
	if d.IntN(12) == 0 {
		a.head(float64(d.IntN(24)*15), []float64{0, 0.1, 1, 1, 1}[d.IntN(5)])
		seconds = []float64{0.00025, 0.004, 1.0 / 60, 1.0 / 60, 1.0 / 30, 0.125}[d.IntN(6)]
	}
	a.input.Jump = d.IntN(30) == 0
	if d.IntN(150) == 0 {
		a.Launch(d.point(60, 8))
	}
	return seconds
}

func TestRandomLevelsHold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDice(rapid.Uint64().Draw(t, "seed"))
		s := rapid.SampledFrom(stages).Draw(t, "stage")
		a := s.spawn(t, v3{0, 5, 0}, d.junkyard(rapid.IntRange(1, 40).Draw(t, "pieces")))
		a.settings.StepHeight = rapid.SampledFrom([]float64{0.45, 0.45, 0, 1}).Draw(t, "step")
		a.settings.Plane = rapid.SampledFrom([]components.Plane{0, 0, 0, components.SideScrolling}).Draw(t, "plane")
		size := rapid.SampledFrom([]components.Capsule{a.state.Capsule, {Radius: 0.4, Height: 0.8}, {Radius: 0.1, Height: 1}}).Draw(t, "size")
		a.settings.Capsule = size
		mesh, seconds := a.Level.Solid.(*collision.Mesh), 1.0/60
		for range 600 {
			seconds = d.play(a, seconds)
			before, pressed := a.state, a.input.Jump
			a.move(seconds)
			after := &a.state
			if hit, sunk := mesh.Overlap(a.shape()); sunk && hit.Depth > 1e-4 || a.Outcome.Squeezed {
				t.Fatalf("%g m deep after %+v, %+v", hit.Depth, before, *after)
			}
			if p := a.at(); !(max(math.Abs(p[0]), math.Abs(p[2])) < 6 && p[1] > -1e-4 && p[1] < 9) {
				t.Fatalf("left the pen: %v", p)
			}
			// A path may bend round a corner, but not one this short.
			if hop := after.Position.Sub(before.Position); hop.Len() < size.Radius && before.Capsule == size {
				if _, crossed := mesh.Ray(before.Position.Add(v3{0, size.Radius, 0}), hop); crossed {
					t.Fatalf("crossed a face: %+v, %+v", before, *after)
				}
			}
			if most := max(before.Velocity.Len(), 5) + (9.8+16)*seconds + 1e-9; !pressed && !(after.Velocity.Len() <= most) {
				t.Fatalf("gained speed: %+v, %+v", before, *after)
			}
		}
	})
}

// Left alone, a character on any level comes to rest on a footing, and then keeps every bit.
func TestEveryoneComesToRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDice(rapid.Uint64().Draw(t, "seed"))
		s := rapid.SampledFrom(stages[:4]).Draw(t, "stage")
		a := s.spawn(t, v3{0, 5, 0}, d.junkyard(40))
		for range 5 {
			a.Place(s.toWorld(d.point(5, 0).Add(v3{0, 5, 0})))
			a.head(d.between(0, 360), 1).run(d.between(0, 2)).head(0, 0).run(5)
			before := a.state
			require.True(t, before.Grounded(), "%+v", before)
			require.Equal(t, before, a.run(0.25).state)
		}
	})
}

// Ground with no slope past the limit costs no speed and no footing, however rough.
func TestRoughGroundNeverSnags(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDice(rapid.Uint64().Draw(t, "seed"))
		s := rapid.SampledFrom(stages).Draw(t, "stage")
		spacing := rapid.SampledFrom([]float64{0.15, 0.4, 1.5}).Draw(t, "spacing")
		heights := make([][]float64, int(10/spacing))
		for z := range heights {
			for range heights {
				heights[z] = append(heights[z], d.between(0, 0.7*spacing))
			}
		}
		g := collision.Must(collision.Heightfield(heights, spacing))
		lo, hi := meshOf(t, g).Bounds()
		a := s.spawn(t, lo.Add(hi).Mul(0.5).Add(v3{0, 1, 0}), g).run(0.75)
		start := a.at()
		a.forget()
		a.head(d.between(0, 360), 1).run(0.75)
		seconds := math.Round(0.75*s.fps) / s.fps
		require.InDelta(t, 5*seconds-25.0/32, math.Hypot(a.at()[0]-start[0], a.at()[2]-start[2]), 1e-3)
		require.Zero(t, a.airborne)
	})
}

// A whole level that travels is as solid as one that stands still.
func TestAShipHoldsItsPassenger(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := newDice(rapid.Uint64().Draw(t, "seed"))
		path := collision.Shuttle{To: d.point(300, 100), Period: time.Minute, Spin: float64(d.IntN(2) * 20)}
		a := plain.enter(t, v3{0, 5, 0}, &collision.Level{Bodies: []collision.Body{{Name: "ship", Mesh: meshOf(t, d.junkyard(20)), Path: path}}})
		for seconds := 1.0 / 60; a.To < 10*time.Second; {
			seconds = max(d.play(a, seconds), 0.004)
			before := a.state
			a.move(seconds)
			p := a.Level.Pose(0, a.To).ToLocal(a.state.Position)
			if a.Outcome.Squeezed || !(max(math.Abs(p[0]), math.Abs(p[2])) < 6 && p[1] > -1e-4 && p[1] < 9) {
				t.Fatalf("at %v in %v s: %+v, %+v, %+v", p, seconds, a.Outcome, before, a.state)
			}
		}
	})
}

func (d dice) funfair(t require.TestingT) *collision.Level {
	level := &collision.Level{
		Solid:    meshOf(t, d.junkyard(15), box(-6, 0, -6, -3, 0.1, 6).WithMaterial("ice")),
		Water:    []collision.Volume{{Min: v3{3, -1, 3}, Max: v3{6, 2, 6}}},
		Surfaces: []collision.Surface{{Material: "ice", Friction: 0.1}},
	}
	for _, name := range []string{"a", "b", "c"} {
		level.Bodies = append(level.Bodies, collision.Body{
			Name: name, Mesh: meshOf(t, collision.Box(v3{-1, -0.3, -1}, d.point(2, 1.5))),
			Path: collision.Shuttle{From: d.point(6, 1), To: d.point(6, 4), Period: time.Duration(1+d.IntN(6)) * time.Second, Spin: float64(d.IntN(3) * 40)},
		})
	}
	return level
}

// visit plays a seeded game, and calls each with the state after every move.
func visit(a *actor, seed uint64, moves int, each func()) {
	d, seconds := newDice(seed), 1.0/60
	for range moves {
		seconds = d.play(a, seconds)
		if d.IntN(60) == 0 {
			body := d.IntN(len(a.Switches))
			a.Switches[body] = collision.Switch{On: !a.Switches[body].On, At: a.To + 1}
		}
		a.move(seconds)
		each()
	}
}

func TestBodiesPushNobodyThroughTheLevel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		a := plain.enter(t, v3{0, 6, 0}, newDice(seed).funfair(t))
		visit(a, seed, 800, func() {
			if hit, sunk := a.Level.Solid.(*collision.Mesh).Overlap(a.shape()); sunk && hit.Depth > 1e-4 {
				t.Fatalf("%g m deep in the level: %+v", hit.Depth, a.state)
			}
			if hit, sunk := a.Level.At(a.To, a.Switches).Overlap(a.shape()); sunk && hit.Depth > 1e-4 && a.state.Latches&latchSqueezed == 0 {
				t.Fatalf("%g m deep in a body: %+v", hit.Depth, a.state)
			}
			if p := a.at(); !(max(math.Abs(p[0]), math.Abs(p[2])) < 6 && p[1] > -1e-4 && p[1] < 9) {
				t.Fatalf("left the pen: %v", p)
			}
		})
	})
}

// The digest is the same on every target. It changes only when behaviour does.
func TestAGameGivesPinnedBits(t *testing.T) {
	digest := geom.NewDigest()
	for seed := range uint64(10) {
		a := plain.enter(t, v3{0, 6, 0}, newDice(seed).funfair(t))
		visit(a, seed, 2000, func() {
			digest.Vec(geom.From(a.state.Position))
			digest.Vec(geom.From(a.state.Velocity))
		})
	}
	assert.Equal(t, "1f5a79b20a6a583b", fmt.Sprintf("%016x", digest.Sum()))
}

func TestAMoveDoesNotAllocate(t *testing.T) {
	a := plain.enter(t, v3{0, 6, 0}, newDice(1).funfair(t))
	visit(a, 1, 3000, func() {})
	d := newDice(2)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for range 1000 {
			a.move(d.play(a, 1.0/60))
		}
	}))
}
