package gait

import (
	"errors"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// pair has the framework emit the events where the step cannot, as at a respawn.
func (e *events) pair(app *ecs.App, config systems.ConfigHandle[Plugin]) error {
	announced := func(character ecs.Entity) State {
		if s := ecs.Get[State](app, character); s != nil && config.For(character).Events {
			return *s
		}
		return State{}
	}
	gaits := systems.Span[Changed, Changed]{
		Start: e.changed, End: e.changed,
		Starts: func(c Changed) bool { return c.To != Run },
		Ends:   func(c Changed) bool { return c.From != Run },
		EndOf:  func(start Changed) Changed { return Changed{start.To, Run} },
		Ongoing: func(character ecs.Entity, report func(Changed)) {
			if gait := announced(character).Gait; gait != Run {
				report(Changed{Run, gait})
			}
		},
	}
	aiming := systems.Span[AimStarted, AimStopped]{
		Start: e.aimStarted, End: e.aimStopped,
		EndOf: func(AimStarted) AimStopped { return AimStopped{} },
		Ongoing: func(character ecs.Entity, report func(AimStarted)) {
			if announced(character).Aiming {
				report(AimStarted{})
			}
		},
	}
	return errors.Join(systems.Pair(app, gaits), systems.Pair(app, aiming))
}
