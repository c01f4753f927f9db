package bench

import (
	"strconv"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/systems"
)

// ladders puts a ladder in front of every tenth spawn.
var ladders = feature{
	name:    "ladders",
	plugins: list(ladder.Plugin{}),
	setUp: func(c *course, movement *systems.Movement) {
		for i := 0; i < len(c.walkers); i += 10 {
			movement.Level.Zones = append(movement.Level.Zones, collision.Zone{
				Name:     "ladder " + strconv.Itoa(i),
				Position: c.walkers[i].position.Add(mgl64.Vec3{0, 1, -0.5}),
				Size:     mgl64.Vec3{3, 4, 1},
				Tag:      collision.LadderTag,
			})
		}
	},
	outcome: func(app *ecs.App, ticks *uint64) error {
		return app.AddSystem(ecs.Logic, "bench.climbers", func(time.Duration) error {
			ecs.Each(app, func(_ ecs.Entity, state *ladder.State) {
				if state.Climbing() {
					*ticks++
				}
			})
			return nil
		})
	},
}
