package motor

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

func TestStraightRunIsExact(t *testing.T) {
	// 5 m/s is reached after 5/16 s. Braking solves v' = -16.8 - 4 v.
	const run = 5*2 - 5*5.0/16/2
	stop := (5 - 16.8*math.Log(1+4*5/16.8)/4) / 4
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.spawn(t, v3{}, ground()).head(0, 1).run(2)
		assert.InDelta(t, run, a.at()[0], 1e-7)
		a.head(0, 0).run(1)
		assert.InDelta(t, run+stop, a.at()[0], 1e-7)
		assert.Zero(t, a.state.Velocity)
		assert.InDelta(t, 2, a.head(0, 0.4).run(1).speed(), 1e-9)
		assert.InDelta(t, 5, a.head(0, 1.001).run(1).speed(), 1e-9)
	})
}

func TestTurnsHardlyDependOnFrameRate(t *testing.T) {
	for _, turn := range []float64{30, 90, 150, 180} {
		course := func(s stage) v3 {
			return s.spawn(t, v3{}, ground()).head(0, 1).run(1).head(turn, 1).run(1).head(0, 0.3).run(1).at()
		}
		want := course(stage{fps: 4000})
		onEveryStage(t, func(t *testing.T, s stage) { assert.Less(t, course(s).Sub(want).Len(), 0.02, "turn of %v°", turn) })
	}
}

func TestCornersNeitherShakeNorTrap(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, degrees := range []float64{10, 20, 60, 90, 135, 170} {
			sin, cos := math.Sincos(degrees / 2 * math.Pi / 180)
			a := s.spawn(t, v3{-2, 0, 0.01}, ground(), wall(3, 0, 3-12*cos, 12*sin), wall(3, 0, 3-12*cos, -12*sin))
			a.head(0, 1).run(2)
			assert.InDelta(t, 3-radius/sin, a.at()[0], 1e-4, "%v°", degrees)
			assert.Less(t, a.shake(0.5), 1e-4, "%v°", degrees)
			in := a.at()[0]
			assert.InDelta(t, 4.2, in-a.head(180, 1).run(1).at()[0], 0.05, "%v°", degrees)
			assert.Zero(t, a.airborne)
		}
	})
}

func TestSeamsAreNotFelt(t *testing.T) {
	var tiles collision.Geometry
	for x := -2.0; x < 22; x++ {
		for y := 0.0; y < 3; y += 0.25 {
			tiles = append(tiles, box(x, y, 3, x+1, y+0.25, 4)...)
		}
		for z := -2.0; z < 3; z++ {
			tiles = append(tiles, box(x, -1, z, x+1, 0, z+1)...)
		}
	}
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, degrees := range []float64{0, 1, 45, 80} {
			rough := s.spawn(t, v3{0, 0, 2}, tiles).head(degrees, 1).run(2)
			smooth := s.spawn(t, v3{0, 0, 2}, ground(), box(-2, 0, 3, 22, 3, 4)).head(degrees, 1).run(2)
			assert.Less(t, rough.high[1]-rough.low[1], 1e-9)
			assert.Zero(t, rough.airborne)
			assert.InDelta(t, smooth.at()[0], rough.at()[0], 1e-3, "%v°", degrees)
			rough.jump().run(1)
			assert.InDelta(t, 0.9, rough.high[1], 0.02, "a jump along the wall at %v°", degrees)
			assert.Equal(t, 1, rough.landings)
		}
	})
}

func TestStairsAtAnySpeed(t *testing.T) {
	var open, bevelled collision.Geometry
	for i := 0.0; i < 6; i++ {
		x, y := 1+0.3*i, 0.2*i
		open = append(open, box(x-0.03, y+0.16, -50, x+0.27, y+0.2, 50)...)
		bevelled = append(bevelled, sheet([2]float64{x, y}, [2]float64{x, y + 0.16}, [2]float64{x + 0.02, y + 0.2}, [2]float64{x + 0.3, y + 0.2})...)
	}
	landing := box(2.77, 0, -50, 100, 1.2, 50)
	flights := map[string]collision.Geometry{
		"boxes": stairs(1, 6, 0.2, 0.28), "steep": stairs(1, 4, 0.3, 0.2), "tall": stairs(1, 3, 0.4, 0.5),
		"fine": stairs(1, 24, 0.05, 0.08), "open": join(open, landing), "bevelled": join(bevelled, landing),
	}
	onEveryStage(t, func(t *testing.T, s stage) {
		for name, flight := range flights {
			for _, c := range []struct{ speed, degrees float64 }{{0.5, 0}, {5, 0}, {5, 60}, {20, 10}} {
				if s.fps > 1000 && c.speed < 1 {
					continue
				}
				flat, a := s.spawn(t, v3{}, ground()), s.spawn(t, v3{}, ground(), flight)
				seconds := 0.5 + 4/c.speed/math.Cos(c.degrees*math.Pi/180)
				for _, each := range []*actor{flat, a} {
					each.settings.Gait.Speed = c.speed
					each.head(c.degrees, 1).run(seconds)
				}
				assert.InDelta(t, 1.2, a.at()[1], 1e-6, "up %s %v", name, c)
				assert.InDelta(t, flat.at()[0], a.at()[0], 0.01, "stairs cost no speed: %s %v", name, c)
				a.head(c.degrees+180, 1).run(seconds + 0.5)
				assert.InDelta(t, 0, a.at()[1], 1e-6, "down %s %v", name, c)
				assert.Zero(t, a.airborne, "%s %v", name, c)
			}
		}
	})
}

func TestStairsAlongAWall(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, degrees := range []float64{0, 5, 45, 70} {
			a := s.spawn(t, v3{}, ground(), stairs(1, 5, 0.18, 0.28), wall(-5, radius, 50, radius)).head(degrees, 1).run(5)
			assert.InDelta(t, 0.9, a.at()[1], 1e-6, "%v°", degrees)
			assert.Zero(t, a.airborne)
		}
	})
}

func TestStandingOnAStairEdgeIsStill(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for x := 0.7; x < 1.3; x += 0.05 {
			a := s.spawn(t, v3{x, 0.45, 0}, ground(), stairs(1, 1, 0.4, 1)).run(0.125)
			before := a.state
			assert.Equal(t, before, a.run(0.25).state)
			assert.Zero(t, a.airborne)
		}
	})
}

func TestStepHeightIsASharpLimit(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, rise := range []float64{0.01, 0.1, 0.34, 0.43, 0.45, 0.46, 0.48, 0.7} {
			for name, step := range map[string]collision.Geometry{
				"box":     stairs(1, 1, rise, 1),
				"stacked": join(box(1, 0, -50, 100, rise/2, 50), box(1, rise/2, -50, 100, rise, 50)),
				"sloped":  sheet([2]float64{1, 0}, [2]float64{1 + rise/tan(60), rise}, [2]float64{100, rise}),
				"fence":   sheet([2]float64{1, 0}, [2]float64{1, rise}),
			} {
				a := s.spawn(t, v3{}, ground(), step).head(0, 1).run(1)
				assert.Equal(t, rise <= 0.45, a.at()[0] > 4, "%s of %v m: at %v", name, rise, a.at())
				assert.Zero(t, a.airborne, "%s of %v m", name, rise)
				if name == "box" {
					down := s.spawn(t, v3{2, rise, 0}, ground(), step).head(180, 1).run(1)
					assert.Equal(t, rise <= 0.45, down.landings == 0, "down %v m", rise)
				}
			}
		}
	})
}

func TestAStepDownOntoASlopeIsStillAStep(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, degrees := range []float64{10, 40} {
			for _, rise := range []float64{0.4, 0.55} {
				foot := 3 * tan(degrees)
				flight := sheet([2]float64{1, 0}, [2]float64{4, foot}, [2]float64{4, foot + rise}, [2]float64{9, foot + rise})
				a := s.spawn(t, v3{5, foot + rise, 0}, ground(), flight).head(180, 1).run(2)
				assert.InDelta(t, 0, a.at()[1], 1e-6)
				assert.Equal(t, rise <= 0.45, a.airborne == 0, "%v m onto %v°", rise, degrees)
			}
		}
	})
}

func TestStairsWithTreadsShorterThanAStrideHoldARunner(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, tread := range []float64{0.08, 0.13} {
			a := s.spawn(t, v3{4, 3.5, 0}, ground(), stairs(1, 10, 0.35, tread)).head(180, 1).run(1)
			assert.InDelta(t, 0, a.at()[1], 1e-6)
			assert.Zero(t, a.airborne, "treads of %v m", tread)
		}
	})
}

func TestACrackNarrowerThanTheCapsuleIsWalkedOver(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, width := range []float64{0.5, 0.58, 0.62, 0.66, 0.75} {
			for _, beyond := range []float64{-0.05, 0, 0.15} {
				a := s.spawn(t, v3{}, box(-9, -5, -9, 1, 0, 9), box(1+width, -5, -9, 9, beyond, 9)).head(0, 0.5).run(1.5)
				if width > 2*radius {
					assert.Less(t, a.at()[1], -1.0, "%v m wide, %v m up", width, beyond)
					continue
				}
				assert.InDelta(t, beyond, a.at()[1], 1e-6, "%v m wide, %v m up", width, beyond)
				assert.Greater(t, a.at()[0], 3.0, "%v m wide, %v m up", width, beyond)
			}
		}
		beside := s.spawn(t, v3{}, box(-9, -5, -9, 1, 0, 9), wall(1.6, -9, 1.6, 9)).head(0, 1).run(1)
		assert.Less(t, beside.shake(0.25), 1e-5)
		assert.Less(t, beside.head(180, 1).run(1).at()[0], -2.0, "out of a crack beside a wall")
	})
}

func TestSlopeLimitIsSharp(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, degrees := range []float64{10, 30, 43, 45, 46, 47, 60, 89} {
			for _, heading := range []float64{0, 70} {
				a := s.spawn(t, v3{}, ground(), ramp(1, 30, degrees)).head(heading, 1).run(1.5)
				if degrees <= 45 {
					assert.InDelta(t, 5, a.speed(), 1e-6)
					assert.Greater(t, a.at()[1], tan(degrees))
				} else {
					assert.Less(t, a.high[1], 1e-6, "%v°", degrees)
				}
				assert.Zero(t, a.airborne, "%v°", degrees)
			}
		}
	})
}

func TestSlopesHoldAStandingCharacterAndARunningOne(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, degrees := range []float64{10, 30, 44} {
			top := 5 * tan(degrees)
			a := s.spawn(t, v3{4, 4*tan(degrees) + 0.2, 0}, ground(), sheet([2]float64{0, 0}, [2]float64{5, top}, [2]float64{10, 0}))
			before := a.state
			assert.Equal(t, before, a.run(0.5).state)
			a.settings.Gait.Speed, a.settings.StepHeight = 11, 0
			a.head(0, 1).run(1.5).head(180, 1).run(2)
			assert.Zero(t, a.airborne, "over a crest of %v°", degrees)
		}
	})
}

func TestGroovesCanBeWalkedAndJumpedFrom(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, degrees := range []float64{50, 65, 80} {
			for _, incline := range []float64{0, 0.3} {
				side := func(z float64) collision.Geometry {
					up := 3 * tan(degrees)
					return quad(v3{-20, -20 * incline, 0}, v3{20, 20 * incline, 0}, v3{20, 20*incline + up, z}, v3{-20, up - 20*incline, z})
				}
				a := s.spawn(t, v3{0, 3, 0.1}, side(3), side(-3)).run(1.5)
				assert.Equal(t, 1, a.landings, "%v° %v", degrees, incline)
				before := a.state.Position
				assert.Equal(t, before, a.run(0.25).state.Position)
				a.forget()
				assert.Greater(t, a.head(10, 1).run(1).at()[0]-a.low[0], 3.5, "%v° %v", degrees, incline)
				assert.Less(t, a.head(180, 1).run(2).at()[0], -2.0)
				assert.Zero(t, a.airborne, "%v° %v", degrees, incline)
				assert.Equal(t, 1, a.jump().run(0.125).jumps)
			}
		}
	})
}

func TestTightPlaces(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		door := func(width, headroom float64) collision.Geometry {
			return join(ground(), box(2, 0, width/2, 3, 3, 5), box(2, 0, -5, 3, 3, -width/2), box(2, headroom, -5, 3, 4, 5))
		}
		for _, offset := range []float64{0, 0.1} {
			assert.Greater(t, s.spawn(t, v3{0, 0, offset}, door(2*radius, height)).head(0, 1).run(2).at()[0], 5.0)
			for _, tight := range []collision.Geometry{door(2*radius-0.01, 3), door(2, height-0.01)} {
				a := s.spawn(t, v3{0, 0, offset}, tight).head(0, 1).run(2)
				assert.Less(t, a.at()[0], 2.0)
				assert.Less(t, a.shake(0.25), 1e-5)
				assert.Zero(t, a.airborne)
			}
		}
		threshold := s.spawn(t, v3{}, door(1, height+0.25), box(2, 0, -5, 3, 0.2, 5)).head(0, 1).run(1.5)
		assert.Greater(t, threshold.at()[0], 5.0, "a step under a low lintel")

		for name, wedge := range map[string]collision.Geometry{
			"sloping ceiling": sheet([2]float64{0, 2.5}, [2]float64{10, 0}),
			"rising floor":    join(ramp(1, 20, 15), box(-5, 2.5, -50, 30, 3, 50)),
		} {
			a := s.spawn(t, v3{}, ground(), wedge).head(0, 1).run(1.5)
			assert.Less(t, a.shake(0.25), 1e-5, name)
			assert.Greater(t, a.head(60, 1).run(1).at()[2], 2.0, name)
			assert.Less(t, a.head(180, 1).run(1).at()[0], 0.5, name)
			assert.Zero(t, a.airborne, name)
		}
	})
}

func TestKeepToLedge(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.spawn(t, v3{}, box(-2, -5, -2, 1, 0, 3))
		a.ability = func(p *components.Proposal) { p.KeepToLedge, p.Gait.Speed = true, 1.68 }
		a.head(0, 1).run(2)
		assert.InDelta(t, 1, a.at()[0], 0.1)
		a.head(45, 1).run(4)
		assert.InDelta(t, 3, a.at()[2], 0.1, "slides along the edge into the corner")
		assert.Greater(t, a.low[1], -0.02)
		assert.Less(t, a.head(225, 1).run(1).at()[0], 0.5)
		assert.Zero(t, a.airborne)

		down := s.spawn(t, v3{3, 0.9, 0}, ground(), stairs(1, 5, 0.18, 0.28))
		down.ability = a.ability
		assert.InDelta(t, 0, down.head(180, 1).run(2).at()[1], 1e-6, "stairs are no ledge")
	})
}

func TestIce(t *testing.T) {
	slide := func(material string) float64 {
		level := &collision.Level{Solid: meshOf(t, ground().WithMaterial(material)), Surfaces: []collision.Surface{{Material: "ice", Friction: 0.1}}}
		a := plain.enter(t, v3{}, level).launch(v3{5, 0, 0}).run(4)
		assert.Zero(t, a.state.Velocity)
		return a.at()[0]
	}
	assert.InDelta(t, 10*slide("rock"), slide("ICE"), 1e-6)
}
