package stamina

import (
	"cmp"
	"fmt"
	"slices"
)

// Plugin adds stamina. Rates are per second.
type Plugin struct {
	// Max is what a character starts with, and the most it holds. Default 100.
	Max float64
	// Drain is the cost of sprinting at level 1, level 2 and so on. The last also
	// serves any higher level. Default 34.
	Drain []float64
	// Regain applies while not sprinting, and DrainedRegain while drained. Defaults 20 and 10.
	Regain, DrainedRegain *float64
	// SprintShare is the share of Max that starting a sprint needs. Default 0.05.
	SprintShare *float64
	// RecoverShare is the share of Max at which a character is no longer drained. Default 0.2.
	RecoverShare *float64
	// DrainedSpeed, DrainedAcceleration and DrainedBraking scale the motor's figures
	// while a character is drained. Each defaults to 1.
	DrainedSpeed, DrainedAcceleration, DrainedBraking *float64
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	const most = 1e9
	p.Max = cmp.Or(p.Max, 100)
	if p.Drain = slices.Clone(p.Drain); len(p.Drain) == 0 {
		p.Drain = []float64{34}
	}
	for i, drain := range p.Drain {
		if err := upTo(most, fmt.Sprintf("Drain[%d]", i), drain); err != nil {
			return err
		}
	}
	return cmp.Or(
		upTo(most, "Max", p.Max),
		fill("Regain", &p.Regain, 20, most),
		fill("DrainedRegain", &p.DrainedRegain, 10, most),
		fill("SprintShare", &p.SprintShare, 0.05, 1),
		fill("RecoverShare", &p.RecoverShare, 0.2, 1),
		fill("DrainedSpeed", &p.DrainedSpeed, 1, 100),
		fill("DrainedAcceleration", &p.DrainedAcceleration, 1, 100),
		fill("DrainedBraking", &p.DrainedBraking, 1, 100),
	)
}

func fill(name string, field **float64, usual, most float64) error {
	*field = new(*cmp.Or(*field, &usual))
	return upTo(most, name, **field)
}

func upTo(most float64, name string, value float64) error {
	if !(value >= 0 && value <= most) {
		return fmt.Errorf("%s is %g, want 0 to %g", name, value, most)
	}
	return nil
}
