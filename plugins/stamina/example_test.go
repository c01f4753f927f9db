package stamina_test

import (
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

// A plugin that makes each jump from the ground cost 25.
func Example() {
	costlyJumps := ecs.Func("costly jumps", func(app *ecs.App) error {
		pool := stamina.Use(app)
		return systems.OnMove(app, systems.Abilities, "costly jumps", func(m *systems.Move) {
			if m.Input.Jump && m.State.Grounded() && !pool.Spend(m, 25) {
				m.NoJump = true
			}
		})
	})
	server := &systems.Server{}
	app, _ := ecs.New(stamina.Plugin{}, costlyJumps, server)
	hero, _ := server.Spawn(mgl64.Vec3{}, 0)

	for _, value := range []float64{10, 60} {
		_ = systems.Apply(app, hero, stamina.Set{Value: value}, systems.Immediate())
		ecs.Get[components.Input](app, hero).Jump = true
		_ = app.Update(10 * time.Millisecond)
		fmt.Printf("grounded: %v, stamina: %.0f\n", ecs.Get[components.Movement](app, hero).Grounded(), ecs.Get[stamina.State](app, hero).Value)
	}
	// Output:
	// grounded: true, stamina: 10
	// grounded: false, stamina: 35
}
