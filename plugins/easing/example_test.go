package easing_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/easing"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

// A first-person camera sinks into a crouch.
func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, stance.Plugin{Crouch: stance.Posture{Height: 1}}, easing.Plugin{})
	if err != nil {
		log.Fatal(err)
	}
	hero, _ := server.Spawn(mgl64.Vec3{}, 0)
	for range 4 {
		_ = app.Update(100 * time.Millisecond)
		feet := ecs.Get[components.Shown](app, hero).Position[1]
		fmt.Printf("%.1f\n", feet+ecs.Get[easing.Drawn](app, hero).Height-0.1)
		ecs.Get[stance.Input](app, hero).Stance = stance.Crouch
	}
	// Output:
	// 1.7
	// 1.2
	// 1.0
	// 0.9
}
