package motor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
)

// wedge is a few thin walls, blocks and shelves that close in on the origin.
// Every top is more than a step above the ground, though many are within a step of each other.
func (d dice) wedge(step float64) collision.Geometry {
	g := ground()
	opening, base := d.between(2, 60), step+d.between(0.02, 1.2)
	for i := range 2 + d.IntN(4) {
		top := base + float64(d.IntN(2))*d.between(0, step)
		underside := float64(d.IntN(3)/2) * (top - 0.01)
		side := float64(1 - 2*(i%2))
		piece := box(-d.between(1, 5), underside, 0, d.between(0, 1), top, side*d.between(0.02, 1))
		g = append(g, piece.Turned(side*opening/2+d.between(-10, 10)).Moved(d.point(0.4, 0))...)
	}
	return g
}

func TestNoWedgeLiftsAWalker(t *testing.T) {
	for seed := range uint64(700) {
		d := newDice(seed)
		s := stages[d.IntN(4)]
		step := []float64{0.45, 0.45, 0.2, 0.7}[d.IntN(4)]
		a := s.spawn(t, v3{-6, 0, d.between(-0.5, 0.5)}, d.wedge(step))
		a.settings.StepHeight = step
		a.settings.Gait.Speed = []float64{5, 5, 12, 40}[d.IntN(4)]
		a.head(d.between(-8, 8), 1).run(1.5)
		for range 3 {
			a.head(d.between(-100, 100), 1).run(0.25)
		}
		require.Less(t, a.high[1], 0.01, "seed %d", seed)
	}
}

func TestNoStrideGainsMoreThanAStep(t *testing.T) {
	for seed := range uint64(60) {
		d := newDice(seed)
		a := plain.spawn(t, v3{0, 5, 0}, d.junkyard(40))
		for range 40 {
			a.head(d.between(0, 360), 1)
			for range 30 {
				before := a.state
				a.move(1.0 / 60)
				if before.Grounded() {
					require.LessOrEqual(t, a.state.Position[1]-before.Position[1], 0.45+stepAllowance, "seed %d", seed)
				}
			}
		}
	}
}

func TestStairsTooSteepForAStrideAreStillClimbed(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, tread := range []float64{0.06, 0.13} {
			a := s.spawn(t, v3{}, ground(), stairs(1, 6, 0.44, tread)).head(0, 1).run(2)
			assert.InDelta(t, 2.64, a.at()[1], 1e-6, "treads of %v m", tread)
		}
	})
}

func TestAStepAtTheTopOfASlopeIsStillAStep(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, degrees := range []float64{10, 40} {
			top := 2*tan(degrees) + 0.4
			flight := sheet([2]float64{1, 0}, [2]float64{3, top - 0.4}, [2]float64{3, top}, [2]float64{30, top})
			assert.InDelta(t, top, s.spawn(t, v3{}, ground(), flight).head(0, 1).run(1.5).at()[1], 1e-6, "%v°", degrees)
		}
	})
}
