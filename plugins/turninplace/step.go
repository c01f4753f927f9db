package turninplace

import (
	"fmt"
	"math"
	"sort"
	"time"

	"github.com/surefoot-go/surefoot/exact"
)

// Step is one size of turn, as plain data that a game can bake from its
// animation. Its angles are positive whichever way it turns.
type Step struct {
	// Angle is the size, in degrees, by which the step is chosen.
	Angle float64
	// Curve is the yaw left to turn over time, in straight lines between its keys.
	// It starts at time 0, and ends with nothing left.
	Curve []Key
	// Recovery is how long the animation takes to settle afterwards.
	Recovery time.Duration
}

// Key is a point on a curve.
type Key struct {
	Time time.Duration
	// Remaining is in degrees.
	Remaining float64
}

// Eased returns a step that eases in and out.
func Eased(angle float64, turn, recovery time.Duration) Step {
	const pieces = 32
	curve := make([]Key, pieces+1)
	for i := range curve {
		left := pieces - i
		smoothstep := float64(left*left*(3*pieces-2*left)) / (pieces * pieces * pieces)
		curve[i] = Key{turn * time.Duration(i) / pieces, angle * smoothstep}
	}
	return Step{angle, curve, recovery}
}

func (s *Step) duration() time.Duration { return s.Curve[len(s.Curve)-1].Time }

func (s *Step) remaining(t time.Duration) float64 {
	next := sort.Search(len(s.Curve), func(i int) bool { return s.Curve[i].Time > t })
	if next == 0 || next == len(s.Curve) {
		return s.Curve[max(next-1, 0)].Remaining
	}
	from, to := s.Curve[next-1], s.Curve[next]
	return exact.Mix(from.Remaining, to.Remaining, float64(t-from.Time)/float64(to.Time-from.Time))
}

// timeWith returns the first time at which no more than yaw is left.
func (s *Step) timeWith(yaw float64) time.Duration {
	for i, to := range s.Curve {
		if to.Remaining <= yaw {
			if i == 0 {
				return 0
			}
			from := s.Curve[i-1]
			return from.Time + scale(to.Time-from.Time, (from.Remaining-yaw)/(from.Remaining-to.Remaining))
		}
	}
	return s.duration()
}

func scale(d time.Duration, by float64) time.Duration {
	return time.Duration(exact.Mul(float64(d), by))
}

func (s *Step) validate(name string) error {
	switch {
	case !(s.Angle > 0 && s.Angle <= 360):
		return fmt.Errorf("%s.Angle is %g, want above 0 and up to 360", name, s.Angle)
	case s.Recovery < 0 || s.Recovery > longest:
		return fmt.Errorf("%s.Recovery is %v, want 0 to %v", name, s.Recovery, longest)
	case len(s.Curve) < 2 || s.Curve[0].Time != 0 || s.Curve[len(s.Curve)-1].Remaining != 0:
		return fmt.Errorf("%s.Curve must run from a key at Time 0 to a later one with Remaining 0", name)
	case !(s.Curve[0].Remaining > 0):
		return fmt.Errorf("%s.Curve[0].Remaining is %g, want above 0 whichever way the animation turns", name, s.Curve[0].Remaining)
	}
	for i, key := range s.Curve {
		if i > 0 && (key.Time <= s.Curve[i-1].Time || key.Time > longest) {
			return fmt.Errorf("%s.Curve[%d].Time is %v, want after %v and up to %v", name, i, key.Time, s.Curve[i-1].Time, longest)
		}
		if !(math.Abs(key.Remaining) <= 360) {
			return fmt.Errorf("%s.Curve[%d].Remaining is %g, want -360 to 360", name, i, key.Remaining)
		}
	}
	return nil
}
