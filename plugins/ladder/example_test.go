package ladder_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	ground := collision.Box(mgl64.Vec3{-20, -1, -20}, mgl64.Vec3{20, 0, 20})
	tower := collision.Box(mgl64.Vec3{-2, 0, -20}, mgl64.Vec3{2, 4, -2})
	mesh, _ := collision.NewMesh(append(ground, tower...))

	server := &systems.Server{}
	app, err := ecs.New(server,
		systems.Movement{Level: &collision.Level{Solid: mesh}},
		ladder.Plugin{Ladders: []ladder.Ladder{{Foot: mgl64.Vec3{0, 0, -2}, Height: 4}}},
	)
	if err != nil {
		panic(err)
	}
	hero, _ := server.Spawn(mgl64.Vec3{}, 0)
	ecs.Get[components.Input](app, hero).Stick = mgl64.Vec2{0, -1}
	for range 3 {
		for range 50 {
			_ = app.Update(20 * time.Millisecond)
		}
		fmt.Printf("%.0f m up, climbing: %v\n", ecs.Get[components.Movement](app, hero).Position.Y(), ecs.Get[ladder.State](app, hero).Climbing())
	}
	// Output:
	// 1 m up, climbing: true
	// 4 m up, climbing: true
	// 4 m up, climbing: false
}
