// Package zipline is a short movement mode. A character that jumps up to a cable rides it
// to its end, unless it jumps off, or is stunned or knocked off.
package zipline

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	reach        = 0.6 // m, from the top of the head to the cable
	acceleration = 6   // m/s²
	topSpeed     = 12  // m/s
	pull         = 3   // m/s, at which the hands close in on the cable
)

// State is a character's ride.
type State struct {
	// Riding lets every player draw the pose.
	Riding bool `net:"proxy"`
	// Done keeps a character that has let go from grabbing the cable again before it lands.
	Done bool
}

// Plugin is one cable, which is ridden from From to To.
type Plugin struct{ From, To mgl64.Vec3 }

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	state, way := systems.Predicted[State](app), exact.Normalize(p.To.Sub(p.From))

	// grip returns the way from the character's head to the cable, and whether the cable is there to hold.
	grip := func(m *systems.Move) (mgl64.Vec3, bool) {
		head := m.State.Position.Add(mgl64.Vec3{0, m.State.Capsule.Height, 0})
		along := exact.Dot(head.Sub(p.From), way)
		gap := exact.AddScaled(p.From, way, along).Sub(head)
		isFree := !m.Rooted && !m.AbilitiesBlocked() && m.Override.Seconds == 0 && m.State.ThrownLeft == 0
		return gap, isFree && along >= 0 && along < exact.Distance(p.From, p.To) && exact.Len(gap) <= reach
	}

	mode := systems.Mode(app, "zipline", func(m *systems.Move) {
		gap, holds := grip(m)
		if !holds || m.Input.Jump {
			m.State.Mode, m.NoJump = components.Falling, true
			return
		}
		speed := max(0, exact.Dot(m.State.Velocity, way))
		gain := min(exact.Mul(acceleration, m.Seconds), topSpeed-speed)
		closing := exact.Scale(exact.Normalize(gap), min(pull, exact.Len(gap)/m.Seconds))
		// It moves at the move's average speed, and so covers the same distance at any frame rate.
		wanted := exact.AddScaled(closing, way, speed+exact.Mul(gain, 0.5))
		m.Slide(wanted)
		// Whatever is in the way has taken its share of the velocity.
		m.State.Velocity = exact.Scale(way, exact.Dot(m.State.Velocity, way)+exact.Mul(gain, 0.5))
	})

	return systems.OnMove(app, systems.Finish, "zipline.grab", func(m *systems.Move) {
		s := state.Of(m)
		s.Done = (s.Done || s.Riding) && m.State.Mode == components.Falling
		if _, holds := grip(m); holds && !s.Done && m.State.Mode == components.Falling {
			m.State.Mode = mode.ID()
		}
		s.Riding = m.State.Mode == mode.ID()
	})
}
