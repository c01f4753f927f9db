package turninplace_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

func Example() {
	server := &systems.Server{}
	app, _ := ecs.New(turninplace.Plugin{}, server)
	guard, _ := server.Spawn(mgl64.Vec3{}, 0)

	ecs.Get[components.Input](app, guard).Yaw = 100
	for range 4 {
		_ = app.Update(175 * time.Millisecond)
		s, body := ecs.Get[turninplace.State](app, guard), ecs.Get[components.Movement](app, guard)
		fmt.Printf("turning %v at %v: body %.0f°, offset %.0f°\n", s.Phase == turninplace.Turning, s.Time, body.Yaw, s.Offset)
	}
	// Output:
	// turning true at 175ms: body 14°, offset 86°
	// turning true at 350ms: body 45°, offset 55°
	// turning true at 525ms: body 76°, offset 24°
	// turning false at 0s: body 90°, offset 10°
}
