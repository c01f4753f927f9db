package changing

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

// Helm is a player's input, for the ship that it stands on.
type Helm struct {
	Throttle float64 `net:"min=-1,max=1,step=0.05"`
	Rudder   float64 `net:"min=-1,max=1,step=0.05"`
}

// Ships lets those aboard a body of ShipTag steer it.
var Ships = ecs.Func("changing.ships", func(app *ecs.App) error {
	app.Include(scenery.Plugin{})
	systems.Input[Helm](app)
	if systems.ServerOf(app) == nil {
		return nil
	}
	return app.AddSystem(ecs.Logic, "changing.ships", func(dt time.Duration) (err error) {
		ecs.Each(app, func(ship ecs.Entity, c *components.Scenery) {
			if c.Form.Tag == ShipTag {
				err = errors.Join(err, sail(app, ship, helmOf(app, ship), dt))
			}
		})
		return err
	})
})

// helmOf returns the input of one rider who gives any.
func helmOf(app *ecs.App, ship ecs.Entity) (helm Helm) {
	ecs.Each(app, func(e ecs.Entity, input *Helm) {
		if deck, _ := scenery.DeckOf(app, e); deck == ship && *input != (Helm{}) {
			helm = *input
		}
	})
	return helm
}

// sail eases a ship towards what its helm asks for.
func sail(app *ecs.App, ship ecs.Entity, helm Helm, dt time.Duration) error {
	const topSpeed, acceleration, topSpin, spinUp = 8, 3, 20, 30
	approach := func(from, to, rate float64) float64 {
		most := exact.Mul(rate, dt.Seconds())
		return from + mgl64.Clamp(to-from, -most, most)
	}
	pose, _ := scenery.PoseOf(app, ship)
	ahead := exact.Forward(pose.Yaw)
	speed := approach(exact.Dot(pose.Velocity, ahead), exact.Mul(topSpeed, helm.Throttle), acceleration)
	return scenery.Steer(app, ship, exact.Scale(ahead, speed), approach(pose.Spin, exact.Mul(topSpin, helm.Rudder), spinUp))
}
