package motor

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// A body moves with a pose if their velocities and spins agree to within these, in m/s and degrees a second.
const sameVelocity, sameSpin = 0.1, 1.0

// Cling makes a character in a plugin's mode a rider of the nearest body that moves
// with a pose, within reach. It reports whether there is one. It lasts for one move.
func (m *Motor) Cling(with collision.Pose, reach float64) bool {
	m.load()
	if m.Level == nil || !(reach >= 0 && reach <= maxReach) {
		return false
	}
	if m.movesWith(m.State.Deck, &with) {
		return m.ClingTo(m.State.Deck)
	}
	return m.ClingTo(m.nearestMovingWith(&with, reach))
}

// ClingTo is Cling for a known body. It reports false for a body that cannot move.
func (m *Motor) ClingTo(deck uint16) bool {
	m.load()
	s := m.State
	if s.Mode < components.FirstCustomMode || s.ThrownLeft > 0 || !m.canCarry(deck) {
		return false
	}
	m.changeDeck(deck)
	s.Grip = 0
	s.Floor, s.Inherited = mgl64.Vec3{}, mgl64.Vec3{}
	s.Latches |= latchClinging
	m.store()
	return true
}

// clings reports whether the character keeps its deck without standing on it.
func (m *Motor) clings() bool {
	return m.State.Latches&latchClinging != 0 && m.State.Mode >= components.FirstCustomMode
}

func (m *Motor) canCarry(body uint16) bool {
	b := m.body(body)
	return b != nil && b.Path != nil && b.Mesh != nil && m.Level.IsOn(int(body)-1, m.To, m.Switches)
}

func (m *Motor) movesWith(body uint16, pose *collision.Pose) bool {
	if !m.canCarry(body) {
		return false
	}
	own, at := m.Level.Pose(int(body)-1, m.To), m.pos.Vec3()
	return geom.From(own.VelocityAt(at).Sub(pose.VelocityAt(at))).Len() < sameVelocity && math.Abs(own.Spin-pose.Spin) < sameSpin
}

// nearestMovingWith goes by the distance to each body's own box, and returns zero if no body is within reach.
func (m *Motor) nearestMovingWith(pose *collision.Pose, reach float64) (nearest uint16) {
	around := m.bounds()
	around.Grow(reach)
	m.world.met = m.bodiesNear(m.world.met[:0], &around)
	for _, i := range m.world.met {
		body := uint16(i + 1)
		if !m.movesWith(body, pose) {
			continue
		}
		p, box := geom.From(m.Level.Pose(i, m.To).ToLocal(m.pos.Vec3())), (*geom.Tree)(m.body(body).Mesh).Bounds()
		closest := vec{X: geom.Clamp(p.X, box.Lo.X, box.Hi.X), Y: geom.Clamp(p.Y, box.Lo.Y, box.Hi.Y), Z: geom.Clamp(p.Z, box.Lo.Z, box.Hi.Z)}
		if distance := closest.Sub(p).Len(); distance < reach {
			nearest, reach = body, distance
		}
	}
	return nearest
}
