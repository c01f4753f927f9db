package motor

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Bodies are numbered here as in Movement.Deck: their index plus one.

// bodyVelocity returns the velocity of a body's point where the character is.
func (m *Motor) bodyVelocity(body uint16) vec {
	if body == 0 {
		return vec{}
	}
	return m.confine(geom.From(m.Level.Pose(int(body)-1, m.To).VelocityAt(m.pos.Vec3())))
}

// inherited returns the velocity that the character has from the conveyor under it, or from the floor that it left.
func (m *Motor) inherited() vec { return geom.From(m.State.Inherited) }

// conveyor returns the velocity of the surface that the character stands on, relative to its deck.
func (m *Motor) conveyor() vec {
	if m.State.Floor[1] == 0 {
		return vec{}
	}
	return m.inherited()
}

// inherit adds zero for the same reason as store.
func (m *Motor) inherit(v vec) { m.State.Inherited = v.Add(vec{}).Vec3() }

// meetBodies brings the level's bodies from where they were at From to where
// they are at To, carrying and pushing the character.
func (m *Motor) meetBodies() {
	s, start := m.State, m.pos
	if s.Deck != 0 && (!m.Level.IsOn(int(s.Deck)-1, m.To, m.Switches) || m.Rides && m.body(s.Deck).ID != m.DeckID) {
		m.loseDeck()
	}
	m.adoptChanges()
	m.ahead = vec{} // nothing has been carried yet
	deck := s.Deck
	if deck != 0 {
		m.carry()
	}
	if m.Level == nil {
		return
	}
	b := m.bounds()
	b.Stretch(start.Sub(m.pos))
	b.Grow(m.radius) // for where an earlier body may push it
	m.world.met = m.bodiesToMeet(m.world.met[:0], &b)
	for _, i := range m.world.met {
		if body := uint16(i + 1); body != deck && body != s.Crusher && m.body(body).Mesh != nil && m.Level.IsOn(i, m.To, m.Switches) {
			m.meetBody(body, start)
		}
	}
}

// loseDeck drops a rider whose deck has gone. A rider whose deck was switched off drops where it stood.
// A piece of scenery may be one plank of a ship, so its rider keeps its velocity.
func (m *Motor) loseDeck() {
	m.State.Deck = 0
	m.leaveGround(components.Falling)
	if m.Rides {
		deck := m.confine(geom.From(m.DeckWas.VelocityAt(m.pos.Vec3())))
		m.inherit(m.inherited().Add(deck))
		m.vel = m.vel.Add(deck)
	}
}

func (m *Motor) meetBody(body uint16, start vec) {
	// lateSwitch is how long after a switch an owner may first hear of it.
	const lateSwitch = 2 * time.Second
	if m.isSettled(body) {
		return
	}
	i := int(body) - 1
	wasOn := m.Level.IsOn(i, m.From, m.Switches)
	if wasOn && m.body(body).Path != nil {
		m.yieldTo(body, start)
	}
	// The last move may have had it somewhere else, or not at all.
	isNews := i >= len(m.Level.Bodies) || i < len(m.Switches) && m.Switches[i].At > 0 && m.From-m.Switches[i].At < lateSwitch
	if !wasOn || isNews && (m.State.Crusher == 0 || m.maySearchAgain()) && m.hasMiddleIn(body) {
		caught := m.pos
		m.meetNewBody(body)
		m.Outcome.Ejected = m.Outcome.Ejected.Add(m.pos.Sub(caught))
	}
}

// hasMiddleIn reports whether the character's axis is within a body's own box. Escape frees one that is less deep.
func (m *Motor) hasMiddleIn(body uint16) bool {
	low := geom.From(m.Level.Pose(int(body)-1, m.To).ToLocal(m.pos.Vec3())).Raised(m.radius)
	axis := geom.Box{Lo: low, Hi: low.Raised(m.height - m.radius - m.radius)}
	return (*geom.Tree)(m.body(body).Mesh).Bounds().Meets(&axis)
}

func (m *Motor) carry() {
	s := m.State
	from, to := m.Level.Pose(int(s.Deck)-1, m.From), m.Level.Pose(int(s.Deck)-1, m.To)
	if m.Rides {
		from = m.DeckWas
	}
	d := geom.From(to.Position).Sub(geom.From(from.Position))
	if turn := exact.Turn(from.Yaw, to.Yaw); turn != 0 {
		sin, cos := exact.SinCos(turn)
		arm := m.pos.Sub(geom.From(from.Position))
		d = d.Add(arm.Turned(sin, cos).Sub(arm))
		if m.Settings.Plane != components.SideScrolling {
			m.vel, s.Yaw = m.vel.Turned(sin, cos), exact.WrapAngle(s.Yaw+turn)
			s.Floor = geom.From(s.Floor).Turned(sin, cos).Vec3()
			m.inherit(m.inherited().Turned(sin, cos))
		}
	}
	wanted := m.pos.Y + m.confine(d).Y
	// A fast lift can pass so far through its rider that they no longer overlap.
	m.world.withoutConvoy = true
	m.shove(d, s.Deck)
	m.world.withoutConvoy = false
	if wanted-m.pos.Y > m.radius {
		m.squeeze(s.Deck)
	}
}

// shove moves the character by d on behalf of a body, through everything else.
func (m *Motor) shove(d vec, body uint16) {
	if d = m.confine(d); d != (vec{}) && d.Within(maxSpeed) {
		m.world.without = body
		m.slide(d)
		m.world.without = 0
	}
}

// yieldTo lets a moving body push the character, who began the move at start.
// It sweeps the character's path as the body sees it, so that no speed tunnels.
func (m *Motor) yieldTo(body uint16, start vec) {
	from, isNews := m.poseBefore(body)
	to := m.Level.Pose(int(body)-1, m.To)
	b := m.bounds()
	b.Stretch(start.Sub(m.pos))
	if from.Position == to.Position && from.Yaw == to.Yaw ||
		!(*geom.Tree)(m.body(body).Mesh).MayReach(geom.From(from.Position), geom.From(to.Position), &b) {
		return
	}
	before, after := placement(&from), placement(&to)
	here := m.pos
	m.pos = here.Add(m.confine(after.ToWorld(before.ToLocal(start)).Sub(here)))
	m.world.only = body
	m.slide(here.Sub(m.pos))
	isSolid := len(m.world.picked) > 0
	m.world.only = 0
	pushed := m.pos.Sub(here)
	if m.pos = here; m.planes.count == 0 {
		return
	}
	way := pushed.Unit()
	m.world.without = body
	yielded := pushed == (vec{}) || m.pushAlong(way, pushed.Len())
	m.world.without = 0
	if isNews {
		m.Outcome.Ejected = m.Outcome.Ejected.Add(m.pos.Sub(here))
	}
	if !yielded {
		if isSolid { // a one-way floor goes on through
			m.squeeze(body)
		}
	} else if m.State.Mode != components.Walking && m.Seconds > 0 {
		m.takeBlow(body, way, pushed.Len()/m.Seconds)
	}
}

// takeBlow settles the velocity of a character off the ground that a body has
// pushed along way, at rate.
func (m *Motor) takeBlow(body uint16, way vec, rate float64) {
	own := m.vel.Dot(way)
	if own > rate {
		// It was outrunning the body, and has only made part of its own move early.
		m.ahead = m.ahead.AddScaled(way, rate)
		return
	}
	surface := m.bodyVelocity(body)
	speed, impact := geom.Max(own, surface.Dot(way)), surface.Y-m.vel.Y
	m.vel, m.ahead = m.vel.AddScaled(way, speed-own), m.ahead.AddScaled(way, speed)
	var f footing
	if m.State.Mode == components.Falling && impact >= 0 && way.Y > 0 && m.settle(stepAllowance, 0, &f) {
		m.land(&f, impact)
	}
}

// meetNewBody handles a door that has closed on the character.
func (m *Motor) meetNewBody(body uint16) {
	if !m.isCaughtIn(body) {
		return
	}
	start := m.pos
	if !m.isInside(body) && m.pushOut(m.height) {
		return
	}
	if m.pos = start; !m.searchOut(body) && (!m.isStill(body) || !m.leaveBodies(body)) {
		m.squeeze(body)
	}
}

// isCaughtIn reports whether the character overlaps a body or is inside it.
func (m *Motor) isCaughtIn(body uint16) bool {
	m.world.only = body
	overlaps := m.overlaps()
	m.world.only = 0
	return overlaps || m.isInside(body)
}

func (m *Motor) isInside(body uint16) bool {
	m.world.only = body
	inside := m.isEnclosed()
	m.world.only = 0
	return inside
}

// squeeze gives up on getting out. A body at fault stops blocking the character
// until they are apart, so that it pushes nobody through anything else.
func (m *Motor) squeeze(body uint16) {
	if m.State.Crusher == 0 {
		m.State.Crusher = body
	}
	if m.latch(latchSqueezed, true) {
		m.Outcome.Squeezed = true
	}
}

// endure keeps a squeezed rider as near the top of its deck as there is room
// for, and ends the squeeze once the body is clear.
func (m *Motor) endure() {
	s := m.State
	if s.Crusher == s.Deck {
		var hit geom.Contact
		m.world.only = s.Deck
		y, ok := m.drop(m.pos.Raised(m.height), m.radius, m.height+m.Settings.StepHeight, &hit)
		m.world.only = 0
		if ok {
			m.shove(vec{Y: y - m.radius - m.pos.Y}, s.Deck)
		} else {
			s.Deck = 0
			m.leaveGround(components.Falling)
		}
	}
	if !m.isCaughtIn(s.Crusher) {
		s.Crusher = 0
	} else if pose := m.Level.Pose(int(s.Crusher)-1, m.To); pose.Velocity == (mgl64.Vec3{}) && pose.Spin == 0 {
		m.leaveCrusher()
	}
}

// leaveCrusher gets a character out of a body that has stopped on it, and so will never be clear by itself.
func (m *Motor) leaveCrusher() {
	s, body := m.State, m.State.Crusher
	if !m.maySearchAgain() {
		return
	}
	if s.Crusher = 0; !m.searchOut(body) && !m.leaveBodies(body) {
		s.Crusher = body
	}
}
