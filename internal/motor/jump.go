package motor

import "github.com/surefoot-go/surefoot/components"

// considerJump acts on the jump button as the character's own motion begins.
func (m *Motor) considerJump() {
	s := m.State
	if m.Input.Jump {
		s.JumpBufferLeft = m.Settings.JumpBuffer
	}
	if m.Input.Jump || s.JumpBufferLeft > 0 {
		m.tryJump()
	}
	if s.Latches&latchRising != 0 {
		m.cutJump()
	}
}

func (m *Motor) tryJump() {
	s, set := m.State, m.Settings
	if m.Proposal.NoJump || m.Proposal.Rooted || m.topDown() {
		return
	}
	speed := set.JumpSpeed
	if s.Mode == components.Swimming {
		speed = set.WaterJumpSpeed
	}
	switch {
	case speed <= 0:
		return
	case s.Mode == components.Walking:
		m.leaveGround(components.Falling)
		speed += m.vel.Y
	case s.Mode == components.Swimming && m.atSurface():
		s.Mode = components.Falling
	case s.Mode == components.Falling && s.CoyoteLeft > 0:
	case s.Mode == components.Falling && s.AirJumpsUsed < set.AirJumps:
		s.AirJumpsUsed++
	default:
		return
	}
	// A jump never slows a character that is already rising faster.
	m.vel.Y = max(m.vel.Y, speed)
	s.CoyoteLeft, s.JumpBufferLeft, m.Outcome.Jumped = 0, 0, true
	if m.latch(latchRising, set.JumpCut > 0); set.JumpCut > 0 {
		m.cutJump()
	}
}

// cutJump shortens a jump whose button is let go during the rise.
func (m *Motor) cutJump() {
	rising := m.vel.Y > 0 && m.State.Mode == components.Falling
	if rising && !m.Input.JumpHeld {
		m.vel.Y = float64(m.vel.Y * (1 - m.Settings.JumpCut))
	}
	m.latch(latchRising, rising && m.Input.JumpHeld)
}
