package motor

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// onBelt stands a character on a belt that runs at 3 m/s along +X, and ends at x = 20.
func (s stage) onBelt(t *testing.T, parts ...collision.Geometry) *actor {
	all := join(append(parts, box(-20, -1, -5, 20, 0, 5).WithMaterial("belt"))...)
	return s.enter(t, v3{}, &collision.Level{
		Solid:    meshOf(t, all.Turned(s.yaw).Moved(s.origin)),
		Surfaces: []collision.Surface{{Material: "belt", Conveyor: exact.RotateY(v3{3, 0, 0}, s.yaw)}},
	})
}

func TestAConveyorCarriesAndAJumpKeepsItsSpeed(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.onBelt(t).run(1)
		assert.InDelta(t, 3, a.at()[0], 1e-6)
		assert.InDelta(t, 0, a.state.OwnVelocity().Len(), 1e-9)

		a.jump().run(2)
		assert.Equal(t, 1, a.landings)
		assert.InDelta(t, 9, a.at()[0], 1e-6)

		a.ability = func(p *components.Proposal) { p.Rooted = true }
		assert.InDelta(t, 12, a.run(1).at()[0], 1e-6, "a root does not stop the belt")

		a.ability = nil
		assert.InDelta(t, 3-5, a.head(180, 1).run(1).velocity()[0], 1e-6)
		assert.InDelta(t, 3+5, a.head(0, 1).run(1).velocity()[0], 1e-6)
	})
}

func TestAConveyorsEnd(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.onBelt(t)
		a.ability = func(p *components.Proposal) { p.KeepToLedge = true }
		assert.InDelta(t, 24, a.run(8).at()[0], 1e-3, "it flies off at the belt's speed")

		a = s.onBelt(t, wall(2, -5, 2, 5)).run(2)
		assert.InDelta(t, 2-radius, a.at()[0], 1e-4)
		assert.Less(t, a.shake(1), 1e-6)

		a = s.onBelt(t, box(20, -1, -5, 40, 0, 5)).run(8)
		assert.InDelta(t, 20.2, a.at()[0], 0.15, "it brakes on plain ground")
		assert.Zero(t, a.state.Inherited)
	})
}

// A belt that runs outwards at 1 m/s on a turntable takes its rider along a spiral.
func TestAConveyorTurnsWithItsBody(t *testing.T) {
	for _, fps := range []float64{30, 240} {
		a := stage{fps: fps}.enter(t, v3{1, 0, 0}, &collision.Level{
			Bodies:   []collision.Body{{Name: "table", Mesh: meshOf(t, box(-9, -1, -9, 9, 0, 9).WithMaterial("belt")), Path: collision.Shuttle{Spin: 45}}},
			Surfaces: []collision.Surface{{Material: "belt", Conveyor: v3{1, 0, 0}}},
		})
		assert.InDelta(t, 0, a.run(2).at().Sub(v3{0, 0, -3}).Len(), 1e-4)
		a.jump().tick()
		assert.InDelta(t, -1, a.state.Inherited[2], 0.1, "the belt's part")
		assert.InDelta(t, -3*math.Pi/4, a.state.Inherited[0], 0.1, "the turntable's part")
	}
}

func TestNegativeGravityLiftsOffTheFloor(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		a := s.spawn(t, v3{}, ground(), box(-5, 5, -5, 5, 6, 5))
		a.ability = func(p *components.Proposal) { p.Scale.Gravity = -0.5 }
		assert.InDelta(t, 0.5*4.9, a.run(1).at()[1], 1e-6)
		assert.InDelta(t, 5-height, a.run(1).at()[1], 1e-4)
		a.ability = nil
		assert.True(t, a.run(1).state.Grounded())
		assert.Equal(t, []int{0, 1}, []int{a.jumps, a.landings})
	})
}
