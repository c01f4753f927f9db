package bench

import (
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// zones puts a zone about every tenth spawn, and tells the game who enters and leaves.
var zones = feature{
	name: "zones",
	plugins: list(ecs.Func("bench.zones", func(app *ecs.App) error {
		scenery.Watch(app)
		return nil
	})),
	setUp: func(c *course, movement *systems.Movement) {
		for i := 0; i < len(c.walkers); i += 10 {
			zone := collision.Zone{Name: "zone " + strconv.Itoa(i), Position: c.walkers[i].position, Size: mgl64.Vec3{6, 6, 6}, Tag: 1}
			movement.Level.Zones = append(movement.Level.Zones, zone)
		}
	},
	outcome: events[scenery.Entered],
}
