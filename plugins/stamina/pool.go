package stamina

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// Pool is how another plugin's step spends a character's stamina.
type Pool struct{ keeper *keeper }

// Use returns the pool. Call it from a plugin's Build. In an app without stamina
// everything is free; app.Require(stamina.Plugin{}) rules that out.
func Use(app *ecs.App) Pool { return Pool{ecs.Resource[keeper](app)} }

// Spend takes an amount if the character has that much, and reports whether it
// had. It is for a price, such as a dodge's. A negative amount is refused.
func (p Pool) Spend(m *systems.Move, amount float64) bool {
	k := p.keeper
	if !(amount >= 0) || !k.installed {
		return amount >= 0
	}
	left := k.state.Of(m).Value - float64(amount)
	if left >= 0 {
		k.set(m, left)
	}
	return left >= 0
}

// Drain takes so much a second for the length of the move, in which none is
// regained. It is for a running cost, such as climbing's. It reports whether the
// character can go on: a drained one cannot, and pays nothing.
func (p Pool) Drain(m *systems.Move, rate float64) bool {
	k := p.keeper
	if !k.installed {
		return true
	}
	s := k.state.Of(m)
	if rate >= 0 && !s.Drained {
		k.effort.Of(m).Draining = true
		k.set(m, s.Value-exact.Mul(rate, m.Seconds))
	}
	return !s.Drained
}
