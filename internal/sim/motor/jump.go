package motor

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// footfall is how many seconds of braking a jump out of a skid costs. The air has
// no braking, so without it a character that hops would keep any speed for ever.
const footfall = 0.15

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
		m.endSkid()
		if set.SlopeJump > 0 {
			speed += float64(set.SlopeJump * m.slopeRise())
		}
		m.leaveGround(components.Falling)
	case s.Mode == components.Swimming && m.atSurface():
		m.endSkid()
		m.leaveGround(components.Falling)
	case s.Mode == components.Falling && s.CoyoteLeft > 0:
		m.endSkid()
	case s.Mode == components.Falling && s.AirJumpsUsed < set.AirJumps:
		s.AirJumpsUsed++
	default:
		return
	}
	// A jump never slows a character that is already rising faster.
	m.vel.Y = max(m.vel.Y, speed+s.Inherited[1])
	s.CoyoteLeft = 0
	s.JumpBufferLeft = 0
	m.Outcome.Jumped = true
	if m.latch(latchRising, set.JumpCut > 0); set.JumpCut > 0 {
		m.cutJump()
	}
}

// slopeRise returns how fast the face under a walker lifts it. The edge of a
// stair or ledge is no slope, however it leans on the round foot.
func (m *Motor) slopeRise() float64 {
	var hit geom.Contact
	_, found := m.drop(m.pos.Raised(m.radius), m.radius, stepAllowance, &hit)
	if !found || !m.walkable(hit.Normal) || !isOnFace(&hit) {
		return 0
	}
	return geom.Max(0, onFloor(m.vel, hit.Normal).Y)
}

// skid returns the character's own horizontal velocity and the speed that its
// stick asks for, and sets g to what brakes it.
func (m *Motor) skid(g *drive) (own vec, wanted float64) {
	m.driveOfMode(g)
	_, amount := split(m.intent.stick.Flat())
	return m.vel.Sub(m.inherited()).Flat(), float64(g.top * amount)
}

// watchSkid ends a skid that has run out.
func (m *Motor) watchSkid() {
	const rounding = 1e-6
	var g drive
	own, wanted := m.skid(&g)
	m.latch(latchSkidding, own.Len() > wanted+rounding)
}

// endSkid brakes a character that jumps before its skid has run out.
func (m *Motor) endSkid() {
	if m.State.Latches&latchSkidding == 0 {
		return
	}
	m.State.Latches &^= latchSkidding
	var g drive
	if own, wanted := m.skid(&g); own.Len() > wanted {
		braked, _ := g.brake(own, wanted, footfall)
		m.vel = m.vel.Add(braked.Sub(own))
	}
}

// cutJump shortens a jump whose button is let go during the rise.
func (m *Motor) cutJump() {
	deck := m.State.Inherited[1]
	rising := m.vel.Y > deck && m.State.Mode == components.Falling
	if rising && !m.Input.JumpHeld {
		m.vel.Y = deck + float64((m.vel.Y-deck)*(1-m.Settings.JumpCut))
	}
	m.latch(latchRising, rising && m.Input.JumpHeld)
}
