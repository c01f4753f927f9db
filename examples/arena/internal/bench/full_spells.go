package bench

import (
	"time"

	"github.com/surefoot-go/surefoot/plugins/ability"
)

var bolt = ability.Ability{Name: "bolt", Cost: ability.Cost{"mana": 20}, Cooldown: 2 * time.Second, Cast: 500 * time.Millisecond, Speed: new(0.5)}

// spells has each player try a slowing cast once in 4 s, and pay for it in mana.
var spells = feature{
	name:    "spells",
	plugins: list(ability.Resource{Name: "mana", Regain: 5}, bolt),
	play: func(t turn) {
		if t.every(4 * time.Second) {
			_ = bolt.Press(t.app, t.character) // a failure shows as no outcome
		}
	},
	outcome: events[ability.Ended],
}
