package bench

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/systems"
)

// chasing has a monster chase every tenth player, over a mesh that follows the walls.
var chasing = feature{
	name: "chasing",
	serve: func(app *ecs.App, _ *course) error {
		app.Include(navigate.Plugin{Kinds: []string{""}})
		var joined int
		var unchased []ecs.Entity
		ecs.On(app, func(player ecs.Entity, _ systems.Joined) {
			if joined++; joined%10 == 1 {
				unchased = append(unchased, player)
			}
		})
		return app.AddSystem(ecs.Logic, "bench.chasing", func(time.Duration) error {
			for _, player := range unchased {
				behind := ecs.Get[components.Movement](app, player).Position.Add(mgl64.Vec3{0, 1, 2})
				monster, err := systems.ServerOf(app).Spawn(behind, 0)
				if err != nil {
					return err
				}
				if err := navigate.Go(app, monster, navigate.Chase(player).Within(3)); err != nil {
					return err
				}
			}
			unchased = unchased[:0]
			return nil
		})
	},
	outcome: events[navigate.Arrived],
}
