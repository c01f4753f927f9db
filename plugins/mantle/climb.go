package mantle

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/traverse"
	"github.com/surefoot-go/surefoot/systems"
)

// start turns a jump at a ledge into a climb. It also notices a climb that a teleport or another mode has ended.
func (c *climber) start(m *systems.Move) {
	// lookAhead is the time for which a runner's reach is longer, in seconds.
	const lookAhead = 0.1
	s := c.state.Of(m)
	s.regrab = max(0, s.regrab-m.Delta)
	if s.Style != None && m.State.Mode != c.mode.ID() {
		c.end(m, s, false)
	}
	if m.Input.Jump && m.State.Grounded() {
		c.grab(m, s, float64(lookAhead*exact.Len(m.State.OwnVelocity())))
	}
}

// catch grabs a ledge from the air or the water. It follows the motor, because only then
// have the character and a moving ledge both reached the end of the move.
func (c *climber) catch(m *systems.Move) {
	if m.State.Mode == components.Falling || m.State.Mode == components.Swimming {
		c.grab(m, c.state.Of(m), 0)
	}
}

func (c *climber) grab(m *systems.Move, s *State, further float64) {
	if s.regrab > 0 || m.NoJump || traverse.Restrained(m) || m.Settings.Plane == components.TopDown {
		return
	}
	p := c.config.Of(m)
	l, found := p.findLedge(m, p.Reach+further)
	if !found {
		return
	}
	planned, fits := p.planVault(m, &l)
	if !fits {
		planned, fits = p.planMantle(m, &l)
	}
	if !fits {
		return
	}
	*s = planned
	m.State.Mode = c.mode.ID()
	traverse.Hold(m, &l.top)
	m.State.Velocity = s.velocity()
	s.memory = c.watcher.Remember(m)
	c.started.Emit(m, s.start())
}

// climb is the mode's step.
func (c *climber) climb(m *systems.Move) {
	s := c.state.Of(m)
	if s.Style == None {
		m.State.Mode = components.Falling
		return
	}
	if c.watcher.Knocked(m, &s.memory) {
		traverse.Drop(m, &s.memory)
		c.end(m, s, false)
		return
	}
	s.Yaw = exact.WrapAngle(s.Yaw + s.memory.DeckTurn(m))
	top, found := s.findTop(m)
	if !found || traverse.Restrained(m) || s.lost > m.State.Capsule.Radius/4 {
		m.State.Velocity = mgl64.Vec3{} // its speed was its own effort, and must not throw it onto the ledge
		traverse.Drop(m, &s.memory)
		c.end(m, s, false)
		return
	}
	m.Capsule = m.State.Capsule // the capsule for which there is room
	traverse.Hold(m, &top)
	traverse.Face(m, s.Yaw)
	left := float64((1 - s.Progress) * s.Seconds)
	if left > m.Seconds {
		s.advance(m, s.Progress+m.Seconds/s.Seconds)
		s.memory = c.watcher.Remember(m)
		return
	}
	s.advance(m, 1)
	m.State.Velocity[1] = 0
	_, stands := m.Floor(s.path.stride())
	if s.Style == Mantle && stands {
		traverse.HandOver(m, components.Walking, left)
	} else {
		traverse.HandOver(m, components.Falling, left)
	}
	c.end(m, s, s.Style == Vault || stands)
}

// findTop looks for the ledge where the path expects it.
func (s *State) findTop(m *systems.Move) (collision.Hit, bool) {
	radius := m.State.Capsule.Radius / 2
	top := m.State.Position.Add(s.path.inWorld(s.path.top.minus(s.pointAt(s.Progress)), s.Yaw))
	return m.Level().Sweep(collision.Capsule{Position: top.Add(traverse.Up(radius)), Radius: radius}, traverse.Up(-2*radius))
}

// advance sweeps the character along its path, up to a share of the time.
func (s *State) advance(m *systems.Move, progress float64) {
	from, to := s.path.distanceAt(s.Progress), s.path.distanceAt(progress)
	pieces := math.Ceil((to - from) / s.path.stride())
	here := s.path.at(from)
	for piece := 1.0; piece <= pieces; piece++ {
		next := s.path.at(exact.Mix(from, to, piece/pieces))
		way := s.path.inWorld(next.minus(here), s.Yaw)
		s.lost += exact.Distance(way, m.Shift(way))
		here = next
	}
	s.Progress = progress
	s.Ahead, s.Above = s.path.centre.ahead-here.ahead, s.Height-here.above
	m.State.Velocity = s.velocity()
}

func (s *State) pointAt(progress float64) point { return s.path.at(s.path.distanceAt(progress)) }

// velocity returns the character's velocity along the path, relative to the ledge.
func (s *State) velocity() mgl64.Vec3 {
	const instant = 1e-4 // of the whole time
	to := max(s.Progress, instant)
	return exact.Scale(s.path.inWorld(s.pointAt(to).minus(s.pointAt(to-instant)), s.Yaw), 1/float64(instant*s.Seconds))
}

func (c *climber) end(m *systems.Move, s *State, completed bool) {
	c.ended.Emit(m, Ended{s.Style, completed})
	s.Style = None
	if !completed {
		s.regrab = *c.config.Of(m).Regrab
	}
}
