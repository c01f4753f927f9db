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

// CrateSpeed is what each pusher adds, in m/s.
const CrateSpeed = 1.5

// push is what a character leans on, and which way. It lasts a moment, since a crate draws away in steps.
type push struct {
	body components.NetID
	way  mgl64.Vec3
	left time.Duration
}

// Crates lets characters push the bodies of CrateTag.
var Crates = ecs.Func("changing.crates", func(app *ecs.App) error {
	app.Include(scenery.Plugin{})
	state, sense := systems.Predicted[push](app), systems.Sense(app, 0)
	err := systems.OnMove(app, systems.Finish, "changing.push", func(m *systems.Move) {
		p, stick := state.Of(m), mgl64.Vec3{m.Input.Stick[0], 0, m.Input.Stick[1]}
		if p.left -= m.Delta; p.left <= 0 || exact.Dot(stick, p.way) <= 0 {
			*p = push{}
		}
		for _, c := range sense.Contacts(m) {
			if c.Body != nil && !c.Floor && exact.Dot(stick, c.Normal) < -0.5 {
				*p = push{c.Body.ID, exact.Normalize(mgl64.Vec3{-c.Normal[0], 0, -c.Normal[2]}), 400 * time.Millisecond}
			}
		}
	})
	if err != nil || systems.ServerOf(app) == nil {
		return err
	}
	return app.AddSystem(ecs.Logic, "changing.crates", func(time.Duration) (err error) {
		ecs.Each(app, func(crate ecs.Entity, c *components.Scenery) {
			if c.Form.Tag == CrateTag {
				err = errors.Join(err, slide(app, crate, c.Form.Size))
			}
		})
		return err
	})
})

// slide moves a crate as it is pushed, unless something is in the way.
func slide(app *ecs.App, crate ecs.Entity, size mgl64.Vec3) error {
	var velocity mgl64.Vec3
	ecs.Each(app, func(_ ecs.Entity, p *push) {
		if p.body == systems.IDOf(app, crate) {
			velocity = exact.AddScaled(velocity, p.way, CrateSpeed)
		}
	})
	pose, _ := scenery.PoseOf(app, crate)
	front := exact.AddScaled(pose.Position, exact.Normalize(velocity), exact.Mul(0.5, max(size[0], size[2]))+0.001)
	if hit, met := systems.ServerOf(app).Level().Ray(front, exact.Scale(velocity, 0.05)); met && (hit.Body == nil || hit.Body.ID != systems.IDOf(app, crate)) {
		velocity = mgl64.Vec3{}
	}
	return scenery.Steer(app, crate, velocity, 0)
}
