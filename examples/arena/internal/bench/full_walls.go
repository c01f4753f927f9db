package bench

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// walls has the server build a wall ahead of each player once in 10 s, and remove that player's last wall.
var walls = feature{
	name:    "walls",
	plugins: list(scenery.Plugin{}),
	serve: func(app *ecs.App, _ *course) error {
		built := map[ecs.Entity]ecs.Entity{}
		return forEachPlayer(app, "walls", 10*time.Second, func(t turn) (err error) {
			if last, ok := built[t.character]; ok {
				err = systems.ServerOf(app).Despawn(last)
			}
			state := ecs.Get[components.Movement](app, t.character)
			centre := exact.AddScaled(state.Position.Add(mgl64.Vec3{0, 1, 0}), exact.Forward(state.ViewYaw), 3)
			wall, failure := scenery.Build(app, scenery.Body{Size: mgl64.Vec3{3, 2.5, 0.3}, Position: centre, Yaw: state.ViewYaw})
			built[t.character] = wall
			ecs.Emit(app, t.character, wallBuilt{})
			return errors.Join(err, failure)
		})
	},
	outcome: events[wallBuilt],
}

type wallBuilt struct{}
