package curses

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Bled is one tick of a Bleed. The server's game takes the damage off the victim's health.
type Bled struct {
	Source components.NetID
	Damage float64
}

// Bleed stacks five times. Each stack deals its Strength twice a second, and double at five stacks.
var Bleed = modifier.Kind{
	Name: "bleed", Tags: []string{"debuff"}, Limit: 5, Period: time.Second / 2, Levels: []modifier.Level{{}},
	Behave: func(app *ecs.App) modifier.Behaviour {
		bled := systems.Event[Bled](app).ForProxies()
		return modifier.Behaviour{Tick: func(m *systems.Move, on modifier.Active) {
			damage := on.Strength
			if on.Stacks == 5 {
				damage *= 2
			}
			bled.Emit(m, Bled{on.Source, damage})
		}}
	},
}
