package stance

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// pairEvents has the framework emit Changed where the step cannot, as at a respawn. A change ends
// the time spent in one low stance, starts the time in another, or does both.
func pairEvents(app *ecs.App, changed systems.EventHandle[Changed]) error {
	return systems.Pair(app, systems.Span[Changed, Changed]{
		Start: changed, End: changed,
		Starts: func(c Changed) bool { return c.To != Stand },
		Ends:   func(c Changed) bool { return c.From != Stand },
		EndOf:  func(start Changed) Changed { return Changed{start.To, Stand} },
		Ongoing: func(e ecs.Entity, report func(Changed)) {
			if s := ecs.Get[State](app, e); s != nil && s.Stance != Stand {
				report(Changed{Stand, s.Stance})
			}
		},
	})
}
