package mantle_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	ground := collision.Box(mgl64.Vec3{-20, -1, -20}, mgl64.Vec3{20, 0, 20})
	ledge := collision.Box(mgl64.Vec3{-2, 0, -20}, mgl64.Vec3{2, 1.5, -0.5})
	mesh, _ := collision.NewMesh(append(ground, ledge...))

	server := &systems.Server{}
	app, err := ecs.New(server, systems.Movement{Level: &collision.Level{Solid: mesh}}, mantle.Plugin{})
	if err != nil {
		panic(err)
	}
	ecs.On(app, func(_ ecs.Entity, e mantle.Started) { fmt.Printf("climbing %.1f m in %.1f s\n", e.Height, e.Seconds) })

	hero, _ := server.Spawn(mgl64.Vec3{}, 0)
	*ecs.Get[components.Input](app, hero) = components.Input{Stick: mgl64.Vec2{0, -1}, Jump: true}
	for range 50 {
		_ = app.Update(20 * time.Millisecond)
	}
	fmt.Printf("standing at %.1f m\n", ecs.Get[components.Movement](app, hero).Position.Y())
	// Output:
	// climbing 1.5 m in 0.7 s
	// standing at 1.5 m
}
