package forced

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// pairEvents has the framework emit Started and Ended where the step cannot, as at a respawn.
func (f *Mover) pairEvents(app *ecs.App) error {
	return systems.Pair(app, systems.Span[Started, Ended]{
		Start: f.server.started, End: f.server.ended,
		EndOf: func(start Started) Ended { return Ended{Tag: start.Tag} },
		Ongoing: func(e ecs.Entity, report func(Started)) {
			switch s := ecs.Get[State](app, e); {
			case s == nil || !s.sound():
			case *ecs.Get[components.Role](app, e) != components.Proxy:
				for _, move := range s.live() {
					report(Started{move.Tag})
				}
			case s.Overridden:
				report(Started{s.Tag}) // a proxy's state has no other move
			}
		},
	})
}
