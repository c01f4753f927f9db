package stamina

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// pairEvents has the framework emit Drained and Recovered where the step cannot, as at a respawn.
func (k *keeper) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Drained, Recovered]{
		Start: k.drained, End: k.recovered,
		EndOf: func(Drained) Recovered { return Recovered{} },
		Ongoing: func(e ecs.Entity, report func(Drained)) {
			if s := ecs.Get[State](app, e); s != nil && s.Drained {
				report(Drained{})
			}
		},
	})
}
