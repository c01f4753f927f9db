package dash

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	speed    = 16 // m/s
	duration = 250 * time.Millisecond
	cooldown = time.Second
)

// Input is what the player asks for.
type Input struct {
	Dash bool `net:"press"`
}

// State is what a character remembers between moves.
type State struct{ Cooldown time.Duration }

// Dashed is the start of a dash.
type Dashed struct{}

// Tag names the dash among forced moves.
var Tag = forced.Named("dash")

// Plugin gives every character a dash.
type Plugin struct{}

// Build implements ecs.Plugin.
func (Plugin) Build(app *ecs.App) error {
	input, state := systems.Input[Input](app), systems.Predicted[State](app)
	dashed, mover := systems.Event[Dashed](app).ForProxies(), forced.Use(app)

	return systems.OnMove(app, systems.Abilities, "dash", func(m *systems.Move) {
		s := state.Of(m)
		if input.Of(m).Dash && s.Cooldown <= 0 {
			leg := forced.Constant(exact.Scale(exact.Forward(m.State.Yaw), speed), duration)
			if mover.Start(m, forced.Options{Tag: Tag, End: forced.Resume}, leg) == nil {
				s.Cooldown = cooldown
				dashed.Emit(m, Dashed{})
			}
		}
		s.Cooldown = max(0, s.Cooldown-m.Delta)
	})
}
