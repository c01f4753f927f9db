package curses

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Fear makes its victim run from the source, or straight on once the source is gone.
var Fear = modifier.Kind{
	Name: "fear", Tags: []string{"control", "debuff"}, Priority: 2, Levels: []modifier.Level{{NoAbilities: true}},
	Behave: func(app *ecs.App) modifier.Behaviour {
		sense := systems.Sense(app, 0)
		return modifier.Behaviour{Steer: func(m *systems.Move, on modifier.Active) {
			var away mgl64.Vec3
			if source, found := sense.Find(m, on.Source); found {
				away = m.State.Position.Sub(source.Position)
			}
			m.Steer(away)
		}}
	},
}
