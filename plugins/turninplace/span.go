package turninplace

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// pairEvents has the framework emit Started and Ended where the step cannot, as at a respawn.
func (h *handles) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Started, Ended]{
		Start: h.started, End: h.ended,
		EndOf: func(Started) Ended { return Ended{Interrupted: true} },
		Ongoing: func(e ecs.Entity, report func(Started)) {
			if s := ecs.Get[State](app, e); s != nil && s.Phase == Turning {
				report(Started{s.Step, s.Left})
			}
		},
	})
}
