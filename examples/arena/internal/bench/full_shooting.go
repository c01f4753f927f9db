package bench

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/systems"
)

type trigger struct {
	Pull bool `net:"press"`
}

type fired struct{ Shot lagcomp.Shot }

// shooting has each player fire twice a second, and the server trace each shot with lag compensation.
var shooting = feature{
	name: "shooting",
	plugins: list(ecs.Func("bench.rifle", func(app *ecs.App) error {
		input, aim, event := systems.Input[trigger](app), lagcomp.Use(app), systems.Event[fired](app)
		return systems.OnMove(app, systems.Abilities, "bench.rifle", func(m *systems.Move) {
			if input.Of(m).Pull {
				event.Emit(m, fired{aim.Shot(m, m.State.Capsule.Height/2)})
			}
		})
	})),
	play: func(t turn) {
		if t.every(time.Second / 2) {
			ecs.Get[trigger](t.app, t.character).Pull = true
		}
	},
	outcome: func(app *ecs.App, hits *uint64) error {
		ecs.On(app, func(_ ecs.Entity, f fired) {
			if _, ok := lagcomp.Trace(app, f.Shot, lagcomp.Ray{Length: 50, Radius: 0.1}); ok {
				*hits++
			}
		})
		return nil
	},
}
