package stamina

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// Pool is how another plugin's step spends a character's stamina.
type Pool struct{ ledger *ledger }

// Use returns the pool. Call it from a plugin's Build. To a character without
// stamina everything is free; app.Require(stamina.Plugin{}) makes sure the app has it.
func Use(app *ecs.App) Pool { return Pool{ecs.Resource[ledger](app)} }

// Spend takes an amount if the character has that much, and reports whether it did. It is for a price,
// such as a dodge's. A negative amount is refused.
func (p Pool) Spend(m *systems.Move, amount float64) bool {
	s := p.ledger.stateOf(m)
	if !(amount >= 0) || s == nil {
		return amount >= 0
	}
	left := s.Value - float64(amount)
	if left >= 0 {
		p.ledger.write(m, s, left)
	}
	return left >= 0
}

// Drain takes so much a second for the length of the move, in which none is regained. It is for a running cost,
// such as climbing's. It reports whether the character can go on: a drained character cannot, and pays nothing.
func (p Pool) Drain(m *systems.Move, rate float64) bool {
	s := p.ledger.stateOf(m)
	if s == nil {
		return true
	}
	if rate >= 0 && !s.Drained {
		p.ledger.effort.Of(m).Draining = true
		p.ledger.write(m, s, s.Value-exact.Mul(rate, m.Seconds))
	}
	return !s.Drained
}

// ledger is what spending needs. It is a resource, so that Use can come before Build.
type ledger struct {
	installed bool
	state     systems.OptionalHandle[State]
	effort    systems.StateHandle[effort]
	drained   systems.EventHandle[Drained]
}

// stateOf returns nil for a character that has no stamina.
func (l *ledger) stateOf(m *systems.Move) *State {
	if !l.installed {
		return nil
	}
	return l.state.Of(m)
}

// write stores a value, which stops at zero and drains the character there.
func (l *ledger) write(m *systems.Move, s *State, value float64) {
	if value > 0 {
		s.Value = value
		return
	}
	s.Value = 0
	if !s.Drained {
		s.Drained = true
		l.drained.Emit(m, Drained{})
	}
}
