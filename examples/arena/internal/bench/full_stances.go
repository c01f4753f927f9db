package bench

import (
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/stance"
)

// stances has players crouch for a fifth of the time, and lie prone for a tenth.
var stances = feature{
	name:    "stances",
	plugins: list(stance.Plugin{}),
	play: func(t turn) {
		if t.every(2 * time.Second) {
			choices := [10]stance.Stance{stance.Crouch, stance.Crouch, stance.Prone}
			ecs.Get[stance.Input](t.app, t.character).Stance = choices[t.random.IntN(len(choices))]
		}
	},
	outcome: events[stance.Changed],
}
