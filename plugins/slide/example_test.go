package slide_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, sprint.Plugin{}, slide.Plugin{})
	if err != nil {
		panic(err)
	}
	hero, _ := server.Spawn(mgl64.Vec3{}, 0)
	ecs.Get[components.Input](app, hero).Stick = mgl64.Vec2{0, -1}
	ecs.Get[sprint.Input](app, hero).Level = 1
	for range 2 {
		for range 50 {
			_ = app.Update(20 * time.Millisecond)
		}
		state := ecs.Get[components.Movement](app, hero)
		fmt.Printf("%.1f m/s, %.2f m tall\n", state.Velocity.Len(), state.Capsule.Height)
		ecs.Get[slide.Input](app, hero).Slide = true
	}
	// Output:
	// 8.6 m/s, 1.76 m tall
	// 3.6 m/s, 0.90 m tall
}
