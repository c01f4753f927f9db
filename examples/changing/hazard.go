package changing

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// BulletRadius is in metres.
const BulletRadius = 0.25

// Shoot fires a bullet that hits only whom it touches on their own screen. The hit
// is a scenery.Entered of HazardTag, on the server as on the victim.
func Shoot(app *ecs.App, from, velocity mgl64.Vec3) (ecs.Entity, error) {
	bullet, err := scenery.Mark(app, collision.Zone{Tag: HazardTag, Shape: components.SphereShape, Position: from, Size: mgl64.Vec3{2 * BulletRadius}})
	if err != nil {
		return bullet, err
	}
	if err := scenery.Steer(app, bullet, velocity, 0); err != nil {
		_ = systems.ServerOf(app).Despawn(bullet) // it has just been made
		return ecs.Entity{}, err
	}
	return bullet, nil
}

// Hazards lets characters be hit.
var Hazards = ecs.Func("changing.hazards", func(app *ecs.App) error {
	app.Include(scenery.Plugin{})
	scenery.Watch(app)
	return nil
})
