package bench

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/plugins/forced"
)

// dashes has each player start a forced move once in 8 s.
var dashes = feature{
	name:    "dashes",
	plugins: list(dash.Plugin{}),
	play: func(t turn) {
		if t.every(8 * time.Second) {
			ecs.Get[dash.Input](t.app, t.character).Dash = true
		}
	},
	outcome: events[forced.Started],
}
