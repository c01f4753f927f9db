package stamina

import (
	"cmp"
	"fmt"

	"github.com/surefoot-go/surefoot/internal/valid"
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
	// DrainedSpeed, DrainedAcceleration and DrainedBraking scale the motor's parameters
	// while a character is drained. Each defaults to 1.
	DrainedSpeed, DrainedAcceleration, DrainedBraking *float64
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	const most = 1e9
	p.Max = cmp.Or(p.Max, 100)
	if len(p.Drain) == 0 {
		p.Drain = []float64{34}
	}
	for i, drain := range p.Drain {
		if err := valid.Range(fmt.Sprintf("Drain[%d]", i), drain, 0, most); err != nil {
			return err
		}
	}
	return cmp.Or(
		valid.Range("Max", p.Max, 0, most),
		valid.Default("Regain", &p.Regain, 20, 0, most),
		valid.Default("DrainedRegain", &p.DrainedRegain, 10, 0, most),
		valid.Default("SprintShare", &p.SprintShare, 0.05, 0, 1),
		valid.Default("RecoverShare", &p.RecoverShare, 0.2, 0, 1),
		valid.Default("DrainedSpeed", &p.DrainedSpeed, 1, 0, 100),
		valid.Default("DrainedAcceleration", &p.DrainedAcceleration, 1, 0, 100),
		valid.Default("DrainedBraking", &p.DrainedBraking, 1, 0, 100),
	)
}
