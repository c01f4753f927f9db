package bench

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/systems"
)

// riding has the server seat the second player of every twenty on the first, and unseat it, every 2 s or so.
var riding = feature{
	name:    "riding",
	plugins: list(attach.Plugin{}),
	serve: func(app *ecs.App, _ *course) error {
		var players []ecs.Entity
		carriers := map[ecs.Entity]ecs.Entity{}
		ecs.On(app, func(e ecs.Entity, _ systems.Joined) {
			if len(players)%20 == 1 {
				carriers[e] = players[len(players)-1]
			}
			players = append(players, e)
		})
		return forEachPlayer(app, "riding", 2*time.Second, func(t turn) error {
			carrier, ok := carriers[t.character]
			if !ok {
				return nil
			}
			if _, _, rides := attach.CarrierOf(app, t.character); rides {
				return attach.Dismount(app, t.character, systems.Acknowledged())
			}
			return attach.Mount(app, t.character, carrier, mgl64.Vec3{0, 1.8, 0}, systems.Acknowledged())
		})
	},
	outcome: events[attach.Mounted],
}
