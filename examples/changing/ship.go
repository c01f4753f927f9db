package changing

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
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

// helmsman is a rider's turn at the helm. It lasts until the ship has stopped, or another has steered it.
type helmsman struct{ ship components.NetID }

// Ships lets the characters aboard a body of ShipTag steer it. The ship answers in the helmsman's own frame.
var Ships = ecs.Func("changing.ships", func(app *ecs.App) error {
	input, state, editor := systems.Input[Helm](app), systems.Predicted[helmsman](app), scenery.Edit(app)
	err := systems.OnMove(app, systems.Abilities, "changing.helm", func(m *systems.Move) {
		helm, turn := *input.Of(m), state.Of(m)
		ship, _ := editor.Deck(m)
		for refused := range editor.Refusals(m) {
			if refused.ID == turn.ship {
				turn.ship = 0
			}
		}
		switch {
		case ship.Form.Tag == ShipTag && helm != Helm{}:
			turn.ship = ship.ID
		case ship.ID != turn.ship || ship.Velocity == mgl64.Vec3{} && ship.Spin == 0:
			turn.ship = 0
		}
		if turn.ship != 0 {
			velocity, spin := sail(ship.Pose, helm, m.Seconds)
			_ = editor.Steer(m, ship.ID, velocity, spin) // only a full list of changes can stop it
		}
	})
	if err != nil || systems.ServerOf(app) == nil {
		return err
	}
	return app.AddSystem(ecs.Logic, "changing.ships", func(dt time.Duration) error { return slowUnmanned(app, dt) })
})

// slowUnmanned brings each ship with no helmsman to a stop.
func slowUnmanned(app *ecs.App, dt time.Duration) (err error) {
	ecs.Each(app, func(ship ecs.Entity, c *components.Scenery) {
		if c.Form.Tag != ShipTag {
			return
		}
		manned := false
		ecs.Each(app, func(_ ecs.Entity, h *helmsman) { manned = manned || h.ship == systems.IDOf(app, ship) })
		if pose, _ := scenery.PoseOf(app, ship); !manned {
			velocity, spin := sail(pose, Helm{}, dt.Seconds())
			err = errors.Join(err, scenery.Steer(app, ship, velocity, spin))
		}
	})
	return err
}

// sail eases a ship towards what its helm asks for.
func sail(pose collision.Pose, helm Helm, seconds float64) (velocity mgl64.Vec3, spin float64) {
	const topSpeed, acceleration, topSpin, spinUp = 8, 3, 20, 30
	approach := func(from, to, rate float64) float64 {
		most := exact.Mul(rate, seconds)
		return from + mgl64.Clamp(to-from, -most, most)
	}
	ahead := exact.Forward(pose.Yaw)
	speed := approach(exact.Dot(pose.Velocity, ahead), exact.Mul(topSpeed, helm.Throttle), acceleration)
	return exact.Scale(ahead, speed), approach(pose.Spin, exact.Mul(topSpin, helm.Rudder), spinUp)
}
