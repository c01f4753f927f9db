package components

import (
	"cmp"

	"github.com/surefoot-go/surefoot/internal/valid"
)

// Friction is a gait's own ground friction, per second. The zero value stands for the character's
// friction, from its Settings.
type Friction struct {
	// Steering takes the place of Settings.Friction.
	Steering float64
	// Braking takes the place of Settings.BrakingFriction.
	Braking float64
}

// Validate reports a parameter that is out of range.
func (f Friction) Validate() error {
	if f == (Friction{}) {
		return nil
	}
	return cmp.Or(
		valid.Range("Steering", f.Steering, 0.001, 1e6),
		valid.Range("Braking", f.Braking, 0, 1e6),
	)
}

// Or returns the friction or, for the zero value, the friction in a character's settings.
func (f Friction) Or(settings *Settings) Friction {
	return cmp.Or(f, Friction{settings.Friction, settings.BrakingFriction})
}

// SetFriction gives a friction to a gait that a step has just asked for with
// SetGait. It counts only if that is the gait which the motor gets.
func (p *Proposal) SetFriction(gait Gait, friction Friction) {
	if p.Gait == gait {
		p.friction = friction
		p.frictionFor = gait
	}
}

// GroundFriction returns the friction that goes with the proposal's gait, before Scale.
func (p *Proposal) GroundFriction(settings *Settings) Friction {
	if p.friction != (Friction{}) && p.frictionFor == p.Gait {
		return p.friction
	}
	return Friction{settings.Friction, settings.BrakingFriction}
}
