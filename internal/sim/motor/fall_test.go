package motor

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

// apex returns the height that a rising character will reach.
func (a *actor) apex() float64 { return a.at()[1] + a.velocity()[1]*a.velocity()[1]/(2*9.8) }

func TestJumpsAreTheSameAtAnyFrameRate(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.spawn(t, v3{}, ground()).head(0, 1).run(1).jump().run(0.25)
		assert.InDelta(t, 0.9, a.apex(), 1e-9)
		a.run(0.75)
		assert.Equal(t, [2]int{1, 1}, [2]int{a.jumps, a.landings})
		assert.InDelta(t, 4.2, a.impact, 0.005)
		assert.InDelta(t, 5*a.To.Seconds()-25.0/32, a.at()[0], 1e-6, "a jump costs no distance")
	})
}

func TestTerminalSpeedInEmptySpace(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, level := range []*collision.Level{nil, {}, {Solid: (*collision.Mesh)(nil)}} {
			a := s.enter(t, v3{}, level).run(8)
			assert.Equal(t, -60.0, a.velocity()[1])
			assert.InDelta(t, -(60*8 - 60*60/9.8/2), a.at()[1], 1e-6)
		}
	})
}

func TestAirControl(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.enter(t, v3{}, nil).head(0, 1).run(0.5)
		assert.InDelta(t, 0.35*16*0.5, a.speed(), 1e-9)
		assert.InDelta(t, 5, a.run(1).speed(), 1e-9)
		assert.InDelta(t, 5, a.head(0, 0).run(1).speed(), 1e-9, "no braking")
		assert.InDelta(t, 12, a.launch(v3{12, 0, 0}).head(45, 1).run(1).speed(), 1e-6, "steering adds no speed")
	})
}

func TestACeilingEndsTheJump(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.spawn(t, v3{}, ground(), box(-5, height+0.3, -5, 30, 3, 5)).head(0, 1).run(0.5).jump().run(0.25)
		bump := (4.2 - math.Sqrt(4.2*4.2-2*9.8*0.3)) / 9.8
		since := math.Round(0.25*s.fps)/s.fps - bump
		assert.InDelta(t, 0.3-4.9*since*since, a.at()[1], 0.002)
		assert.InDelta(t, 5, a.speed(), 1e-6)
	})
}

func TestSteepFacesGiveNoHeight(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, degrees := range []float64{47, 60, 80} {
			for name, slope := range map[string]collision.Geometry{
				"face":   ramp(1, 30, degrees),
				"corner": join(ramp(1, 30, degrees+8).Turned(25), ramp(1, 30, degrees+8).Turned(-25)),
			} {
				a := s.spawn(t, v3{}, ground(), slope).head(0, 1)
				a.settings.AirControl = 20
				for range 20 {
					a.jump().run(0.13)
				}
				assert.Less(t, a.high[1], 0.901, "%s at %v°", name, degrees)
				assert.GreaterOrEqual(t, a.landings, 2, "%s at %v°: air control must not hold it up", name, degrees)
				thrown := s.spawn(t, v3{}, ground(), slope).launch(v3{60, 2, 0}).run(1)
				assert.Less(t, thrown.high[1], 0.21, "thrown at a %s at %v°", name, degrees)
			}
		}
	})
}

func TestASteepFaceIsSlidDown(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.spawn(t, v3{4, 3*tan(60) + radius, 0}, ground(), ramp(1, 30, 60)).run(0.5)
		assert.InDelta(t, 9.8*math.Sin(math.Pi/3)*0.5, a.velocity().Len(), 0.01)
		assert.Equal(t, 1, a.run(2).landings)
	})
}

func TestRunningUphillDoesNotSwallowAJump(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.spawn(t, v3{}, ground(), ramp(1, 30, 43)).head(0, 1).run(1).jump().run(0.25)
		assert.Equal(t, components.Falling, a.state.Mode)
		assert.InDelta(t, 5, a.run(1).speed(), 1e-6)
		assert.Equal(t, 1, a.landings)
	})
}

func TestAJumpOnStairsKeepsItsSpeed(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for x := 1.0; x < 1.3; x += 0.04 {
			a := s.spawn(t, v3{}, ground(), stairs(x, 40, 0.18, 0.28)).head(0, 1).run(0.75).jump()
			for range int(s.fps / 2) {
				a.tick()
				assert.InDelta(t, 5, a.speed(), 1e-6)
			}
			assert.Equal(t, 1, a.run(0.5).landings)
		}
	})
}

func TestLedgeReachIsTheJumpHeight(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for ledge, reached := range map[float64]bool{0.6: true, 0.85: true, 1.05: false} {
			a := s.spawn(t, v3{}, ground(), box(1, 0, -5, 50, ledge, 5)).head(0, 1).run(1).jump().run(2)
			assert.Equal(t, reached, a.at()[0] > 2, "%v m", ledge)
			assert.Equal(t, 1, a.landings, "%v m", ledge)
		}
	})
}

func TestNothingTunnels(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, speed := range []float64{100, 2000} {
			for _, up := range []float64{0, 3} {
				a := s.spawn(t, v3{}, ground(), wall(6, -30, 6, 30)).launch(v3{speed, up, 0}).run(0.5)
				assert.InDelta(t, 6-radius, a.high[0], 1e-4)
			}
			a := s.spawn(t, v3{0, 9, 0}, sheet([2]float64{-5, 0}, [2]float64{5, 0})).launch(v3{0, -speed, 0}).run(0.5)
			assert.InDelta(t, 0, a.low[1], 1e-5)
		}
	})
}

func TestCoyoteTime(t *testing.T) {
	for _, c := range []struct {
		coyote, late float64
		jumps        int
	}{{0, 0.02, 0}, {0.12, 0.08, 1}, {0.12, 0.15, 0}} {
		a := plain.spawn(t, v3{}, box(-2, -1, -2, 1, 0, 2)).head(0, 1)
		a.settings.CoyoteTime = c.coyote
		for a.state.Grounded() {
			a.tick()
		}
		assert.Equal(t, c.jumps, a.run(c.late).jump().run(0.02).jump().run(0.02).jumps, "%+v", c)
	}
}

func TestJumpBuffer(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		// The press comes 0.107 s before the landing.
		for buffer, jumps := range map[float64]int{0: 1, 0.05: 1, 0.15: 2} {
			a := s.spawn(t, v3{}, ground())
			a.settings.JumpBuffer = buffer
			assert.Equal(t, jumps, a.jump().run(0.75).jump().run(2).jumps, "buffer of %v s", buffer)
		}
	})
}

func TestVariableJumpHeight(t *testing.T) {
	peak := func(cut, held float64) float64 {
		a := stage{fps: 1000}.spawn(t, v3{}, ground())
		a.settings.JumpCut, a.input.JumpHeld = cut, held > 0
		a.jump().run(held).input.JumpHeld = false
		return a.run(1).high[1]
	}
	assert.InDelta(t, 0.9, peak(0, 0), 1e-4)
	assert.InDelta(t, 0.9, peak(0.5, 0.6), 1e-4)
	assert.InDelta(t, 0.9/4, peak(0.5, 0), 1e-4)
	assert.InDelta(t, 0.371+(0.9-0.371)/4, peak(0.5, 0.1), 1e-4)
}

func TestAirJumpsComeBackOnLanding(t *testing.T) {
	a := plain.spawn(t, v3{}, ground())
	a.settings.AirJumps = 2
	for round := 1; round <= 2; round++ {
		for range 5 {
			a.jump().run(0.2)
		}
		assert.Equal(t, 3*round, a.run(2).jumps)
	}
}

func TestFallingOutIsReportedOnce(t *testing.T) {
	a := plain.enter(t, v3{}, &collision.Level{FallOutHeight: new(-5.0)})
	assert.Zero(t, a.run(0.9).fallOuts)
	assert.Equal(t, 1, a.run(2).fallOuts)
	a.Place(v3{})
	assert.Equal(t, 2, a.run(2).fallOuts)
}
