package curses

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// Rope is the payload of a Leash: its length in metres. A Leash without one drags its victim all the way.
type Rope float64

// Leash keeps its victim within a Rope of each source, and reels it in at up to 30 m/s.
var Leash = modifier.Kind{
	Name: "leash", Tags: []string{"control", "debuff"}, Priority: 1, Levels: []modifier.Level{{}},
	Behave: func(app *ecs.App) modifier.Behaviour {
		sense := systems.Sense(app, 0)
		return modifier.Behaviour{Finish: func(m *systems.Move, on modifier.Active) {
			for leash := range on.All() {
				rope, _ := modifier.Unpack[Rope](leash.Payload)
				source, found := sense.Find(m, leash.Source)
				if way := source.Position.Sub(m.State.Position); found && exact.Len(way) > float64(rope) {
					m.Shift(exact.Scale(exact.Normalize(way), min(exact.Len(way)-float64(rope), 30*m.Seconds)))
					m.State.Velocity[1] = max(m.State.Velocity[1], -5) // hanging gathers no speed
				}
			}
		}}
	},
}
