package softpush_test

import (
	"fmt"
	"log"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/softpush"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, softpush.Plugin{})
	if err != nil {
		log.Fatal(err)
	}
	first, _ := server.Spawn(mgl64.Vec3{}, 0)
	second, _ := server.Spawn(mgl64.Vec3{}, 0)

	for range 120 {
		_ = app.Update(time.Second / 60)
	}
	apart := ecs.Get[components.Movement](app, first).Position.Sub(ecs.Get[components.Movement](app, second).Position)
	fmt.Printf("%.1f m apart\n", apart.Len())
	// Output: 0.7 m apart
}
