package motor

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// A plugin's mode has no landing to end a throw, so a throw lasts as long as it
// would over level ground, within these bounds in seconds.
const (
	shortestThrow = 0.4
	longestThrow  = 5
)

// Held reports whether the character may not move itself.
func (m *Motor) Held() bool { return m.Proposal.Rooted || m.Proposal.Scale.Speed == 0 }

// Slide moves the character at a velocity in the world, along whatever it
// hits, and leaves what remains of that velocity in State. It is how a
// plugin's mode moves. It drops the horizontal part for a character that is Held,
// and leaves to Step the time that an override or a throw takes.
func (m *Motor) Slide(velocity mgl64.Vec3, seconds float64) {
	m.load()
	s, v := m.State, m.confine(geom.From(velocity))
	if !v.Within(maxSpeed) || !v.Scale(seconds).Within(maxSpeed) {
		return
	}
	if m.Held() {
		v = vec{Y: v.Y}
	}
	m.world.passesFloors = m.Proposal.PassOneWay
	mode := s.Mode
	if mode == components.Walking {
		mode = components.Falling
	}
	if !m.clings() {
		m.leaveGround(mode)
	}
	if taken := geom.Max(m.Proposal.Override.Seconds, s.ThrownLeft); taken > 0 {
		m.slide(v.Scale(geom.Max(0, seconds-taken)))
	} else {
		m.vel = m.clip(v, m.slide(v.Scale(seconds)))
	}
	m.store()
}

func (m *Motor) throwSeconds() float64 {
	if !(m.vel.Y > 0 && m.Settings.Gravity > 0) {
		return shortestThrow
	}
	return geom.Clamp(2*m.vel.Y/m.Settings.Gravity, shortestThrow, longestThrow)
}

// flyThrown spends what this move has of a throw in a plugin's mode.
func (m *Motor) flyThrown() {
	s := m.State
	if !(s.ThrownLeft > 0) {
		return
	}
	seconds := geom.Min(s.ThrownLeft, m.Seconds)
	s.ThrownLeft -= seconds
	m.obeyRoot()
	gravity := m.gravity()
	pieces := math.Ceil(seconds / maxPiece)
	for range int(pieces) {
		piece := seconds / pieces
		d := m.vel.Scale(piece)
		m.vel.Y, d.Y = gravitate(m.vel.Y, gravity, m.Settings.TerminalSpeed, piece)
		if d.Within(maxSpeed) {
			mayLift := m.slide(d)
			m.vel = m.clip(m.vel, mayLift)
		}
	}
}
