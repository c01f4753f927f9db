package curses

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Reversed turns its victim's stick round. Abilities see the reversed stick, so nobody sprints backwards.
var Reversed = modifier.Kind{
	Name: "reversed", Tags: []string{"debuff"}, Levels: []modifier.Level{{}},
	Behave: func(*ecs.App) modifier.Behaviour {
		return modifier.Behaviour{Steer: func(m *systems.Move, _ modifier.Active) {
			m.Input.Stick, m.Input.Rise = m.Input.Stick.Mul(-1), -m.Input.Rise
		}}
	},
}
