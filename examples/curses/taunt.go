package curses

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Taunt makes its victim face the source and run to within 2 m of it. The victim keeps its abilities.
var Taunt = modifier.Kind{
	Name: "taunt", Tags: []string{"control", "debuff"}, Priority: 1, Levels: []modifier.Level{{}},
	Behave: func(app *ecs.App) modifier.Behaviour {
		sense := systems.Sense(app, 0)
		return modifier.Behaviour{Steer: func(m *systems.Move, on modifier.Active) {
			if source, found := sense.Find(m, on.Source); found {
				m.Steer(source.Position.Sub(m.State.Position))
				if exact.Distance(source.Position, m.State.Position) < 2 {
					m.Input.Stick = mgl64.Vec2{}
				}
			}
		}}
	},
}
