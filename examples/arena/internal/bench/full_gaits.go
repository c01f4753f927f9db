package bench

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/stamina"
)

// gaits has players aim for a quarter of the time, and pay for sprinting in stamina.
var gaits = feature{
	name:    "gaits",
	plugins: list(gait.Plugin{Events: true}, stamina.Plugin{}),
	play: func(t turn) {
		if t.every(2 * time.Second) {
			ecs.Get[gait.Input](t.app, t.character).Aim = t.random.IntN(4) == 0
		}
	},
	outcome: events[gait.AimStarted],
}
