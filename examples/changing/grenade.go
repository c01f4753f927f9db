package changing

import (
	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/mud"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Splash makes mud where a grenade has landed, until the server despawns it.
func Splash(app *ecs.App, at [3]float64) (ecs.Entity, error) {
	return scenery.Mark(app, collision.Zone{Tag: MudTag, Shape: components.CylinderShape, Position: at, Size: [3]float64{6, 0.5}})
}

// Mud slows whoever wades through it.
var Mud = ecs.Func("changing.mud", func(app *ecs.App) error {
	app.Include(scenery.Plugin{})
	slow := modifier.Use(app, mud.Kind)
	return systems.OnMove(app, systems.Finish, "changing.mud", func(m *systems.Move) {
		for zone := range scenery.Crossed(m) {
			if zone.Tag == MudTag {
				slow.Hold(m, 1)
			}
		}
	})
})
