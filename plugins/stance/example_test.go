package stance_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	server := &systems.Server{}
	app, _ := ecs.New(stance.Plugin{Crouch: stance.Posture{Height: 1}}, server)
	ecs.On(app, func(e ecs.Entity, changed stance.Changed) {
		fmt.Printf("%v to %v, %g m tall\n", changed.From, changed.To, ecs.Get[components.Movement](app, e).Capsule.Height)
	})

	sniper, _ := server.Spawn(mgl64.Vec3{}, 0)
	for _, wanted := range []stance.Stance{stance.Crouch, stance.Prone, stance.Stand} {
		ecs.Get[stance.Input](app, sniper).Stance = wanted
		_ = app.Update(100 * time.Millisecond)
	}
	fmt.Println("locked for", ecs.Get[stance.State](app, sniper).Lock)
	// Output:
	// stand to crouch, 1 m tall
	// crouch to prone, 0.8 m tall
	// locked for 900ms
}
