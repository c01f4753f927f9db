package motor

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

func TestFlying(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.spawn(t, v3{}, ground(), wall(3, -50, 3, 50))
		a.state.Mode, a.input.Rise = components.Flying, 1
		assert.InDelta(t, 6, a.head(180, 1).run(1).velocity().Len(), 1e-9)
		a.input.Rise = 0
		assert.Zero(t, a.head(0, 0).run(1).shake(0.5), "hovers")
		a.input.Rise = -1
		assert.Less(t, a.head(0, 1).run(5).at().Sub(v3{3 - radius, 0, 0}).Len(), 1e-4)
		assert.Equal(t, components.Flying, a.state.Mode)
	})
}

// pool has its surface at 0, a rim 0.3 m above that at x = -5, and a way out towards +X.
func pool(t *testing.T, fps float64, at v3, wayOut collision.Geometry) *actor {
	return stage{fps: fps}.enter(t, at, &collision.Level{
		Solid: meshOf(t, join(ground(), box(-30, 0, -50, -5, 5.3, 50), wayOut).Moved(v3{0, -5, 0})),
		Water: []collision.Volume{{Min: v3{-5, -6, -50}, Max: v3{50, -2, 50}}, {Min: v3{-5, -2, -50}, Max: v3{50, 0, 50}}},
	})
}

func TestSwimming(t *testing.T) {
	for _, fps := range []float64{10, 60, 500} {
		a := pool(t, fps, v3{0, 3, 0}, nil).run(3)
		assert.Equal(t, components.Swimming, a.state.Mode)
		assert.Zero(t, a.state.Velocity)
		assert.Zero(t, a.jump().run(0.1).jumps, "no jump from the deep")
		a.input.Rise = 1
		assert.Less(t, a.run(3).shake(1), 1e-9, "floats without bobbing")
		assert.InDelta(t, -0.61*height, a.at()[1], 1e-6)
		a.input.Rise = 0
		assert.InDelta(t, 3, a.head(180, 1).run(1).speed(), 1e-6)
		assert.InDelta(t, 0.3, a.run(1).jump().run(2).at()[1], 1e-6, "leaps onto the rim")
		assert.Equal(t, components.Walking, a.state.Mode)
	}
}

func TestWadingInAndOut(t *testing.T) {
	for _, fps := range []float64{10, 60, 500} {
		for name, wayOut := range map[string]collision.Geometry{"beach": ramp(1, 60, 20), "stairs": stairs(1, 30, 0.18, 0.28)} {
			a := pool(t, fps, v3{0, -1.5, 0}, wayOut).head(0, 1)
			changes := 0
			follow := func(seconds float64) {
				for range int(seconds * fps) {
					before := a.state.Mode
					if a.tick(); a.state.Mode != before {
						changes++
					}
				}
			}
			follow(7)
			assert.Equal(t, components.Walking, a.state.Mode, "%s at %v fps", name, fps)
			a.head(180, 1)
			follow(9)
			assert.Equal(t, components.Swimming, a.state.Mode, "%s at %v fps", name, fps)
			assert.Equal(t, [2]int{2, 0}, [2]int{changes, a.landings}, "%s at %v fps", name, fps)
		}
	}
}

func TestSideScrollingKeepsZ(t *testing.T) {
	a := plain.spawn(t, v3{0, 0, 0.25}, ground(), ramp(1, 3, 25).Turned(30), wall(5, -3, 11, 3))
	a.settings.Plane = components.SideScrolling
	a.head(20, 1).run(0.5).jump().run(1).launch(v3{3, 2, 9}).run(3)
	assert.Equal(t, [2]float64{0.25, 0.25}, [2]float64{a.low[2], a.high[2]})
	assert.InDelta(t, 8.25-radius*math.Sqrt2, a.at()[0], 1e-4)
	assert.Less(t, a.shake(0.5), 1e-5)
}

func TestTopDownKeepsY(t *testing.T) {
	for name, floor := range map[string]collision.Geometry{"floor": ground(), "no floor": nil} {
		a := plain.spawn(t, v3{}, floor, box(2, 0, -1, 3, 0.3, 4))
		a.settings.Plane = components.TopDown
		a.head(0, 1).jump().run(1)
		assert.InDelta(t, 2-radius, a.at()[0], 0.01, name)
		assert.Greater(t, a.head(45, 1).launch(v3{0, 5, 0}).run(3).at()[0], 4.0, name)
		assert.Equal(t, [4]float64{}, [4]float64{a.low[1], a.high[1], float64(a.airborne), float64(a.jumps)}, name)
	}
}

func TestFacing(t *testing.T) {
	turned := func(facing components.Facing, seconds float64, ability func(*components.Proposal)) float64 {
		a := stage{fps: 100}.spawn(t, v3{}, ground()).head(0, 1)
		a.settings.Facing, a.input.Yaw, a.ability = facing, 170, ability
		return a.run(seconds).state.Yaw
	}
	assert.Equal(t, 170.0, turned(components.FollowView, 0.01, nil))
	assert.InDelta(t, 50, turned(components.TurnToView, 0.1, nil), 1e-9)
	assert.Equal(t, 170.0, turned(components.TurnToView, 1, nil))
	assert.InDelta(t, -50, turned(components.TurnToMovement, 0.1, nil), 1e-9)
	assert.Equal(t, -90.0, turned(components.TurnToMovement, 1, nil))
	assert.Zero(t, turned(components.FollowView, 1, func(p *components.Proposal) { p.NoTurn = true }))
	assert.Zero(t, turned(components.TurnToView, 1, func(p *components.Proposal) { p.OwnFacing = true }))
}

func TestScalesAndRoots(t *testing.T) {
	a := plain.spawn(t, v3{}, ground()).head(0, 1).run(1)
	a.ability = func(p *components.Proposal) { p.Scale.Speed, p.Scale.Gravity, p.NoJump = 0.5, 0.1, true }
	assert.InDelta(t, 2.5, a.jump().run(1).speed(), 1e-9)
	assert.InDelta(t, 2-0.98, a.launch(v3{0, 2, 0}).run(1).velocity()[1], 1e-9)
	a.ability = nil
	a.run(2).ability = func(p *components.Proposal) { p.Rooted = true }
	assert.Zero(t, a.jump().shake(0.5))
	assert.Zero(t, a.jumps)
}

// force makes a forced move at a velocity for some time, and then leaves the character at rest.
func (a *actor) force(velocity v3, seconds float64, vertical bool) *actor {
	a.ability = func(p *components.Proposal) {
		if used := min(seconds, a.Seconds); used > 0 {
			d := a.toWorld(velocity).Sub(a.origin).Mul(used)
			p.Override = components.Override{Seconds: used, Displacement: d, Vertical: vertical}
			seconds -= used
		}
	}
	return a
}

func TestOverride(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		dash := s.spawn(t, v3{}, ground(), stairs(1, 5, 0.18, 0.28)).force(v3{20, 9, 0}, 0.2, false).run(1)
		assert.Less(t, dash.at().Sub(v3{4, 0.9, 0}).Len(), 1e-4)
		assert.Zero(t, dash.airborne)

		air := s.enter(t, v3{}, nil).force(v3{20, 0, 0}, 0.2, false).run(1)
		assert.Less(t, air.at().Sub(v3{4, -4.9, 0}).Len(), 1e-6)

		vault := s.spawn(t, v3{}, ground(), wall(1, -9, 1, 9)).force(v3{4, 4, 0}, 0.5, true).run(0.5)
		assert.Less(t, vault.at().Sub(v3{1 - radius, 2, 0}).Len(), 1e-4)
		assert.Equal(t, 1, vault.run(1).landings)
	})
}

func TestPushLeavesNoVelocity(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.spawn(t, v3{}, ground(), stairs(1, 2, 0.2, 0.3), wall(3, -9, 3, 9))
		a.ability = func(p *components.Proposal) { p.Push = a.toWorld(v3{2, 0, 0}).Sub(a.origin).Mul(a.Seconds) }
		assert.Less(t, a.run(1).at().Sub(v3{2, 0.4, 0}).Len(), 1e-4)
		assert.InDelta(t, 3-radius, a.run(1).at()[0], 1e-4)
		assert.Zero(t, a.state.Velocity)
	})
}

func TestAPluginsModeMovesItself(t *testing.T) {
	a := plain.spawn(t, v3{}, ground().WithMaterial("moss"), wall(1, -9, 1, 9)).head(180, 1)
	a.state.Mode = components.FirstCustomMode
	a.ability = func(*components.Proposal) { a.Slide(v3{3, 2, 0}, a.Seconds) }
	assert.Less(t, a.jump().run(1).at().Sub(v3{1 - radius, 2, 0}).Len(), 1e-5)
	assert.Equal(t, v3{0, 2, 0}, a.state.Velocity)
	_, near := a.Floor(1.9)
	hit, found := a.Floor(4)
	assert.True(t, found && !near)
	assert.InDelta(t, 0.5, hit.Fraction, 1e-9)
	assert.Equal(t, "moss", hit.Material)
	assert.Equal(t, components.FirstCustomMode, a.state.Mode)
}

func TestBlockers(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		meet := func(from v3, heading float64, others ...v3) *actor {
			a := s.spawn(t, from, ground()).head(heading, 1)
			for _, at := range others {
				a.Others = append(a.Others, Blocker{Position: geom.From(s.toWorld(at)), Capsule: a.state.Capsule})
			}
			return a
		}
		between := meet(v3{}, 0, v3{2, 0, 0.3}, v3{2, 0, -0.3}).run(1.5)
		assert.InDelta(t, 2-math.Sqrt(0.68*0.68-0.09), between.at()[0], 1e-4)
		assert.Less(t, between.shake(0.25), 1e-5)
		assert.Less(t, between.head(180, 1).run(1).at()[0], -2.0, "backs off freely")
		assert.Greater(t, meet(v3{}, 0, v3{2, 0, 0.1}).run(2).at()[0], 4.0, "brushes past")
		assert.Greater(t, meet(v3{}, 0, v3{2, height, 0}).run(1).at()[0], 4.0, "passes under")
		assert.Zero(t, meet(v3{}, 0, v3{0.1, 0, 0}).head(0, 0).shake(0.5), "an overlap is left alone")
		assert.Greater(t, meet(v3{}, 0, v3{}, v3{-0.1, 0, 0}).run(1).at()[0], 4.0, "and can be walked out of")
		assert.True(t, meet(v3{0, 3, 0}, 0, v3{}).head(0, 0).run(1).state.Grounded(), "nobody is stranded on a head")
	})
}
