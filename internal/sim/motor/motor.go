// Package motor moves one character through a level, one move at a time.
// A move is Begin, then the abilities, then Step and Face, with no other
// character in between.
package motor

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

type vec = geom.Vec

// Outcome is what happened in a move. Each is reported once, as it begins.
type Outcome struct {
	Jumped, Landed, Squeezed, FellOut bool
	// ImpactSpeed is the downward speed of a landing, relative to the floor.
	ImpactSpeed float64
	// Ejected is how far the character was moved at once, to get it out of a solid.
	Ejected geom.Vec
}

// Motor is reusable scratch space for one goroutine. Set its fields, then call
// its methods. Results depend on those fields alone. Only Step, Slide and Face
// read Input and Proposal.
type Motor struct {
	Level    *collision.Level
	Switches []collision.Switch
	// DeckWas, if Rides, is where the last move had the character's deck. Level may know better by now.
	DeckWas collision.Pose
	Rides   bool
	// DeckID is that deck's, since another piece may have taken its number.
	DeckID components.NetID
	// Pieces is the scenery that Level has, or nil. Arriving says that the character's
	// last move may have had none of it.
	Pieces   Pieces
	Arriving bool
	// WaterZones says that some of Level's zones may be water.
	WaterZones bool
	// Others are the characters in the way, as far as Cover reaches.
	Others []Blocker
	Cover  Cover
	// Records says that Contacts is wanted.
	Records  bool
	State    *components.Movement
	Settings *components.Settings
	Input    *components.Input
	Proposal *components.Proposal
	// Seconds is the move's duration, and From and To are its world times.
	// The level stands as at To throughout.
	Seconds  float64
	From, To time.Duration
	// Cache is the character's own, or nil. It only saves time.
	Cache *Cache

	Outcome Outcome

	// These mirror State between load and store.
	pos, vel       vec
	radius, height float64
	// axes has 1 for each axis that the character may move along, or else 0.
	axes  vec
	slope slopeLimit
	// ahead is motion that Begin has already made for the whole move, as a
	// velocity. It keeps a deck's motion from counting twice, or not at all, in
	// a move that leaves or reaches the deck.
	ahead vec

	world surroundings
	trail trail
	// planes are what the last slide hit. A walker's are horizontal, and faces are their true normals.
	planes, faces planes
	intent        intent
	// shoved says that other characters do not stop this one.
	shoved   bool
	contacts contacts
}

// Bits of Movement.Latches.
const (
	latchRising uint8 = 1 << iota // in a jump that JumpCut may still shorten
	latchSqueezed
	latchFellOut
	latchSkidding // down from the air, and yet to slow to the speed that it asks for
	latchClinging // in a plugin's mode, and riding a deck: see Cling
)

// Anything beyond these bounds is a fault upstream, and is not acted on.
const (
	maxSpeed = 1e5
	maxReach = 1e8
)

// slopeLimit is Settings.SlopeLimit in the forms that tests of a normal need.
type slopeLimit struct{ degrees, cos, tan float64 }

func (s *slopeLimit) set(degrees float64) {
	// A ramp modelled at the very limit must be walkable however its file rounded it.
	const allowance = 0.05
	sin, cos := exact.SinCos(degrees + allowance)
	*s = slopeLimit{degrees, cos, sin / cos}
}

func (m *Motor) walkable(normal vec) bool { return normal.Y >= m.slope.cos }

// load begins every public method.
func (m *Motor) load() {
	s := m.State
	m.pos = vec{X: s.Position[0], Y: s.Position[1], Z: s.Position[2]}
	m.vel = vec{X: s.Velocity[0], Y: s.Velocity[1], Z: s.Velocity[2]}
	m.loadCapsule()
	if m.slope.degrees != m.Settings.SlopeLimit || m.slope.cos == 0 {
		m.slope.set(m.Settings.SlopeLimit)
	}
	m.axes = vec{X: 1, Y: 1, Z: 1}
	switch m.Settings.Plane {
	case components.SideScrolling:
		m.axes.Z = 0
	case components.TopDown:
		m.axes.Y = 0
	}
	if !m.vel.Within(maxSpeed) {
		m.vel = vec{}
	}
	m.world.enter(m.Level, m.Settings.Passes)
}

// store ends every public method that changes the state. Adding zero turns -0
// into 0, so that equal states have equal bits.
func (m *Motor) store() {
	s := m.State
	if m.pos.Within(maxReach) && m.vel.Within(maxSpeed) {
		s.Position[0], s.Position[1], s.Position[2] = m.pos.X+0, m.pos.Y+0, m.pos.Z+0
		s.Velocity[0], s.Velocity[1], s.Velocity[2] = m.vel.X+0, m.vel.Y+0, m.vel.Z+0
		m.trail.extend(m.pos)
	} else {
		s.Velocity = mgl64.Vec3{}
	}
}

// confine removes the part of v that the character's plane forbids.
func (m *Motor) confine(v vec) vec {
	return vec{X: float64(v.X * m.axes.X), Y: float64(v.Y * m.axes.Y), Z: float64(v.Z * m.axes.Z)}
}

func (m *Motor) topDown() bool { return m.axes.Y == 0 }

// latch sets or clears a bit, and reports whether that newly set it.
func (m *Motor) latch(bit uint8, on bool) bool {
	was := m.State.Latches&bit != 0
	m.State.Latches &^= bit
	if on {
		m.State.Latches |= bit
	}
	return on && !was
}

// Propose resets a proposal to what the settings ask.
func (*Motor) Propose(s *components.Settings, p *components.Proposal) {
	*p = components.Proposal{}
	p.Gait, p.Capsule = s.Gait, s.Capsule
	p.SprintScale = 1
	c := &p.Scale
	c.Speed = 1
	c.Acceleration = 1
	c.Braking = 1
	c.Friction = 1
	c.BrakingFriction = 1
	c.Gravity = 1
	c.AirControl = 1
	c.Forced = 1
}

// Rest starts a move in which the motor does nothing. It clears Outcome.
func (m *Motor) Rest() {
	m.Outcome, m.ahead = Outcome{}, vec{}
	m.load()
	m.trail.restart(m.pos)
	m.contacts.count = 0
}

// Begin starts a move: it clears Outcome, lets the level's bodies carry and
// push the character, and gets it out of any geometry.
func (m *Motor) Begin() {
	m.Rest()
	if m.State.Deck != 0 || m.hasBodies() {
		m.meetBodies()
	}
	m.anticipate()
	caught := m.pos
	m.escape()
	m.Outcome.Ejected = m.Outcome.Ejected.Add(m.pos.Sub(caught))
	m.State.Latches &^= latchClinging
	m.store()
}

// Step moves the character as Proposal and Input ask. In a plugin's mode it
// applies only the proposal's Capsule, Override and Push, and a throw.
func (m *Motor) Step() {
	m.load()
	p := m.Proposal
	m.world.passesFloors = p.PassOneWay
	if p.Capsule != m.State.Capsule && m.makeRoom(p.Capsule) {
		m.State.Capsule = p.Capsule
	}
	m.adoptChanges()
	m.readIntent()
	left := m.Seconds
	if p.Override.Seconds > 0 {
		left -= m.override(&p.Override)
	}
	if s := m.State; s.Mode >= components.FirstCustomMode {
		s.CoyoteLeft = 0
		s.JumpBufferLeft = 0
		s.AirJumpsUsed = 0
		m.flyThrown()
	} else if left > 0 {
		m.obeyRoot()
		if !m.dropThrough() {
			m.considerJump()
		}
		m.run(left)
	}
	if push := geom.From(p.Push); push != (vec{}) {
		m.push(push)
	}
	if m.Level != nil && m.Level.FallOutHeight != nil {
		m.watchFallOut(*m.Level.FallOutHeight)
	}
	m.ahead = vec{}
	m.store()
}

// Face turns the body as Settings.Facing asks.
func (m *Motor) Face() {
	s, p, in := m.State, m.Proposal, m.Input
	if p.NoTurn || p.OwnFacing {
		return
	}
	target := in.Yaw
	switch m.Settings.Facing {
	case components.FollowView:
		s.Yaw = exact.WrapAngle(target)
		return
	case components.TurnToMovement:
		way := mgl64.Vec3{in.Stick[0], 0, in.Stick[1]}
		if m.Settings.Plane == components.SideScrolling {
			way[2] = 0
		}
		if way == (mgl64.Vec3{}) {
			return
		}
		target = exact.YawOf(way)
	}
	const stillSpeed = 0.1 // m/s
	idle := s.Grounded() && (p.Rooted || in.Stick == mgl64.Vec2{}) && geom.From(s.OwnVelocity()).Len2() <= stillSpeed*stillSpeed
	turn, most := exact.Turn(s.Yaw, target), float64(m.Settings.TurnRateWhile(idle)*m.Seconds)
	if turn > most || turn < -most {
		target = s.Yaw + geom.Clamp(turn, -most, most)
	}
	s.Yaw = exact.WrapAngle(target)
}
