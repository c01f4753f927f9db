package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// maxPiece is the longest time moved in one straight line. A fall's chord then
// strays 1.4 mm from its arc, and a move at 30 fps is still one piece.
const maxPiece = 0.034

// intent is what drives the current stretch of a move.
type intent struct {
	// stick is the wish in three dimensions. Walking and falling ignore its Y.
	stick       vec
	keepToLedge bool
	// forced replaces the character's own velocity, in height too if vertical.
	forced, vertical bool
	// inWorld says that velocity is not relative to the deck that was left.
	inWorld  bool
	velocity vec
}

func (m *Motor) readIntent() {
	m.intent = intent{keepToLedge: m.Proposal.KeepToLedge}
	if stick := (vec{X: m.Input.Stick[0], Y: m.Input.Rise, Z: m.Input.Stick[1]}); !m.Proposal.Rooted && stick.Within(2) {
		m.intent.stick = m.confine(stick)
	}
}

// adoptChanges makes the state consistent after a game or an ability has
// written its mode or velocity.
func (m *Motor) adoptChanges() {
	s := m.State
	m.vel = m.confine(m.vel)
	if stands := s.Mode == components.Walking && s.Floor[1] != 0; !stands && s.Mode != components.Falling || !m.inherited().Within(maxSpeed) {
		m.inherit(vec{})
	}
	if s.Mode < components.FirstCustomMode {
		s.ThrownLeft = 0
	}
	switch {
	case s.Mode == components.Walking && m.vel.Y > 0:
		m.leaveGround(components.Falling)
	case s.Mode == components.Walking:
		m.vel.Y = 0
	case s.Floor[1] != 0 || s.Deck != 0 && s.Mode != components.Swimming && !m.clings():
		m.leaveGround(s.Mode)
	}
}

// obeyRoot stops a rooted character's own horizontal motion.
func (m *Motor) obeyRoot() {
	if m.Proposal.Rooted {
		m.vel.X = m.State.Inherited[0]
		m.vel.Z = m.State.Inherited[2]
	}
}

// gravity returns the downward acceleration in this move. A negative one lifts.
func (m *Motor) gravity() float64 {
	return float64(m.Settings.Gravity * m.Proposal.Scale.Gravity * m.axes.Y)
}

// run spends time in whichever built-in modes the character passes through.
func (m *Motor) run(seconds float64) {
	// Each change of mode ends a piece early; the bound stops a tie from looping.
	const maxChanges = 8
	pieces := math.Ceil(geom.Min(seconds/maxPiece, 64))
	for i := 0.0; i < pieces; i++ {
		left := seconds / pieces
		for range maxChanges {
			if left = m.runThroughWater(left); !(left > 0) {
				break
			}
		}
	}
}

// runPiece moves in the current mode, and returns the time that it left unused.
func (m *Motor) runPiece(seconds float64) (left float64) {
	s := m.State
	if s.Mode == components.Falling && m.topDown() {
		s.Mode = components.Walking
	}
	if s.Mode == components.Walking && m.gravity() < 0 && !m.intent.vertical {
		m.leaveGround(components.Falling)
	}
	switch s.Mode {
	case components.Walking:
		left = m.walk(seconds)
		if s.Mode == components.Falling {
			s.CoyoteLeft = m.Settings.CoyoteTime
		}
	case components.Falling:
		left = m.fall(seconds)
		s.CoyoteLeft = geom.Max(0, s.CoyoteLeft-(seconds-left))
	default:
		m.drift(seconds)
	}
	if s.Latches&latchSkidding != 0 && s.Mode != components.Falling {
		m.watchSkid()
	}
	if s.JumpBufferLeft > 0 {
		s.JumpBufferLeft = geom.Max(0, s.JumpBufferLeft-(seconds-left))
		if s.JumpBufferLeft > 0 && s.Mode == components.Walking && !m.intent.forced {
			m.tryJump()
		}
	}
	return left
}

// override makes the forced part of a move, and returns how long that took.
func (m *Motor) override(o *components.Override) float64 {
	seconds := geom.Min(o.Seconds, m.Seconds)
	forced, after := m.confine(geom.From(o.Displacement).Scale(1/o.Seconds)), m.confine(geom.From(o.Velocity))
	if !forced.Within(maxSpeed) || !after.Within(maxSpeed) {
		return 0
	}
	if m.Input.Jump {
		m.State.JumpBufferLeft = m.Settings.JumpBuffer
	}
	if !o.Vertical {
		forced.Y = 0
	} else if forced.Y > 0 && m.State.Mode == components.Walking {
		ahead := m.ahead
		m.leaveGround(components.Falling)
		if o.InWorld {
			m.ahead = ahead // the path begins where the deck has carried the character
		}
	}
	m.State.ThrownLeft = 0
	m.intent.forced = true
	m.intent.vertical = o.Vertical
	m.intent.velocity = forced
	m.intent.inWorld = o.InWorld
	m.run(seconds)
	m.intent.forced = false
	m.intent.vertical = false
	m.intent.inWorld = false
	after = after.Add(m.inherited())
	if !o.Vertical {
		after.Y = m.vel.Y
	}
	m.vel = after
	m.adoptChanges()
	return seconds
}

// push moves the character by d on top of its own motion.
func (m *Motor) push(d vec) {
	if d = m.confine(d); !d.Within(maxSpeed) {
		return
	}
	if d.Y > 0 && m.State.Mode == components.Walking {
		m.leaveGround(components.Falling)
	}
	m.shift(d, m.intent.keepToLedge)
}

// shift moves the character by d, as a walker if it is one, and keeps its velocity.
func (m *Motor) shift(d vec, keepToLedge bool) {
	if m.State.Mode == components.Walking {
		d = d.Flat().Scale(m.walkBy(d.Flat(), strideRules{keepToLedge: keepToLedge}))
	}
	if d != (vec{}) {
		m.slide(d)
	}
}
