package mud

import "github.com/surefoot-go/surefoot/plugins/modifier"

// Kind is mud. Each zone that a character stands in takes it one level deeper.
var Kind = modifier.Kind{
	Name:    "mud",
	Resolve: modifier.Sum,
	Levels: []modifier.Level{
		{Speed: new(0.6), Acceleration: new(0.5), ScalesForced: true},
		{Speed: new(0.3), Acceleration: new(0.25), ScalesForced: true, NoJump: true},
	},
}
