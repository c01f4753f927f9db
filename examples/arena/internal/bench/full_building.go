package bench

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

type tools struct {
	Build, Kick bool `net:"press"`
}

type lastBuilt struct{ ID components.NetID }

// building has each player build a wall once in 10 s, in place of its last, and kick at any ball in reach
// twice a second. There is a ball for every 20 players.
var building = feature{
	name: "building",
	plugins: list(scenery.Editing{Reach: 100}, ecs.Func("bench.tools", func(app *ecs.App) error {
		input, state, editor := systems.Input[tools](app), systems.Predicted[lastBuilt](app), scenery.Edit(app)
		// A refusal is part of the workload.
		return systems.OnMove(app, systems.Abilities, "bench.tools", func(m *systems.Move) {
			if last := state.Of(m); input.Of(m).Build {
				_ = editor.Remove(m, last.ID)
				centre := exact.AddScaled(m.State.Position.Add(mgl64.Vec3{0, 1, 0}), exact.Forward(m.Input.Yaw), 3)
				last.ID, _ = editor.Build(m, scenery.Body{Size: mgl64.Vec3{3, 2.5, 0.3}, Position: centre, Yaw: m.Input.Yaw})
			}
			if !input.Of(m).Kick {
				return
			}
			if ball, near := editor.Nearest(m, 2); near {
				_ = editor.Kick(m, ball.ID, exact.RotateY(mgl64.Vec3{0, 3, -8}, m.Input.Yaw), 0)
			}
		})
	})),
	serve: func(app *ecs.App, c *course) error {
		next := 0
		return app.AddSystem(ecs.Logic, "bench.balls", func(time.Duration) (err error) {
			for ; next < len(c.walkers) && err == nil; next += 20 {
				_, err = scenery.Toss(app, scenery.Loose{Radius: 0.3, Position: c.walkers[next].position.Add(mgl64.Vec3{0, 1, 0})})
			}
			return err
		})
	},
	play: func(t turn) {
		in := ecs.Get[tools](t.app, t.character)
		in.Build, in.Kick = in.Build || t.every(10*time.Second), in.Kick || t.every(time.Second/2)
	},
	outcome: events[scenery.Accepted],
}
