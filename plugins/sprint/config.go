package sprint

import (
	"cmp"
	"fmt"
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/systems"
)

// Plugin adds sprinting. Its functions run inside the move, so like any step
// they read and write only what the Move gives them.
type Plugin struct {
	// Levels are the gaits of level 1, level 2 and so on.
	Levels []components.Gait
	// Frictions are the frictions of level 1, level 2 and so on. The last also serves any higher level.
	Frictions []components.Friction
	// MaxAngle is how far the stick may point from the view. Default 50°; 180 allows any way.
	MaxAngle float64
	// HoldOutsideAngle keeps a sprint on, but out of effect, while the stick is past MaxAngle: see Held.
	HoldOutsideAngle bool
	// OnStart and OnStop run as a sprint starts and ends, before the motor. They may change velocity.
	OnStart, OnStop func(m *systems.Move, level uint8)
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	if len(p.Levels) == 0 {
		p.Levels = []components.Gait{
			{Speed: 8.6, Acceleration: 24, Braking: 20.48},
			{Speed: 11, Acceleration: 24, Braking: 20.48},
		}
	}
	if len(p.Frictions) == 0 {
		p.Frictions = make([]components.Friction, len(p.Levels))
	}
	if p.MaxAngle = cmp.Or(p.MaxAngle, 50); !(p.MaxAngle > 0 && p.MaxAngle <= 180) {
		return fmt.Errorf("MaxAngle is %g, want above 0 and up to 180", p.MaxAngle)
	}
	if len(p.Levels) > math.MaxUint8 {
		return fmt.Errorf("there are %d Levels, want at most %d", len(p.Levels), math.MaxUint8)
	}
	for i, gait := range p.Levels {
		if err := gait.Validate(); err != nil {
			return fmt.Errorf("Levels[%d].%w", i, err)
		}
	}
	if len(p.Frictions) > len(p.Levels) {
		return fmt.Errorf("there are %d Frictions for %d Levels", len(p.Frictions), len(p.Levels))
	}
	for i, friction := range p.Frictions {
		if err := friction.Validate(); err != nil {
			return fmt.Errorf("Frictions[%d].%w", i, err)
		}
	}
	return nil
}

// inherit fills in the parameters that default to the character's own.
func (p *Plugin) inherit(own *components.Settings) {
	for i, friction := range p.Frictions {
		p.Frictions[i] = friction.Or(own)
	}
}
