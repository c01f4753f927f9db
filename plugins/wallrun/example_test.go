package wallrun_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	ground := collision.Box(mgl64.Vec3{-20, -1, -20}, mgl64.Vec3{20, 0, 20})
	wall := collision.Box(mgl64.Vec3{-1, 0, -20}, mgl64.Vec3{-0.5, 5, 20})
	mesh, _ := collision.NewMesh(append(ground, wall...))

	server := &systems.Server{}
	app, err := ecs.New(server, systems.Movement{Level: &collision.Level{Solid: mesh}}, wallrun.Plugin{})
	if err != nil {
		panic(err)
	}
	hero, _ := server.Spawn(mgl64.Vec3{}, 0)
	for tick := range 100 {
		*ecs.Get[components.Input](app, hero) = components.Input{Stick: mgl64.Vec2{0, -1}, Jump: tick == 50}
		_ = app.Update(20 * time.Millisecond)
	}
	onLeft := ecs.Get[wallrun.State](app, hero).Side == wallrun.Left
	fmt.Printf("a second after the jump: %.1f m up, wall on the left: %v\n", ecs.Get[components.Movement](app, hero).Position.Y(), onLeft)
	// Output: a second after the jump: 0.7 m up, wall on the left: true
}
