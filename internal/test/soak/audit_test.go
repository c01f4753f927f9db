package soak

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// audit is a game that believes only events. It counts what is going on for each character of one app.
type audit struct {
	t    *testing.T
	name string
	app  *ecs.App
	open map[ecs.Entity]map[string]int
	// kinds are the characters' kinds, and starts counts the starts of each sort over all apps.
	kinds  map[ecs.Entity]string
	starts map[string]int
}

// counts adds so much to a subject for each event of type T, and takes that back if the event is retracted.
func counts[T any](a *audit, by int, subject func(T) string) {
	add := func(e ecs.Entity, event T, by int) string {
		name := subject(event)
		if name == "" {
			return ""
		}
		if a.open[e] == nil {
			a.open[e] = map[string]int{}
		}
		if a.open[e][name] += by; a.open[e][name] == 0 {
			delete(a.open[e], name)
		}
		return name
	}
	ecs.On(a.app, func(e ecs.Entity, event T) {
		if name := add(e, event, by); name != "" && by > 0 {
			a.starts[fmt.Sprintf("%T", event)]++
		}
	})
	ecs.On(a.app, func(e ecs.Entity, r systems.Retracted[T]) { add(e, r.Event, -by) })
}

func always[T any](name string) func(T) string { return func(T) string { return name } }

// unless names a value other than the usual one.
func unless[T comparable](usual, value T) string {
	if value == usual {
		return ""
	}
	return fmt.Sprint(value)
}

func newAudit(t *testing.T, name string, app *ecs.App, starts map[string]int) *audit {
	a := &audit{t, name, app, map[ecs.Entity]map[string]int{}, map[ecs.Entity]string{}, starts}
	counts(a, 1, func(e modifier.Added) string { return e.Kind.Name(app) })
	counts(a, -1, func(e modifier.Removed) string { return e.Kind.Name(app) })
	counts(a, 1, func(e attach.Mounted) string { return fmt.Sprint("ride ", e.Carrier) })
	counts(a, -1, func(e attach.Dismounted) string { return fmt.Sprint("ride ", e.Carrier) })
	counts(a, 1, func(e scenery.Entered) string { return fmt.Sprint("zone ", e.Tag) })
	counts(a, -1, func(e scenery.Left) string { return fmt.Sprint("zone ", e.Tag) })
	counts(a, 1, func(e forced.Started) string { return fmt.Sprint("forced ", e.Tag) })
	counts(a, -1, func(e forced.Ended) string { return fmt.Sprint("forced ", e.Tag) })
	counts(a, 1, func(e stance.Changed) string { return unless(stance.Stand, e.To) })
	counts(a, -1, func(e stance.Changed) string { return unless(stance.Stand, e.From) })
	counts(a, 1, func(e gait.Changed) string { return unless(gait.Run, e.To) })
	counts(a, -1, func(e gait.Changed) string { return unless(gait.Run, e.From) })
	counts(a, 1, always[gait.AimStarted]("aim"))
	counts(a, -1, always[gait.AimStopped]("aim"))
	counts(a, 1, always[sprint.Started]("sprint"))
	counts(a, -1, always[sprint.Stopped]("sprint"))
	counts(a, 1, always[stamina.Drained]("drained"))
	counts(a, -1, always[stamina.Recovered]("drained"))
	counts(a, 1, always[turninplace.Started]("turn"))
	counts(a, -1, always[turninplace.Ended]("turn"))
	ecs.On(app, func(e ecs.Entity, _ systems.Spawned) {
		if _, known := a.kinds[e]; !known {
			a.kinds[e] = "?"
		}
	})
	ecs.On(app, func(e ecs.Entity, changed systems.KindChanged) {
		require.Contains(t, []string{"?", changed.From}, a.kinds[e], name)
		a.kinds[e] = changed.To
		starts["systems.KindChanged"]++
	})
	ecs.On(app, func(e ecs.Entity, _ systems.Despawned) {
		require.Empty(t, a.open[e], "%s: open as it is despawned", name)
	})
	return a
}

// checkPairs holds between any two frames.
func (a *audit) checkPairs() {
	for e, open := range a.open {
		for name, count := range open {
			if count < 0 || !ecs.Alive(a.app, e) {
				a.t.Fatalf("%s: entity %d (alive: %v) has %d of %q", a.name, e.ID(), ecs.Alive(a.app, e), count, name)
			}
		}
		if len(open) == 0 {
			delete(a.open, e)
		}
	}
}

// checkAgainst holds once nothing has changed for a while. truth gives the server's state of a character.
func (a *audit) checkAgainst(truth func(id components.NetID, withZones bool) (kind string, open map[string]int)) {
	ecs.Each(a.app, func(e ecs.Entity, _ *components.Movement) {
		id := systems.IDOf(a.app, e)
		kind, want := truth(id, *ecs.Get[components.Role](a.app, e) != components.Proxy)
		require.Equal(a.t, fmt.Sprint(want), fmt.Sprint(a.open[e]), "%s: character %d", a.name, id)
		require.Contains(a.t, []string{"?", kind}, a.kinds[e], "%s: character %d", a.name, id)
		a.kinds[e] = kind
	})
}
