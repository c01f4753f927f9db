package grapple

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	reach    = 30  // m
	speed    = 20  // m/s
	eyeShare = 0.9 // of the character's height
)

// Input is what the player asks for.
type Input struct {
	Fire bool `net:"press"`
}

// State is the rope, which every player can draw while it is Attached.
type State struct {
	Anchor   mgl64.Vec3 `net:"proxy,discrete,step=0.01"`
	Attached bool       `net:"proxy"`
}

// Hooked is the hook striking the level.
type Hooked struct{ Anchor mgl64.Vec3 }

// Tag names the pull among forced moves.
var Tag = forced.Named("grapple")

// Plugin gives every character a grappling hook.
type Plugin struct{}

// Build implements ecs.Plugin.
func (Plugin) Build(app *ecs.App) error {
	input, state := systems.Input[Input](app), systems.Predicted[State](app)
	hooked, mover := systems.Event[Hooked](app).ForProxies(), forced.Use(app)

	return systems.OnMove(app, systems.Abilities, "grapple", func(m *systems.Move) {
		s := state.Of(m)
		// A root, a knockback or a teleport ends the pull, and the rope with it.
		if s.Attached = mover.Running(m, Tag); s.Attached || !input.Of(m).Fire {
			return
		}
		eye := exact.AddScaled(m.State.Position, mgl64.Vec3{0, m.State.Capsule.Height, 0}, eyeShare)
		hit, ok := m.Level().Ray(eye, exact.Scale(m.View(), reach))
		if !ok {
			return
		}
		duration := time.Duration(exact.Distance(m.State.Position, hit.Point) / speed * float64(time.Second))
		if mover.Start(m, forced.Options{Tag: Tag}, forced.MoveTo(hit.Point, duration)) == nil {
			*s = State{Anchor: hit.Point, Attached: true}
			hooked.Emit(m, Hooked{hit.Point})
		}
	})
}
