package motor

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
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

// Shove is Shift through other characters.
func (m *Motor) Shove(d geom.Vec) geom.Vec {
	m.load()
	start := m.pos
	if d = m.confine(d); d.Within(maxSpeed) {
		m.shoved = true
		m.shift(d, false)
		m.shoved = false
		m.store()
	}
	return geom.From(m.State.Position).Sub(start)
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
	if _, ok := m.drop(m.pos.Raised(m.radius), m.radius, m.radius, &contact); ok && contact.Tri != &otherCharacter {
		hit.Material = m.world.scene.Material(contact.Tri)
	}
	if f.character == 0 && f.body != 0 {
		hit.Body, hit.Deck = m.body(f.body), f.body
	}
	hit.OneWay = f.oneWay
	return hit, true
}

// Launch replaces State.Velocity, so on a deck it is relative to the deck. A
// walker leaves the ground if it points up. One that is straight up or down keeps
// a falling character over the deck that it left.
func (m *Motor) Launch(velocity mgl64.Vec3) {
	v := geom.From(velocity)
	if v.Flat() == (vec{}) {
		v = v.Add(m.inherited().Flat())
	}
	m.launch(v)
}

// Throw is a Launch that is relative to the deck that the character has left, too,
// and that a plugin's mode cannot undo.
func (m *Motor) Throw(velocity mgl64.Vec3) {
	if m.launch(geom.From(velocity).Add(m.inherited())) && m.State.Mode >= components.FirstCustomMode {
		m.State.ThrownLeft = m.throwSeconds()
	}
}

func (m *Motor) launch(v vec) bool {
	m.load()
	if v = m.confine(v); !v.Within(maxSpeed) {
		return false
	}
	m.vel = v
	m.adoptChanges()
	m.State.CoyoteLeft = 0
	m.State.Latches &^= latchRising | latchSkidding
	m.store()
	return true
}

// Fits reports whether Step would take up this capsule here.
func (m *Motor) Fits(c components.Capsule) bool {
	m.load()
	return m.makeRoom(c)
}

// IsClear reports whether the character could move straight between two positions. It moves nothing.
func (m *Motor) IsClear(from, to mgl64.Vec3) bool {
	m.load()
	m.pos = geom.From(from)
	d := geom.From(to).Sub(m.pos)
	var hit geom.Contact
	return m.pos.Within(maxReach) && d.Within(maxSpeed) && !m.sweep(d, &hit)
}

// Wrap moves the character by an offset, through anything, and changes nothing else
// but its footing. Counting the cut is left to the caller.
func (m *Motor) Wrap(offset mgl64.Vec3) {
	m.load()
	left, d := m.pos, m.confine(geom.From(offset))
	if !left.Add(d).Within(maxReach) {
		return
	}
	if m.State.Deck != 0 {
		m.leaveGround(components.Falling)
	}
	m.pos = left.Add(d)
	m.trail.jump(left, m.pos)
	m.store()
}

// Suspend is the first half of Place, for a position whose surroundings are not known yet.
func (m *Motor) Suspend(position mgl64.Vec3) {
	if geom.From(position).Within(maxReach) {
		m.trail.jump(m.reset(position), geom.From(position))
	}
}

// reset clears the motor's state at a new position, and returns the old position.
func (m *Motor) reset(position mgl64.Vec3) vec {
	s, left := m.State, geom.From(m.State.Position)
	*s = components.Movement{
		Position: position, Yaw: s.Yaw, ViewYaw: s.ViewYaw, ViewPitch: s.ViewPitch, Capsule: s.Capsule, Teleports: s.Teleports, Wraps: s.Wraps,
	}
	return left
}

// DeckBelow is how far over a moving deck, in metres, a character can be placed and still go with it.
const DeckBelow = 4

// matchDeckBelow gives a character in the air the velocity of the deck that it is about to land on.
func (m *Motor) matchDeckBelow() {
	start := m.pos
	var f footing
	found := m.settle(DeckBelow, 0, &f)
	if m.pos = start; found {
		m.vel = m.bodyVelocity(f.body)
		m.inherit(m.vel)
	}
}

// Place puts the character at rest at a position, out of any geometry and on a
// floor if there is one within a step below. Over a deck or on a conveyor it is at rest relative to that. It resets the mode, the deck and
// the motor's memory. Counting the teleport is left to the caller.
func (m *Motor) Place(position mgl64.Vec3) {
	if !geom.From(position).Within(maxReach) {
		return
	}
	s, left := m.State, m.reset(position)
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
	m.vel, m.ahead = m.conveyor(), vec{}
	if s.Mode == components.Falling && m.hasBodies() {
		m.matchDeckBelow()
	}
	m.trail.jump(left, m.pos)
	m.store()
}

// A character in the air goes on with the deck that it has left.

// CoastEarly makes the deck's share of the move now, as Begin does for those who stand
// on the deck, so that the character collides with them at their true distance.
func (m *Motor) CoastEarly() {
	if m.Seconds > 0 && !m.State.Grounded() {
		moved := m.Shove(m.inherited().Sub(m.ahead).Flat().Scale(m.Seconds))
		m.ahead = m.ahead.AddScaled(moved, 1/m.Seconds)
	}
}

// Coast makes the deck's share of a time for which no move is run. Only the level's
// fixed parts stop it, since the deck's own walls have gone along.
func (m *Motor) Coast(seconds float64) {
	if m.State.Grounded() {
		return
	}
	m.load()
	m.world.withoutAll = true
	m.shove(m.inherited().Scale(seconds), noBody)
	m.world.withoutAll = false
	m.store()
}
