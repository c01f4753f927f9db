package motor

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

func TestPlaceGetsOutOfGeometry(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		crate := box(0.1, 0, -2, 3, 2.5, 2)
		for _, at := range []v3{{0, -0.2, 0}, {0.1, 0, 0}, {0.2, 0, 0}, {1, 0, 0}, {-2, -0.34, 0}, {-2, -0.9, 0}, {-2, -1.3, 0}, {0.2, -0.6, 1.9}} {
			a := s.spawn(t, at, ground(), crate)
			assert.Less(t, a.at().Sub(at).Len(), 2.0, "from %v", at)
			a.head(180, 1).run(2)
			assert.Less(t, a.at()[0], -5.0, "from %v", at)
			assert.InDelta(t, 0, a.at()[1], 1e-6, "from %v", at)
			assert.Zero(t, a.squeezes, "from %v", at)
		}
		room := s.spawn(t, v3{1.8, -0.1, 0}, box(-2, 0, -2, 2, 3, 2))
		assert.Less(t, room.at().Sub(v3{2 - radius, 0, 0}).Len(), 1e-4, "a box with no floor around it is a room")
	})
}

func TestPlaceGetsOutOfShapesThatTouchOrOverlap(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for name, block := range map[string]collision.Geometry{
			"touching":    join(box(-2, 0, -2, 0, 9, 2), box(0, 0, -2, 2, 9, 2)),
			"overlapping": join(box(-2, 0, -2, 0.3, 9, 2), box(-0.3, 0, -2, 2, 9, 2)),
			"stacked":     join(box(-2, 0, -2, 2, 2, 2), box(-2, 2, -2, 2, 9, 2)),
			"nested":      join(box(-2, 0, -2, 2, 9, 2), box(-1.2, 0, -1.2, 1.2, 3, 1.2)),
		} {
			for _, at := range []v3{{}, {-0.7, 0, 0.7}, {1, -0.2, 0}} {
				a := s.spawn(t, at, ground(), block).run(0.25)
				assert.GreaterOrEqual(t, max(math.Abs(a.at()[0]), math.Abs(a.at()[2])), 2.0, "%s, from %v", name, at)
				assert.InDelta(t, 0, a.at()[1], 1e-6, "%s, from %v", name, at)
				assert.Zero(t, a.squeezes, "%s, from %v", name, at)
			}
		}
		house := join(box(-3, 0, -3, -2, 3, 3), box(2, 0, -3, 3, 3, 3), box(-3, 0, -3, 3, 3, -2), box(-3, 0, 2, 3, 3, 3), box(-3, 3, -3, 3, 4, 3))
		assert.Less(t, s.spawn(t, v3{}, ground(), house).at().Len(), 1e-6, "a room built of boxes is not their inside")
	})
}

func TestPlaceGetsOutOfAFloorAndAWallAtOnce(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, at := range []v3{{0.04, -0.9, 0}, {0.4, -0.9, 0}, {0.01, -0.34, 0}, {-0.1, -0.5, 0}} {
			for _, thickness := range []float64{0.05, 1} {
				a := s.spawn(t, at, ground(), box(0, 0, -5, thickness, 2, 5)).run(0.25)
				assert.InDelta(t, 0, a.at()[1], 1e-6, "from %v", at)
				assert.Zero(t, a.squeezes, "from %v", at)
			}
		}
	})
}

func TestPlaceSnapsQuietly(t *testing.T) {
	a := plain.spawn(t, v3{0, 9, 0}, ground()).run(0.5)
	a.Place(v3{1, 0.3, 2})
	assert.Equal(t, v3{1, 0, 2}, a.state.Position)
	assert.Zero(t, a.state.Velocity)
	assert.True(t, a.state.Grounded())
	assert.Zero(t, a.run(0.1).landings)
}

func TestAPositionWrittenIntoAWallIsMended(t *testing.T) {
	a := plain.spawn(t, v3{}, ground(), wall(1, -9, 1, 9))
	a.state.Position = v3{0.9, -0.1, 0}
	assert.Less(t, a.run(0.02).at().Sub(v3{1 - radius, 0, 0}).Len(), 1e-5)
}

func TestNoRoomIsASqueezeNotAShake(t *testing.T) {
	a := plain.spawn(t, v3{}, ground(), box(-9, 0, 0.3, 9, 9, 9), box(-9, 0, -9, 9, 9, -0.3), box(-9, 2, -9, 9, 9, 9))
	a.run(0.1)
	assert.Less(t, a.shake(1), 1e-9)
	assert.LessOrEqual(t, a.squeezes, 1)
}

func TestCapsuleChanges(t *testing.T) {
	standing, crouched := components.Capsule{Radius: radius, Height: height}, components.Capsule{Radius: radius, Height: 1.2}
	prone := components.Capsule{Radius: 0.4, Height: 0.8}
	onEveryStage(t, func(t *testing.T, s stage) {
		for name, place := range map[string]collision.Geometry{
			"wall": wall(1, -9, 1, 9), "corner": join(wall(1, 0, -4, 3), wall(1, 0, -4, -3)), "slope": ramp(0, 30, 44), "stairs": stairs(1, 30, 0.2, 0.3),
		} {
			a := s.spawn(t, v3{-0.5, 0, 0}, ground(), place).head(0, 1).run(0.5).head(0, 0).run(0.5)
			before := a.state
			assert.True(t, a.Fits(prone), name)
			assert.Equal(t, before, a.state)
			for _, c := range []components.Capsule{prone, crouched, prone, standing} {
				a.ability = func(p *components.Proposal) { p.Capsule = c }
				assert.Equal(t, c, a.run(0.125).state.Capsule, name)
			}
			assert.Less(t, a.state.Position.Sub(before.Position).Len(), 0.15, name)
			assert.Zero(t, a.airborne, name)
		}
		assert.False(t, s.spawn(t, v3{}, ground(), wall(-9, 0.36, 9, 0.36), wall(-9, -0.36, 9, -0.36)).Fits(prone))

		a := s.spawn(t, v3{}, ground(), box(2, 1.2, -3, 6, 2, 3)).head(0, 1)
		a.ability = func(p *components.Proposal) { p.Capsule = crouched }
		a.run(0.75).ability = nil
		assert.False(t, a.Fits(standing))
		assert.Equal(t, crouched, a.run(0.25).state.Capsule)
		assert.Equal(t, standing, a.run(1).state.Capsule)
	})
}

func TestShift(t *testing.T) {
	a := plain.spawn(t, v3{}, ground(), stairs(1, 5, 0.18, 0.28), wall(4, -9, 4, 9)).launch(v3{1, 0, 2})
	a.Input, a.Proposal, a.Seconds = nil, nil, 0
	assert.Equal(t, v3{}, a.Shift(v3{0, 2, 0}))
	assert.Less(t, a.Shift(v3{3, 0, 0}).Sub(v3{3, 0.9, 0}).Len(), 1e-5)
	assert.Less(t, a.Shift(v3{3, 0, 1}).Sub(v3{1 - radius, 0, 1}).Len(), 1e-5)
	assert.Less(t, a.Shift(v3{-4, 0, 0}).Sub(v3{-4, -0.9, 0}).Len(), 1e-5)
	assert.Equal(t, v3{1, 0, 2}, a.state.Velocity)
	assert.True(t, a.state.Grounded())

	a.Place(v3{3, 5, 0})
	assert.Less(t, a.Shift(v3{3, 1, 0}).Sub(v3{1 - radius, 1, 0}).Len(), 1e-5)
}

func TestBadNumbersNeverReachTheState(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), -1e300} {
		v := v3{bad, bad, bad}
		for name, spoil := range map[string]func(*actor, *components.Proposal){
			"launch":  func(a *actor, _ *components.Proposal) { a.Launch(v) },
			"shift":   func(a *actor, _ *components.Proposal) { a.Shift(v) },
			"slide":   func(a *actor, _ *components.Proposal) { a.Slide(v3{1, 0, 0}, bad) },
			"place":   func(a *actor, _ *components.Proposal) { a.Place(v) },
			"write":   func(a *actor, _ *components.Proposal) { a.state.Velocity = v },
			"push":    func(_ *actor, p *components.Proposal) { p.Push = v },
			"force":   func(_ *actor, p *components.Proposal) { p.Override = components.Override{Seconds: 1, Displacement: v} },
			"capsule": func(_ *actor, p *components.Proposal) { p.Capsule.Radius = bad },
			"scales": func(_ *actor, p *components.Proposal) {
				p.Scale = components.Scales{Speed: bad, Acceleration: bad, Braking: bad, Friction: bad, Gravity: bad, AirControl: bad}
			},
		} {
			for _, y := range []float64{0, 2} {
				a := plain.spawn(t, v3{0, y, 0}, ground()).head(0, 1).run(0.1)
				a.ability = func(p *components.Proposal) { spoil(a, p) }
				a.run(0.1).ability = nil
				assert.InDelta(t, 5, a.run(2).speed(), 1e-6, "%s of %v", name, bad)
				assert.Less(t, a.at().Len(), 20.0, "%s of %v", name, bad)
			}
		}
	}
}
