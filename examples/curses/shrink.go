package curses

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Shrink divides its victim's size and eye height by 1 + Strength, in any stance. The victim grows back once it has room.
var Shrink = modifier.Kind{
	Name: "shrink", Tags: []string{"debuff"}, Levels: []modifier.Level{{Speed: new(0.8)}},
	Behave: func(*ecs.App) modifier.Behaviour {
		return modifier.Behaviour{Adjust: func(m *systems.Move, on modifier.Active) {
			m.Capsule.Radius /= 1 + on.Strength
			m.Capsule.Height /= 1 + on.Strength
		}}
	},
}
