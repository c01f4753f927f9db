package turninplace

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/valid"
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
	// RightSteps replace Steps in turns to the right. By default Steps serve both sides.
	RightSteps []Step
	// StartAngle is the offset at which a turn starts. Default 60.
	StartAngle float64
	// Clamp is the largest offset from the view. Default 135; 180 is no clamp.
	Clamp float64

	// Sets are up to 15 alternatives to the four fields above.
	Sets []Set
	// ChooseSet returns 1 for the first of Sets, 2 for the second and so on. Any other
	// number is the fields above. It runs inside the move, so it reads only what the Move gives it.
	ChooseSet func(m *systems.Move) int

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

	// Decide is given the rule that would apply, Free or Paused, and returns the rule to use. It runs
	// inside the move, so it reads only what the Move gives it.
	Decide func(m *systems.Move, usual Rule) Rule

	// sets are the plugin's own and then its Sets, and widest is the largest Clamp among them.
	sets   []Set
	widest float64
}

// complete fills in the defaults, and reports a bad value.
func (p *Plugin) complete() error {
	p.ClampedRate, p.ReversedRate = cmp.Or(p.ClampedRate, 1.3), cmp.Or(p.ReversedRate, 1.7)
	p.Tolerance, p.StillSpeed = cmp.Or(p.Tolerance, new(0.5)), cmp.Or(p.StillSpeed, new(0.1))
	if p.BlendTime = cmp.Or(p.BlendTime, time.Second); p.BlendTime < 0 {
		return fmt.Errorf("BlendTime is %v, want above 0", p.BlendTime)
	}
	return cmp.Or(
		p.completeSets(),
		valid.Range("Tolerance", *p.Tolerance, 0, 180),
		valid.Range("Bias", p.Bias, -180, 180),
		valid.Range("ClampedRate", p.ClampedRate, 0.01, 100),
		valid.Range("ReversedRate", p.ReversedRate, 0.01, 100),
		valid.Range("StillSpeed", *p.StillSpeed, 0, 100),
	)
}

func (p *Plugin) completeSets() error {
	const ms = time.Millisecond
	own := Set{p.Steps, p.RightSteps, p.StartAngle, p.Clamp}
	err := own.complete(&Set{
		Steps:      []Step{Eased(60, 600*ms, 300*ms), Eased(90, 700*ms, 300*ms), Eased(180, 900*ms, 300*ms)},
		StartAngle: 60,
		Clamp:      135,
	})
	switch {
	case err != nil:
		return err
	case len(p.Sets) > maxSets:
		return fmt.Errorf("the number of Sets is %d, want at most %d", len(p.Sets), maxSets)
	case len(p.Sets) > 0 && p.ChooseSet == nil:
		return errors.New("there are Sets, but no ChooseSet to pick one")
	}
	p.Steps, p.RightSteps = own.Steps, own.RightSteps
	p.StartAngle, p.Clamp = own.StartAngle, own.Clamp
	for i := range p.Sets {
		if err := p.Sets[i].complete(&own); err != nil {
			return fmt.Errorf("in Sets[%d], %w", i, err)
		}
	}
	p.sets, p.widest = append([]Set{own}, p.Sets...), 0
	for _, set := range p.sets {
		p.widest = max(p.widest, set.Clamp)
	}
	return nil
}

// choose returns the index of the step for an offset.
func (p *Plugin) choose(steps []Step, offset float64) (best uint8) {
	size := math.Abs(offset) + p.Bias
	for i := 1; i < len(steps); i++ {
		needs := steps[i].Angle - *p.Tolerance
		if p.Nearest {
			needs = exact.Mix(steps[i-1].Angle, steps[i].Angle, 0.5)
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
