package ability

import (
	"slices"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

// Status is what a hotbar shows of one ability.
type Status struct {
	// Ability has the character's own parameters, and must not be changed.
	Ability *Ability
	// Charges is how many uses the character has now.
	Charges int
	// Left is the time until the next charge is back, or zero if none is missing.
	Left time.Duration
	// Obstacle is Usable, Unavailable, Recharging, Busy or Unaffordable. It leaves out
	// what only a move can tell, such as a stun or Hooks.Can.
	Obstacle Reason
}

// Progress returns how far the next charge has come back, from 0 to 1. It is 1 if none is missing.
func (s Status) Progress() float64 {
	if s.Left <= 0 {
		return 1
	}
	return 1 - float64(s.Left)/float64(s.Ability.Cooldown)
}

// Status returns the state of the ability for a character, on its owner or the server. It reports false
// for a character that lacks the ability, and for a proxy.
func (a Ability) Status(app *ecs.App, e ecs.Entity) (Status, bool) {
	r := ecs.Resource[registry](app)
	d := r.abilities[a.ID()]
	if !isSimulated(app, e) || !slices.Contains(systems.ProvidedTo[*definition](app, e), d) {
		return Status{}, false
	}
	return r.status(app, e, d), true
}

// List appends the status of each of a character's abilities to a list, in order of name. A proxy has none.
func List(app *ecs.App, e ecs.Entity, list []Status) []Status {
	if !isSimulated(app, e) {
		return list
	}
	r, first := ecs.Resource[registry](app), len(list)
	for _, d := range systems.ProvidedTo[*definition](app, e) {
		list = append(list, r.status(app, e, d))
	}
	slices.SortFunc(list[first:], func(a, b Status) int { return strings.Compare(a.Ability.Name, b.Ability.Name) })
	return list
}

// Resources appends a character's own version of each of its resources to a list, in order of name. A proxy has none.
func Resources(app *ecs.App, e ecs.Entity, list []Resource) []Resource {
	if !isSimulated(app, e) {
		return list
	}
	first := len(list)
	for _, s := range systems.ProvidedTo[*source](app, e) {
		list = append(list, *s.config.For(e))
	}
	slices.SortFunc(list[first:], func(a, b Resource) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// isSimulated reports whether the app has a character's whole state.
func isSimulated(app *ecs.App, e ecs.Entity) bool {
	role := ecs.Get[components.Role](app, e)
	return role != nil && *role != components.Proxy && ecs.Get[State](app, e) != nil
}

func (r *registry) status(app *ecs.App, e ecs.Entity, d *definition) Status {
	a, s, c := d.config.For(e), ecs.Get[State](app, e), ecs.Get[Casting](app, e)
	var current *Ability
	if casting := r.abilities[c.Ability]; casting != nil {
		current = casting.config.For(e)
	}
	t := s.timer(d.id)
	status := Status{Ability: a, Charges: a.Charges, Obstacle: standingObstacle(a, t, s, ecs.Get[waiting](app, e), current)}
	if t != nil {
		status.Charges, status.Left = max(a.Charges-int(t.Spent), 0), min(t.Left, a.Cooldown)
	}
	amount := func(id ID) float64 {
		if state := ecs.Get[stamina.State](app, e); id == staminaID && state != nil {
			return state.Value
		}
		held, _ := amountFor(app, e, id)
		return held
	}
	if status.Obstacle == Usable && !affords(a.cost, amount) {
		status.Obstacle = Unaffordable
	}
	return status
}
