package turninplace

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	maxSteps = 16 // as State.Step's tag allows
	longest  = time.Minute
)

// Plugin adds turning in place. Angles are in degrees.
type Plugin struct {
	// Steps are the sizes of turn, smallest first, and at most 16.
	Steps []Step
	// StartAngle is the offset at which a turn starts. Default 60.
	StartAngle float64
	// Clamp is the largest offset from the view. Default 135; 180 is no clamp.
	Clamp float64

	// Nearest chooses the step nearest to the offset. Otherwise it is the largest
	// that the offset reaches, and the nearest only if it reaches none.
	Nearest bool
	// Tolerance is how far short of a step an offset still reaches it. Default 0.5.
	Tolerance *float64
	// Bias is added to the offset's size before a step is chosen.
	Bias float64

	// ClampedRate and ReversedRate are play rates: see State. Defaults 1.3 and 1.7.
	ClampedRate, ReversedRate float64
	// BlendTime is how long walking takes to blend away the largest offset, 180. Default 1 s.
	BlendTime time.Duration
	// StillSpeed is the speed up to which a character with no stick stands still. Default 0.1 m/s.
	StillSpeed *float64

	// Decide is given the rule that would apply, Free or Paused, and returns the one
	// that does. It runs inside the move, so it reads only what the Move gives it.
	Decide func(m *systems.Move, usual Rule) Rule
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	const ms = time.Millisecond
	if p.Steps = slices.Clone(p.Steps); len(p.Steps) == 0 {
		p.Steps = []Step{Eased(60, 600*ms, 300*ms), Eased(90, 700*ms, 300*ms), Eased(180, 900*ms, 300*ms)}
	}
	p.StartAngle, p.Clamp = cmp.Or(p.StartAngle, 60), cmp.Or(p.Clamp, 135)
	p.ClampedRate, p.ReversedRate = cmp.Or(p.ClampedRate, 1.3), cmp.Or(p.ReversedRate, 1.7)
	p.Tolerance, p.StillSpeed = new(*cmp.Or(p.Tolerance, new(0.5))), new(*cmp.Or(p.StillSpeed, new(0.1)))
	if p.BlendTime = cmp.Or(p.BlendTime, time.Second); p.BlendTime < 0 {
		return fmt.Errorf("BlendTime is %v, want above 0", p.BlendTime)
	}
	for _, f := range []struct {
		name             string
		value, low, high float64
	}{
		{"StartAngle", p.StartAngle, 1, 180},
		{"Clamp", p.Clamp, p.StartAngle, 180},
		{"Tolerance", *p.Tolerance, 0, 180},
		{"Bias", p.Bias, -180, 180},
		{"ClampedRate", p.ClampedRate, 0.01, 100},
		{"ReversedRate", p.ReversedRate, 0.01, 100},
		{"StillSpeed", *p.StillSpeed, 0, 100},
		{"the number of Steps", float64(len(p.Steps)), 1, maxSteps},
	} {
		if !(f.value >= f.low && f.value <= f.high) {
			return fmt.Errorf("%s is %g, want %g to %g", f.name, f.value, f.low, f.high)
		}
	}
	for i := range p.Steps {
		step := &p.Steps[i]
		if err := step.validate(fmt.Sprintf("Steps[%d]", i)); err != nil {
			return err
		}
		if i > 0 && step.Angle <= p.Steps[i-1].Angle {
			return fmt.Errorf("Steps[%d].Angle is %g, want above the %g before it", i, step.Angle, p.Steps[i-1].Angle)
		}
		step.Curve = slices.Clone(step.Curve)
	}
	return nil
}

// choose returns the index of the step for an offset.
func (p *Plugin) choose(offset float64) (best uint8) {
	size := math.Abs(offset) + p.Bias
	for i := 1; i < len(p.Steps); i++ {
		needs := p.Steps[i].Angle - *p.Tolerance
		if p.Nearest {
			needs = exact.Mix(p.Steps[i-1].Angle, p.Steps[i].Angle, 0.5)
		}
		if size+viewSlack >= needs {
			best = uint8(i)
		}
	}
	return best
}

func (p *Plugin) rateOf(s *State) float64 {
	switch {
	case s.Phase == Idle:
		return 0
	case s.Reversed:
		return p.ReversedRate
	case s.Clamped:
		return p.ClampedRate
	}
	return 1
}
