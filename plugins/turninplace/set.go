package turninplace

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/surefoot-go/surefoot/internal/valid"
)

// Set is another way of turning, such as a crouch's. Its fields match Plugin's, and a field left zero
// takes the plugin's value. A set with Steps of its own does not take the plugin's RightSteps.
type Set struct {
	Steps, RightSteps []Step
	StartAngle, Clamp float64
}

// Chosen is the set that the newest turn belongs to, on the owner, the server and
// proxies.
type Chosen struct {
	// Set is 0 for the plugin's own parameters, 1 for the first of its Sets, and so on.
	Set uint8 `net:"proxy,max=15"`
}

const maxSets = 15 // as Chosen.Set's tag allows

// steps returns the steps for a turn to one side.
func (s *Set) steps(left bool) []Step {
	if left || len(s.RightSteps) == 0 {
		return s.Steps
	}
	return s.RightSteps
}

// complete fills in what is unset from another set, and reports a bad value.
func (s *Set) complete(usual *Set) error {
	if len(s.Steps) == 0 {
		s.Steps = usual.Steps
		if len(s.RightSteps) == 0 {
			s.RightSteps = usual.RightSteps
		}
	}
	s.Steps = cloneSteps(s.Steps)
	s.RightSteps = cloneSteps(s.RightSteps)
	s.StartAngle = cmp.Or(s.StartAngle, usual.StartAngle)
	s.Clamp = cmp.Or(s.Clamp, usual.Clamp)
	return cmp.Or(
		valid.Range("StartAngle", s.StartAngle, 1, 180),
		valid.Range("Clamp", s.Clamp, s.StartAngle, 180),
		validateSteps("Steps", s.Steps),
		validateSteps("RightSteps", s.RightSteps),
	)
}

func cloneSteps(steps []Step) (clone []Step) {
	for _, step := range steps {
		step.Curve = slices.Clone(step.Curve)
		clone = append(clone, step)
	}
	return clone
}

func validateSteps(name string, steps []Step) error {
	if len(steps) > maxSteps {
		return fmt.Errorf("the number of %s is %d, want at most %d", name, len(steps), maxSteps)
	}
	for i, step := range steps {
		if err := step.validate(fmt.Sprintf("%s[%d]", name, i)); err != nil {
			return err
		}
		if i > 0 && step.Angle <= steps[i-1].Angle {
			return fmt.Errorf("%s[%d].Angle is %g, want above the %g before it", name, i, step.Angle, steps[i-1].Angle)
		}
	}
	return nil
}
