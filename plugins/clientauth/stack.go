package clientauth

import (
	"math"
	"slices"
	"time"
)

const stackSize = 16

type grant struct {
	expires        time.Duration
	accept, reject float64
	priority       int
}

// stack is a character's grants and what they have cost. It is the server's
// alone. It holds times rather than timers, so nothing visits it each tick.
type stack struct {
	grants [stackSize]grant // oldest first
	count  int
	// spent is as it was when the last grant expired, or is now if one is live.
	spent distances

	// heard is when the newest claim was, and taken how far claims moved the character in that tick.
	heard time.Duration
	taken float64
	// refused is the share of that tick's gap which the server left.
	refused float64
	// quietUntil is when the game may next be told of a rejection.
	quietUntil time.Duration
	deliveries uint8
}

// distances are metres of shifting: all of it, and the part off the ground.
type distances struct{ total, air float64 }

func (s *stack) push(g grant, now time.Duration, p *Plugin) {
	s.spent, s.refused = s.spentAt(now, *p.Refill), 0
	live := slices.DeleteFunc(s.grants[:s.count], func(g grant) bool { return g.expires <= now })
	if len(live) == p.MaxGrants {
		live = slices.Delete(live, 0, 1)
	}
	s.grants[len(live)], s.count = g, len(live)+1
}

func (s *stack) spentAt(now time.Duration, refill float64) distances {
	idle := now
	for _, g := range s.grants[:s.count] {
		idle = min(idle, max(0, now-g.expires))
	}
	regained := float64(refill * idle.Seconds())
	return distances{max(0, s.spent.total-regained), max(0, s.spent.air-regained)}
}

// left returns what remains of the budget.
func (s *stack) left(now time.Duration, p *Plugin) distances {
	spent := s.spentAt(now, *p.Refill)
	total := max(0, p.Budget-spent.total)
	return distances{total, min(total, max(0, *p.AirBudget-spent.air))}
}

// inForce averages the live grants of the best priority, and counts all live ones.
func (s *stack) inForce(now time.Duration) (accept, reject float64, live int) {
	best, equals := math.MaxInt, 0.0
	for _, g := range s.grants[:s.count] {
		if g.expires <= now {
			continue
		}
		if live++; g.priority < best {
			best, accept, reject, equals = g.priority, 0, 0, 0
		}
		if g.priority == best {
			accept, reject, equals = accept+g.accept, reject+g.reject, equals+1
		}
	}
	return accept / max(equals, 1), reject / max(equals, 1), live
}
