package ability

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// Effects for systems.Apply.
type (
	// Interrupt ends a character's cast or channel, and keeps the character busy for Lockout.
	// It does nothing to an Uninterruptible ability.
	Interrupt struct{ Lockout time.Duration }
	// Recharge takes time off an ability's cooldown. An Ability of zero is every ability,
	// and a By of zero gives back every charge.
	Recharge struct {
		Ability ID
		By      time.Duration
	}
)

func (r *registry) declareEffects(app *ecs.App) error {
	c := Caster{r}
	return errors.Join(
		systems.Effect(app, func(m *systems.Move, e Interrupt) {
			if u := r.user(m); u.interrupt(Interrupted) || u.c.Ability == 0 {
				u.w.Lockout = max(u.w.Lockout, min(e.Lockout, longest))
			}
		}),
		systems.Effect(app, c.Recharge),
		systems.Effect(app, func(m *systems.Move, e gain) { c.Add(m, e.Resource, e.Amount) }),
	)
}

// Caster is how a step or a hook reads and changes its character's abilities. All of it is predicted.
type Caster struct{ registry *registry }

// Use returns the caster. Call it from a plugin's Build.
func Use(app *ecs.App) Caster {
	app.Include(Plugin{})
	return Caster{ecs.Resource[registry](app)}
}

// Casting returns the ability that is under way and its phase, or zeros.
func (c Caster) Casting(m *systems.Move) (ID, Phase) {
	casting := c.registry.casting.Of(m)
	return casting.Ability, casting.Phase
}

// Interrupt ends the cast or channel unless it is Uninterruptible, and reports whether it ended one.
func (c Caster) Interrupt(m *systems.Move) bool { return c.registry.user(m).interrupt(Interrupted) }

// Recharge takes time off a cooldown, as the effect [Recharge] does.
func (c Caster) Recharge(m *systems.Move, r Recharge) {
	const everyCharge = 256 * longest
	if r.By == 0 {
		r.By = everyCharge
	}
	u := c.registry.user(m)
	timers := u.s.timers()
	for i := range timers {
		if r.Ability == 0 || r.Ability == timers[i].Ability {
			u.recharge(&timers[i], min(max(r.By, 0), everyCharge))
		}
	}
}

// Amount returns how much the character has of a Resource, or zero if it lacks the resource.
func (c Caster) Amount(m *systems.Move, resource ID) float64 {
	return c.registry.user(m).amount(resource)
}

// Add adds to a Resource, or takes from it if the amount is negative. The result stops at zero and at Max.
func (c Caster) Add(m *systems.Move, resource ID, amount float64) {
	c.registry.user(m).add(resource, amount)
}
