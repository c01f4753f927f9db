package sprint_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	// A sprint starts with a kick of 3 m/s.
	kick := func(m *systems.Move, _ uint8) {
		m.State.Velocity = exact.AddScaled(m.State.Velocity, exact.Forward(m.State.Yaw), 3)
	}
	server := &systems.Server{}
	app, _ := ecs.New(sprint.Plugin{OnStart: kick}, server)
	ecs.On(app, func(_ ecs.Entity, started sprint.Started) { fmt.Println("started at level", started.Level) })

	hero, _ := server.Spawn(mgl64.Vec3{}, 0)
	ecs.Get[components.Input](app, hero).Stick = mgl64.Vec2{0, -1}
	ecs.Get[sprint.Input](app, hero).Level = 2
	for range 50 {
		_ = app.Update(20 * time.Millisecond)
	}
	fmt.Printf("%.1f m/s\n", ecs.Get[components.Movement](app, hero).Velocity.Len())
	// Output:
	// started at level 2
	// 11.0 m/s
}
