// Package glider is an ability that takes over a fall. It proposes an override, so the
// motor still lands the character, slides it along walls and lets it swim.
package glider

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	speed = 8   // m/s, the way that the player looks
	sink  = 1.5 // m/s
	drag  = 3   // the rate, per second, at which the velocity settles on those speeds
)

// Input is what the player asks for.
type Input struct{ Glide bool }

// State is the wing, which every player can draw while it is Open.
type State struct {
	Open bool `net:"proxy"`
}

// Plugin gives every character a glider.
type Plugin struct{}

// Build implements ecs.Plugin.
func (Plugin) Build(app *ecs.App) error {
	input, state := systems.Input[Input](app), systems.Predicted[State](app)

	// The step follows "modifier", which applies slows. A stun makes the input read as zero.
	return systems.OnMove(app, systems.Adjust, "glider", func(m *systems.Move) {
		s, velocity := state.Of(m), m.State.OwnVelocity()
		s.Open = input.Of(m).Glide && m.State.Mode == components.Falling && !m.Rooted && (s.Open || velocity[1] <= 0)
		if !s.Open {
			return
		}
		steady := exact.AddScaled(mgl64.Vec3{0, -sink, 0}, exact.Forward(m.Input.Yaw), speed*m.Scale.Speed)
		// The difference from the steady glide decays. In closed form, the frame rate changes nothing.
		excess, kept := velocity.Sub(steady), exact.Exp(-drag*m.Seconds)
		m.Override = components.Override{
			Seconds:      m.Seconds,
			Displacement: exact.AddScaled(exact.Scale(steady, m.Seconds), excess, (1-kept)/drag),
			Velocity:     exact.AddScaled(steady, excess, kept),
			Vertical:     true,
		}
	}, ecs.After("modifier").IfPresent())
}
