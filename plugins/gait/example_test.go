package gait_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	server := &systems.Server{}
	app, _ := ecs.New(gait.Plugin{AimSpeed: new(0.5)}, server)
	scout, _ := server.Spawn(mgl64.Vec3{}, 0)

	ecs.Get[components.Input](app, scout).Stick = mgl64.Vec2{1, 0}
	ecs.Set(app, scout, gait.Input{Gait: gait.Strafe, Aim: true})
	_ = app.Update(time.Second / 4)
	_ = app.Update(time.Second / 4)

	fmt.Printf("%+v at %.1f m/s\n", *ecs.Get[gait.State](app, scout), ecs.Get[components.Movement](app, scout).Velocity[0])
	// Output: {Gait:strafe Aiming:true} at 2.0 m/s
}
