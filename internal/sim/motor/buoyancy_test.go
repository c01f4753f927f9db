package motor

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
)

// lake is water 10 m deep, with its surface at y = 10.
func lake(t *testing.T, fps, buoyancy float64, parts ...collision.Geometry) *actor {
	a := stage{fps: fps}.enter(t, v3{0, 4, 0}, &collision.Level{
		Solid: meshOf(t, append(parts, ground())...),
		Water: []collision.Volume{{Min: v3{-200, 0, -200}, Max: v3{200, 10, 200}}},
	})
	a.settings.Buoyancy = buoyancy
	return a
}

func TestBuoyancyCarriesASwimmerUntilSomethingHoldsIt(t *testing.T) {
	for name, c := range map[string]struct {
		buoyancy, rest float64
		parts          []collision.Geometry
	}{
		"surface": {1, 10 - 0.61*height, nil},
		"roof":    {2, 9 - height, []collision.Geometry{box(-50, 9, -50, 50, 11, 50)}},
		"bottom":  {-1.5, 0, nil},
	} {
		t.Run(name, func(t *testing.T) {
			after := lake(t, 2000, c.buoyancy, c.parts...).run(1).at()[1]
			for _, fps := range []float64{8, 60, 500} {
				a := lake(t, fps, c.buoyancy, c.parts...).run(1)
				assert.InDelta(t, after, a.at()[1], 0.02)
				assert.InDelta(t, c.buoyancy, a.state.Velocity[1], 1e-9)
				rested := a.run(6).state
				assert.InDelta(t, c.rest, a.at()[1], 0.002)
				assert.Equal(t, rested, a.run(1).state, "it rests without bobbing")
				assert.InDelta(t, 3, a.head(0, 1).run(2).speed(), 1e-6, "and swims there at full speed")
				a.head(0, 0).input.Rise = -math.Copysign(1, c.buoyancy)
				assert.InDelta(t, c.buoyancy+3*a.input.Rise, a.run(2).state.Velocity[1], 0.01, "and can swim away")
			}
		})
	}
}

func TestASunkenSwimmerRestsOnASlope(t *testing.T) {
	a := lake(t, 60, -1, ramp(-5, 10, 25)).run(5)
	assert.Less(t, a.shake(2), 1e-9)
}

func TestAFloaterCanLeapOut(t *testing.T) {
	assert.Equal(t, 1, lake(t, 60, 2).run(5).jump().run(0.2).jumps)
}

func TestNoBuoyancyTakesASwimmerThroughTheBottom(t *testing.T) {
	for _, buoyancy := range absurd {
		a := lake(t, 60, buoyancy).head(0, 1).run(0.5)
		assert.True(t, a.at()[1] > -1e-4 && a.at()[1] < 10, "%g: %v", buoyancy, a.at())
	}
}
