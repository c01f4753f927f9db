package bench

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/softpush"
	"github.com/surefoot-go/surefoot/systems"
)

// bystander is a character that does not block and has no input, so only a soft push moves it.
type bystander struct{ last mgl64.Vec2 }

// pushing gives everyone the soft push, and puts a bystander where one player in 16 joins.
var pushing = feature{
	name:    "pushing",
	plugins: list(softpush.Plugin{}),
	serve: func(app *ecs.App, _ *course) error {
		joined := 0
		ecs.On(app, func(player ecs.Entity, _ systems.Joined) {
			if joined++; joined%16 != 1 {
				return
			}
			at := ecs.Get[components.Movement](app, player).Position
			if e, err := systems.ServerOf(app).Spawn(at, 0); err == nil { // a failure shows as no outcome
				ecs.Get[components.Settings](app, e).Blocks = false
				ecs.Set(app, e, bystander{mgl64.Vec2{at[0], at[2]}})
			}
		})
		return nil
	},
	outcome: func(app *ecs.App, count *uint64) error {
		note := func(e ecs.Entity, b *bystander) {
			at := ecs.Get[components.Movement](app, e).Position
			if now := (mgl64.Vec2{at[0], at[2]}); now != b.last {
				b.last = now
				*count++
			}
		}
		return app.AddSystem(ecs.Logic, "bench.pushed", func(time.Duration) error {
			ecs.Each(app, note)
			return nil
		})
	},
}
