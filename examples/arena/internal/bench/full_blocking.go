package bench

import (
	"github.com/surefoot-go/surefoot/systems"
)

// blocking has characters collide with each other.
var blocking = feature{
	name:  "blocking",
	setUp: func(_ *course, movement *systems.Movement) { movement.Settings.Blocks = true },
}
