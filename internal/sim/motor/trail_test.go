package motor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

func TestTheTrailIsUnbrokenAndCrossesNoFace(t *testing.T) {
	for seed := range uint64(8) {
		a := plain.enter(t, v3{0, 6, 0}, newDice(seed).funfair(t))
		last, waist := a.state.Position, v3{0, height / 2, 0}
		visit(a, seed, 800, func() {
			for from, to := range a.Legs {
				require.Equal(t, last, from, "seed %d", seed)
				_, crossed := a.Level.Solid.(*collision.Mesh).Ray(from.Add(waist), to.Sub(from))
				require.False(t, crossed, "seed %d: from %v to %v", seed, from, to)
				last = to
			}
			require.Equal(t, a.state.Position, last)
		})
	}
}

func TestThinWaterBrakesAlikeAtAnyFrameRate(t *testing.T) {
	for _, thickness := range []float64{0.005, 0.3, 1} {
		for _, way := range []v3{{0, -1, 0}, {1, 0, 0}} {
			lost := func(fps float64) float64 {
				sheet := collision.Volume{Min: v3{-50, -3 - thickness, -50}, Max: v3{50, -3, 50}}
				if way[0] > 0 {
					sheet = collision.Volume{Min: v3{3, -50, -50}, Max: v3{3 + thickness, 50, 50}}
				}
				a := stage{fps: fps}.enter(t, v3{}, &collision.Level{Water: []collision.Volume{sheet}})
				a.settings.Gravity, a.state.AirJumpsUsed = 0, 1
				a.launch(way.Mul(60)).run(0.25)
				assert.Zero(t, a.state.AirJumpsUsed, "it swam")
				assert.Equal(t, components.Falling, a.state.Mode)
				return 60 - a.state.Velocity.Len()
			}
			for _, fps := range []float64{8, 20, 60, 2000} {
				// FluidFriction takes 3 m/s in each metre, and braking a little more.
				assert.InDelta(t, 3.07*thickness, lost(fps), 0.1, "%v m along %v at %v fps", thickness, way, fps)
			}
		}
	}
}

func TestAShallowPoolIsSwumBeforeItsBottomIsHit(t *testing.T) {
	pool := &collision.Level{Solid: meshOf(t, ground()), Water: []collision.Volume{{Min: v3{-9, 0, -9}, Max: v3{9, 1.5, 9}}}}
	for _, fps := range []float64{8, 30, 60, 240} {
		a := stage{fps: fps}.enter(t, v3{0, 7, 0}, pool).launch(v3{0, -60, 0}).run(0.5)
		assert.Zero(t, a.landings, "%v fps", fps)
		assert.Equal(t, components.Swimming, a.state.Mode)
	}
}

func TestADipBelowTheFallOutHeightCounts(t *testing.T) {
	dip := sheet([2]float64{-9, 0}, [2]float64{0.5, 0}, [2]float64{1.5, -0.5}, [2]float64{2.5, 0}, [2]float64{99, 0})
	level := &collision.Level{Solid: meshOf(t, dip), FallOutHeight: new(-0.3)}
	for _, fps := range []float64{8, 240} {
		a := stage{fps: fps}.enter(t, v3{}, level)
		a.settings.Gait.Speed = 30
		a.launch(v3{30, 0, 0}).head(0, 1).run(0.5)
		assert.Equal(t, 1, a.fallOuts, "%v fps", fps)
	}
}

func TestATeleportFromBelowIsNoSecondFall(t *testing.T) {
	a := plain.enter(t, v3{0, -20, 0}, &collision.Level{FallOutHeight: new(-10.0)}).run(0.1)
	a.ability = func(*components.Proposal) { a.Place(v3{}) }
	assert.Equal(t, 1, a.run(0.1).fallOuts)
}
