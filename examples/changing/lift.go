package changing

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Lift is a platform that comes to the height in the Data of any zone of ButtonTag that a character enters.
type Lift struct {
	// Body is where it starts.
	Body scenery.Body
}

type called struct{ Height float32 }

// Build implements ecs.Plugin.
func (l Lift) Build(app *ecs.App) error {
	const travel = 2 * time.Second
	app.Include(scenery.Plugin{})
	zones, call := scenery.Watch(app), systems.Event[called](app)
	if systems.ServerOf(app) != nil {
		var lift ecs.Entity
		err := app.AddSystem(ecs.Logic, "changing.lift", func(time.Duration) (err error) {
			if lift.IsZero() {
				lift, err = scenery.Build(app, l.Body)
			}
			return err
		})
		if err != nil {
			return err
		}
		ecs.On(app, func(_ ecs.Entity, c called) {
			_ = scenery.Drive(app, lift, mgl64.Vec3{l.Body.Position[0], float64(c.Height), l.Body.Position[2]}, travel) // one out of reach is ignored
		})
	}
	return systems.OnMove(app, systems.Finish, "changing.buttons", func(m *systems.Move) {
		for zone := range zones.Entered(m) {
			if zone.Tag == ButtonTag {
				call.Emit(m, called{zone.Data[0]})
			}
		}
	}, ecs.After(scenery.WatchStep))
}
