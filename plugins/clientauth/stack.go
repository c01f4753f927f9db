package clientauth

import (
	"math"
	"slices"
	"time"
)

const stackSize = 16

// anySource stands for the number of every source.
const anySource = 0

// grant keeps the terms on which it was given.
type grant struct {
	expires          time.Duration
	source, priority int
	accept, reject   float64
}

// Stack is the component that holds a character's grants and what they have cost.
// Read it with ecs.Get or ecs.Each, and add to it with Grant or Delivery. It is
// the server's alone: on a client it stays empty.
type Stack struct {
	// status follows from the other fields, as of the last update.
	status Status
	// lastExpiry is when the last grant ends or ended, and the budget starts to refill.
	lastExpiry time.Duration
	// spent is as it was at lastExpiry, or is now if a grant is live.
	spent distances

	// heard is when the newest claim was, and taken how far claims moved the character in that tick.
	heard time.Duration
	taken float64
	// refused is the share of that tick's gap which the server left.
	refused float64
	// quietUntil is when the game may next be told of a rejection.
	quietUntil time.Duration
	deliveries uint8
	// off refuses the character every grant.
	off bool

	// grants begins with the status.Grants live ones, oldest first.
	grants [stackSize]grant
}

// distances are metres of shifting: all of it, and the part off the ground.
type distances struct{ total, air float64 }

// Status returns how far the server trusts the owner. It is current once
// ExpireSystem has visited the character in this tick.
func (s *Stack) Status() Status { return s.status }

func (s *Stack) live() []grant { return s.grants[:s.status.Grants] }

func (s *Stack) left() distances { return distances{s.status.Budget, s.status.AirBudget} }

// update drops the grants that have expired, and works out the status.
func (s *Stack) update(now time.Duration, p *Plugin) {
	live := slices.DeleteFunc(s.live(), func(g grant) bool { return g.expires <= now })
	spent := s.spentAt(now, *p.Refill)
	s.status.Grants = len(live)
	s.status.Accept, s.status.Reject = inForce(live)
	s.status.Budget = max(0, p.Budget-spent.total)
	s.status.AirBudget = min(s.status.Budget, max(0, *p.AirBudget-spent.air))
}

// push adds a grant to a stack that is up to date.
func (s *Stack) push(g grant, now time.Duration, p *Plugin) {
	s.spent = s.spentAt(now, *p.Refill)
	s.refused = 0
	live := s.live()
	if len(live) >= p.MaxGrants {
		live = slices.Delete(live, 0, len(live)-p.MaxGrants+1)
	}
	s.grants[len(live)] = g
	s.status.Grants = len(live) + 1
	s.lastExpiry = g.expires
	for _, earlier := range live {
		s.lastExpiry = max(s.lastExpiry, earlier.expires)
	}
	s.update(now, p)
}

// revoke ends now the grants of one source, or of anySource.
func (s *Stack) revoke(source int, now time.Duration, p *Plugin) {
	s.update(now, p)
	if s.status.Grants == 0 {
		return
	}
	s.lastExpiry = now
	for i := range s.live() {
		g := &s.grants[i]
		if source == anySource || g.source == source {
			g.expires = now
		}
		s.lastExpiry = max(s.lastExpiry, g.expires)
	}
	s.update(now, p)
}

// spend charges a shift to the budget.
func (s *Stack) spend(cost distances, now time.Duration, p *Plugin) {
	s.taken += cost.total
	s.spent.total += cost.total
	s.spent.air += cost.air
	s.update(now, p)
}

func (s *Stack) spentAt(now time.Duration, refill float64) distances {
	idle := max(0, now-s.lastExpiry)
	regained := float64(refill * idle.Seconds())
	return distances{max(0, s.spent.total-regained), max(0, s.spent.air-regained)}
}

// inForce averages the grants of the best priority.
func inForce(grants []grant) (accept, reject float64) {
	best := math.MaxInt
	for _, g := range grants {
		best = min(best, g.priority)
	}
	equals := 0.0
	for _, g := range grants {
		if g.priority == best {
			accept += g.accept
			reject += g.reject
			equals++
		}
	}
	return accept / max(equals, 1), reject / max(equals, 1)
}
