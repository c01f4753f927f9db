package slide

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/traverse"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

func (r *slider) restrict(m *systems.Move) {
	if s := r.state.Of(m); s.Sliding || s.Crawling {
		m.SprintScale = 0
	}
}

func (r *slider) step(m *systems.Move) {
	p, s := r.config.Of(m), r.state.Of(m)
	s.Cooldown = max(0, s.Cooldown-m.Delta)
	held := r.isHeld(m, p)
	// Blocked input reads as released, which is not what the player did.
	s.spent = s.spent && (held || m.AbilitiesBlocked())
	switch {
	case !s.Sliding:
		if held && !s.spent && s.Cooldown == 0 && p.mayStart(m) {
			r.start(m, p, s)
		}
	case traverse.Restrained(m) || !m.State.Grounded() || r.watcher.Knocked(m, &s.memory):
		r.end(m, s, Interrupted)
	case !held:
		r.end(m, s, Released)
	case m.Input.Jump && !m.NoJump && m.Fits(m.Capsule):
		r.end(m, s, Jumped)
	}
	if s.Sliding && !p.propose(m) {
		r.end(m, s, Stopped)
	}
	s.low = s.low && !m.Fits(m.Capsule)
	if s.Crawling = s.low; s.Crawling {
		m.Gait.Speed = min(m.Gait.Speed, p.CrawlSpeed)
	}
	if s.Sliding || s.Crawling {
		m.Capsule, m.NoJump = p.capsule(m), true
	}
}

func (r *slider) isHeld(m *systems.Move, p *Plugin) bool {
	if r.input.Of(m).Slide {
		return true
	}
	if !p.OnCrouch {
		return false
	}
	posture := r.stance.Of(m)
	return posture != nil && posture.Stance == stance.Crouch
}

func (p *Plugin) mayStart(m *systems.Move) bool {
	return m.State.Grounded() && !m.Input.Jump && !traverse.Restrained(m) &&
		exact.Len(m.State.OwnVelocity()) >= p.MinSpeed && p.hasRoom(m) && (p.Allow == nil || p.Allow(m))
}

// hasRoom reports whether the way just ahead is free of walls. It looks above any step, and under any roof that a slide passes.
func (p *Plugin) hasRoom(m *systems.Move) bool {
	const (
		lookAhead = 0.15 // seconds
		headOn    = -0.7 // the cosine of 135°
	)
	velocity := m.State.OwnVelocity()
	way, low := exact.Normalize(velocity), p.capsule(m)
	from := m.State.Position.Add(traverse.Up(float64(0.5 * (low.Height + min(m.Settings.StepHeight, low.Height)))))
	hit, found := m.Level().Ray(from, exact.AddScaled(exact.Scale(way, low.Radius), velocity, lookAhead))
	return !found || traverse.Walkable(m, hit.Normal) || exact.Dot(hit.Normal, way) > headOn
}

// capsule returns the proposed capsule, lowered to a slide's height.
func (p *Plugin) capsule(m *systems.Move) components.Capsule {
	height := min(p.Height, m.Capsule.Height)
	return components.Capsule{Radius: min(m.Capsule.Radius, height/2), Height: height}
}

func (r *slider) start(m *systems.Move, p *Plugin, s *State) {
	*s = State{Sliding: true, spent: true}
	own := m.State.OwnVelocity()
	boost := min(*p.Boost, max(0, p.MaxSpeed-exact.Len(own)))
	m.State.Velocity = exact.AddScaled(m.State.Velocity, exact.Normalize(own), boost)
	r.started.Emit(m, Started{})
}

// propose has the motor brake the slide, so that walls, steps, decks and surfaces act on it as on any walker.
// It reports false if the slide runs out within this move.
func (p *Plugin) propose(m *systems.Move) bool {
	braking, pull := p.Braking/min(m.Scale.Speed, 1), slopePull(m)
	own := m.State.OwnVelocity()
	speed, way := exact.Len(own), exact.Normalize(own)
	traverse.Face(m, exact.YawOf(way))

	slowing := float64(braking*m.Scale.Braking*cmp.Or(m.State.Grip, 1)) - exact.Dot(pull, way)
	if spare := speed - p.StopSpeed; spare < float64(slowing*m.Seconds) {
		// An override ends the slide at its own instant, and leaves the rest of the move to the usual gait.
		if spare > 0 {
			seconds := spare / slowing
			m.Override = components.Override{
				Seconds:      seconds,
				Displacement: exact.Scale(way, float64(0.5*(speed+p.StopSpeed)*seconds)),
				Velocity:     exact.Scale(way, p.StopSpeed),
			}
		}
		return false
	}
	m.Gait.Speed, m.Gait.Braking, m.Scale.BrakingFriction = 0, braking, 0
	p.accelerate(m, pull)
	return true
}

// accelerate applies a slope's pull and the stick's steering for half of the move. Doing so
// before and after the motor gives the same path at any frame rate, to second order.
func (p *Plugin) accelerate(m *systems.Move, pull mgl64.Vec3) {
	half := float64(0.5 * m.Seconds)
	before := m.State.OwnVelocity()
	own := exact.AddScaled(before, pull, half)
	if limit := max(p.MaxSpeed, exact.Len(before)); exact.Len(own) > limit {
		own = exact.Scale(exact.Normalize(own), limit)
	}
	if stick := traverse.Stick(m); stick != (mgl64.Vec3{}) && m.Settings.Plane != components.SideScrolling {
		// A stick that points backwards does not steer.
		if turn := exact.Turn(exact.YawOf(own), exact.YawOf(stick)); max(turn, -turn) < 135 {
			most := float64(*p.Steering * exact.Len(stick) * half)
			own = exact.RotateY(own, min(max(turn, -most), most))
		}
	}
	m.State.Velocity = own.Add(m.State.Inherited)
}

// slopePull returns the horizontal acceleration that gravity gives a body which slides on the floor.
func slopePull(m *systems.Move) mgl64.Vec3 {
	if m.State.Floor[1] == 1 {
		return mgl64.Vec3{}
	}
	// State.Floor also leans on the edge of a stair, which is no slope.
	radius := m.State.Capsule.Radius
	ground, found := m.Level().Ray(m.State.Position.Add(traverse.Up(radius)), traverse.Up(-2*radius))
	if !found || !traverse.Walkable(m, ground.Normal) {
		return mgl64.Vec3{}
	}
	return exact.Scale(traverse.Flat(ground.Normal), float64(m.Settings.Gravity*m.Scale.Gravity*ground.Normal[1]))
}

// settle follows the motor.
func (r *slider) settle(m *systems.Move) {
	s := r.state.Of(m)
	if !s.Sliding {
		return
	}
	if !m.State.Grounded() {
		r.end(m, s, LeftGround)
		return
	}
	p := r.config.Of(m)
	p.accelerate(m, slopePull(m))
	if exact.Len(m.State.OwnVelocity()) < p.StopSpeed {
		r.end(m, s, Stopped)
		return
	}
	s.memory = r.watcher.Remember(m)
}

func (r *slider) end(m *systems.Move, s *State, reason Reason) {
	*s = State{Cooldown: *r.config.Of(m).Cooldown, low: true, spent: s.spent}
	r.ended.Emit(m, Ended{reason})
}
