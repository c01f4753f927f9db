package navigate_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	server := &systems.Server{}
	floor := collision.Must(collision.NewMesh(collision.Box(mgl64.Vec3{-20, -1, -20}, mgl64.Vec3{20, 0, 20})))
	app, err := ecs.New(server, systems.Movement{Level: &collision.Level{Solid: floor}}, navigate.Plugin{})
	if err != nil {
		panic(err)
	}
	ecs.On(app, func(_ ecs.Entity, arrived navigate.Arrived) { fmt.Println("at point", arrived.Point) })
	guard, err := server.Spawn(mgl64.Vec3{}, 0)
	if err == nil {
		err = navigate.Go(app, guard, navigate.Patrol(mgl64.Vec3{10, 0, 0}, mgl64.Vec3{10, 0, 10}))
	}
	for err == nil && server.Time() < 8*time.Second {
		err = app.Update(time.Second / 60)
	}
	fmt.Println(navigate.StatusOf(app, guard), err)
	// Output:
	// at point 0
	// at point 1
	// at point 0
	// moving <nil>
}
