package motor

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/geom"
)

// These may be called within a move or outside one. Each ignores a vector that is not finite.

// Shift moves the character by d and returns how far it really went. On the
// ground it follows floor and stairs, and d's height is ignored; elsewhere it
// slides. The velocity in the world is untouched.
func (m *Motor) Shift(d mgl64.Vec3) mgl64.Vec3 {
	m.load()
	start := m.pos
	if d := m.confine(geom.From(d)); d.Within(maxSpeed) {
		m.shift(d, false)
		m.store()
	}
	return geom.From(m.State.Position).Sub(start).Vec3()
}

// Slide moves the character at a velocity in the world, along whatever it
// meets, and leaves what remains of that velocity in State. It is how a
// plugin's mode moves.
func (m *Motor) Slide(velocity mgl64.Vec3, seconds float64) {
	m.load()
	v := m.confine(geom.From(velocity))
	if !v.Within(maxSpeed) || !v.Scale(seconds).Within(maxSpeed) {
		return
	}
	mode := m.State.Mode
	if mode == components.Walking {
		mode = components.Falling
	}
	m.leaveGround(mode)
	m.vel = m.clip(v, m.slide(v.Scale(seconds)))
	m.store()
}

// Floor looks for something to stand on at most reach below the character,
// without moving it. The hit's Fraction is the share of reach down to it.
func (m *Motor) Floor(reach float64) (collision.Hit, bool) {
	m.load()
	start := m.pos
	var contact geom.Contact
	var f footing
	if !(reach >= 0 && reach <= maxReach) || !m.settle(reach, 0, &f) {
		return collision.Hit{}, false
	}
	hit := collision.Hit{Normal: f.normal.Vec3(), Point: m.pos.Raised(m.radius).AddScaled(f.normal, -m.radius).Vec3()}
	if reach > 0 {
		hit.Fraction = geom.Clamp((start.Y-m.pos.Y)/reach, 0, 1)
	}
	if _, ok := m.drop(m.pos.Raised(m.radius), m.radius, m.radius, &contact); ok {
		hit.Material = m.world.scene.Material(contact.Tri)
	}
	if f.body != 0 {
		hit.Body = &m.Level.Bodies[f.body-1]
	}
	return hit, true
}

// Launch replaces the velocity in the world. A walker leaves the ground if it points up.
func (m *Motor) Launch(velocity mgl64.Vec3) {
	m.load()
	s, v := m.State, m.confine(geom.From(velocity))
	if !v.Within(maxSpeed) {
		return
	}
	switch {
	case s.Mode != components.Walking:
		m.leaveGround(s.Mode)
	case v.Y > 0:
		m.leaveGround(components.Falling)
	default:
		v = v.Sub(m.bodyVelocity(s.Deck)).Flat()
	}
	m.vel, s.CoyoteLeft = v, 0
	s.Latches &^= latchRising
	m.store()
}

// Fits reports whether Step would take up this capsule here.
func (m *Motor) Fits(c components.Capsule) bool {
	m.load()
	return m.makeRoom(c)
}

// Place puts the character at rest at a position, out of any geometry and on a
// floor if there is one within a step below. It resets the mode, the deck and
// the motor's memory. Counting the teleport is left to the caller.
func (m *Motor) Place(position mgl64.Vec3) {
	if !geom.From(position).Within(maxReach) {
		return
	}
	s := m.State
	*s = components.Movement{
		Position: position, Yaw: s.Yaw, ViewYaw: s.ViewYaw, ViewPitch: s.ViewPitch, Capsule: s.Capsule, Teleports: s.Teleports,
	}
	m.load()
	if !m.pushOut(m.height) && !m.searchOut(0) && m.surface() && !m.pushOut(m.height) {
		m.searchOut(0)
	}
	m.leaveEnclosure()
	var f footing
	switch {
	case m.depth() >= 0:
		s.Mode = components.Swimming
	case m.topDown():
		m.strideLevel(vec{}, strideRules{})
	case m.settle(m.Settings.StepHeight, 0, &f):
		m.stand(&f)
	}
	m.vel, m.ahead = vec{}, vec{}
	m.store()
}
