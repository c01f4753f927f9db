package game

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

// The kinds of character, as systems.KindOf names them. A runner is the default kind.
const (
	Runner = ""
	Heavy  = "heavy"
)

// SwitchKind is a player's message that asks to become the other kind. The server
// grants one in each SwitchEvery.
type SwitchKind struct{}

// SwitchEvery is the least time between a player's switches.
const SwitchEvery = time.Second

// MaxStamina returns the most that a kind of character holds.
func MaxStamina(kind string) float64 {
	if kind == Heavy {
		return 200
	}
	return 100
}

// heavy has a runner's abilities. It is slower and wider, and sprints for longer.
func heavy(settings components.Settings) systems.Kind {
	settings.Gait = components.Gait{Speed: 4, Acceleration: 12, Braking: 16.8}
	settings.Capsule.Radius = 0.44
	settings.Mass = heavyMass
	sprinting := sprint.Plugin{Levels: []components.Gait{
		{Speed: 7, Acceleration: 18, Braking: 20.48},
		{Speed: 9, Acceleration: 18, Braking: 20.48},
	}}
	return systems.Kind{
		Name:     Heavy,
		Plugins:  abilities(sprinting, stamina.Plugin{Max: MaxStamina(Heavy)}),
		Settings: &settings,
	}
}

// A heavy shoulders runners aside.
const runnerMass, heavyMass = 80, 200

func buildSwitching(app *ecs.App) error { return systems.Message[SwitchKind](app, systems.Reliable) }
