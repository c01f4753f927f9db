package wallrun

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/traverse"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// firm is the least push of the stick along a wall that keeps a run going.
	firm = 0.3
	// longestPiece is the time between two looks at the wall, in seconds. At any frame rate,
	// the wall's end is found within it.
	longestPiece = 0.01
	// keptGap is between a runner and the wall, and closingSpeed the least speed at which it gets there.
	keptGap, closingSpeed = 0.02, 1.5
	// grip is how fast a wall brakes a fall, in m/s².
	grip = 30
	// sameWall is the cosine of the sharpest bend that a runner follows, a little over 30°.
	sameWall = 0.86
)

func gravityOf(m *systems.Move) float64 { return float64(m.Settings.Gravity * m.Scale.Gravity) }

// isHindered reports whether the character cannot run on a wall. Without gravity it would rise for ever.
func isHindered(m *systems.Move) bool { return traverse.Restrained(m) || !(gravityOf(m) > 0) }

// wantsToRun reports whether the stick points along a wall, more than away from it.
func wantsToRun(m *systems.Move, along, out mgl64.Vec3) bool {
	stick := traverse.Stick(m)
	return exact.Dot(stick, along) >= max(firm, exact.Dot(stick, out))
}

// rest runs the cooldown. It also notices a run that a teleport or another mode has ended.
func (r *runner) rest(m *systems.Move) {
	s := r.state.Of(m)
	s.cooldown = max(0, s.cooldown-m.Delta)
	if s.Side != None && m.State.Mode != r.mode.ID() {
		r.end(m, s, Interrupted)
	}
	if s.tired && m.State.Mode != components.Falling {
		s.tired, s.lastWall = false, 0
	}
}

// run is the mode's step.
func (r *runner) run(m *systems.Move) {
	p, s := r.config.Of(m), r.state.Of(m)
	if s.Side == None {
		m.State.Mode = components.Falling
		return
	}
	s.Yaw = exact.WrapAngle(s.Yaw + s.memory.DeckTurn(m))
	along := exact.Forward(s.Yaw)
	out := exact.Scale(s.Side.towardsWall(along), -1)
	switch {
	case isHindered(m) || r.watcher.Knocked(m, &s.memory):
		traverse.Drop(m, &s.memory)
		r.end(m, s, Interrupted)
	case m.Input.Jump:
		jump := traverse.Up(max(m.Settings.JumpSpeed, m.State.Velocity[1]))
		m.State.Velocity = exact.AddScaled(exact.AddScaled(jump, along, s.speed), out, *p.JumpOff)
		m.NoJump = true // or the motor would spend an air jump on the same press
		traverse.Drop(m, &s.memory)
		r.jumped.Emit(m, systems.Jumped{})
		r.end(m, s, Jumped)
	case !wantsToRun(m, along, out):
		traverse.Drop(m, &s.memory)
		r.end(m, s, Released)
	default:
		r.follow(m, p, s)
	}
}

// follow spends the move on the wall, in short pieces, and gives the motor what is left if the run ends.
func (r *runner) follow(m *systems.Move, p *Plugin, s *State) {
	pieces := math.Ceil(m.Seconds / longestPiece)
	seconds := m.Seconds / pieces
	for piece := 0.0; piece < pieces; piece++ {
		along := exact.Forward(s.Yaw)
		distance := m.State.Capsule.Radius + float64(2*p.Reach) + float64(s.approach*s.flight)
		w, found := p.findWall(m, atHeight(m, hips), along, s.Side, distance)
		if !found || exact.Dot(w.along, along) < sameWall {
			m.State.CoyoteLeft = m.Settings.CoyoteTime
			traverse.HandOver(m, components.Falling, float64(piece*seconds))
			r.end(m, s, WallEnded)
			return
		}
		rise := m.State.Velocity[1]
		if piece == 0 {
			traverse.Hold(m, &w.Hit)
		}
		if reason, ended := p.stride(m, s, &w, rise, seconds); ended {
			traverse.HandOver(m, components.Falling, m.Seconds*((piece+1)/pieces))
			r.end(m, s, reason)
			return
		}
	}
	traverse.Face(m, s.Yaw)
	s.memory = r.watcher.Remember(m)
}

// stride moves a runner for one piece of time, and reports whether and why its run ends there.
func (p *Plugin) stride(m *systems.Move, s *State, w *wall, rise, seconds float64) (reason Reason, ended bool) {
	const touching = 0.02 // metres
	speed, endRise := s.speedAfter(m, seconds), p.riseAfter(m, s, rise, seconds)
	closing := min(float64(max(s.approach, closingSpeed)*seconds), max(0, w.gap-keptGap))
	ahead, up := float64(0.5*(s.speed+speed)*seconds), float64(0.5*(rise+endRise)*seconds)
	went := m.Shift(exact.AddScaled(exact.AddScaled(traverse.Up(up), w.along, ahead), w.out, -closing))

	if made := exact.Dot(went, w.along); made < float64(0.5*ahead) {
		speed = max(0, made/seconds)
	}
	if up > 0 && went[1] < float64(0.5*up) {
		endRise = min(endRise, 0)
	}
	s.Yaw, s.speed = exact.YawOf(w.along), speed
	m.State.Velocity = exact.AddScaled(exact.AddScaled(traverse.Up(endRise), w.along, speed), w.out, -closing/seconds)
	if up < 0 && went[1] > up+1e-9 {
		if _, onFloor := m.Floor(touching); onFloor {
			return Landed, true
		}
	}
	if speed < p.MinSpeed/2 {
		return Stopped, true
	}
	return TimedOut, s.Elapsed >= p.Duration.Seconds()
}

// speedAfter returns the speed along the wall after some time. It gains speed as it would in the air.
func (s *State) speedAfter(m *systems.Move, seconds float64) float64 {
	top := float64(s.topSpeed * m.Scale.Speed)
	if s.speed > top {
		return max(top, s.speed-float64(m.Gait.Braking*m.Scale.Braking*seconds))
	}
	return min(top, s.speed+float64(m.Gait.Acceleration*m.Scale.Acceleration*m.Settings.AirControl*m.Scale.AirControl*seconds))
}

// riseAfter returns the upward speed after some time, and runs the timers. Until the wall is in reach and the
// rise is over, a runner falls as it would with no wall. So it does not matter which frame started the run.
func (p *Plugin) riseAfter(m *systems.Move, s *State, rise, seconds float64) float64 {
	gravity := gravityOf(m)
	free := min(max(s.flight, rise/gravity), seconds)
	s.flight = max(0, s.flight-seconds)
	rise -= float64(gravity * free)
	held := seconds - free
	s.Elapsed += held
	if rise < -p.SinkSpeed {
		return min(-p.SinkSpeed, rise+float64(grip*held))
	}
	return max(-p.SinkSpeed, rise-float64(gravity**p.Gravity*held))
}

func (r *runner) end(m *systems.Move, s *State, reason Reason) {
	*s = State{
		lastWall: exact.YawOf(exact.Scale(s.Side.towardsWall(exact.Forward(s.Yaw)), -1)),
		cooldown: *r.config.Of(m).Cooldown,
		tired:    true,
	}
	r.ended.Emit(m, Ended{reason})
}
