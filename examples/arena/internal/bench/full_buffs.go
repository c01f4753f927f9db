package bench

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

// buffs has the server give each player a modifier once in 5 s, beside the snares of ordinary play.
var buffs = feature{
	name: "buffs",
	serve: func(app *ecs.App, _ *course) error {
		kinds := []modifier.Kind{modifier.Boost, modifier.Boost, modifier.SlowFall}
		return forEachPlayer(app, "buffs", 5*time.Second, func(t turn) error {
			_, err := kinds[t.random.IntN(len(kinds))].Apply(app, t.character, 1, 3*time.Second, systems.Acknowledged())
			return err
		})
	},
	outcome: events[modifier.Added],
}
