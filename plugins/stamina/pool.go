package stamina

import (
	"github.com/surefoot-go/surefoot/ecs"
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
	if !(amount >= 0) || p.keeper.installed && p.keeper.state.Of(m).Value < amount {
		return false
	}
	p.Drain(m, amount)
	return true
}

// Drain takes an amount or all that is left, and reports whether the character
// can go on, which a drained one cannot. It is for a running cost, such as
// climbing's. Stamina is regained meanwhile, so the cost must outweigh that.
func (p Pool) Drain(m *systems.Move, amount float64) bool {
	k := p.keeper
	if !k.installed {
		return true
	}
	s := k.state.Of(m)
	if amount > 0 {
		k.set(m, s.Value-float64(amount))
	}
	return !s.Drained
}
