package dash

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	speed    = 16 // m/s
	duration = 250 * time.Millisecond
)

// Ability says when a character can dash. A dash ends any cast.
var Ability = ability.Ability{Name: "dash", Cooldown: time.Second, WhileBusy: ability.Interrupts}

// Input is what the player asks for.
type Input struct {
	Dash bool `net:"press"`
}

// Dashed is the start of a dash.
type Dashed struct{}

// Tag names the dash among forced moves.
var Tag = forced.Named("dash")

// Plugin gives every character a dash.
type Plugin struct{}

// Build implements ecs.Plugin.
func (Plugin) Build(app *ecs.App) error {
	input, dashed, mover := systems.Input[Input](app), systems.Event[Dashed](app).ForProxies(), forced.Use(app)
	Ability.Define(app, ability.Hooks{
		Pressed: func(m *systems.Move) bool { return input.Of(m).Dash },
		Can:     func(m *systems.Move) bool { return !m.Rooted },
		Fire: func(m *systems.Move) {
			leg := forced.Constant(exact.Scale(exact.Forward(m.State.Yaw), speed), duration)
			m.Fail(mover.Start(m, forced.Options{Tag: Tag, End: forced.Resume}, leg))
			dashed.Emit(m, Dashed{})
		},
	})

	openOldSaves(app)
	return nil
}
