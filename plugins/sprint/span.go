package sprint

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// pairEvents has the framework emit Started and Stopped where the step cannot, as at a respawn.
func (s *sprinter) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Started, Stopped]{
		Start: s.started, End: s.stopped,
		EndOf: func(start Started) Stopped { return Stopped(start) },
		Ongoing: func(e ecs.Entity, report func(Started)) {
			if state := ecs.Get[State](app, e); state != nil {
				if level := max(state.Level, ecs.Get[Held](app, e).Level); level > 0 {
					report(Started{level})
				}
			}
		},
	})
}
