package modifier

import (
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// UntilRemoved is the duration of an instance that does not end by itself. Any other duration is above
// zero and at most a day.
const UntilRemoved time.Duration = math.MaxInt64

const maxDuration = 24 * time.Hour

// Stack works on one kind from a step or an effect. All that it does is predicted.
type Stack struct {
	registry *registry
	kind     *kind
}

// Use returns a kind's Stack, and installs the kind unless the game lists a kind of
// the same name. Call it from a plugin's Build.
func Use(app *ecs.App, k Kind) Stack {
	r, from := ecs.Resource[registry](app), used
	if slices.ContainsFunc(builtIn(), func(ours Kind) bool { return reflect.DeepEqual(ours, k) }) {
		from = provided
	}
	app.Include(Plugin{})
	if k.Behave != nil {
		app.Include(k) // what Behave declares belongs to the kind's own plugin
	}
	_ = app.Fail(r.define(k, from))
	systems.Provide(app, brought(k.Name))
	found := r.byName[k.Name]
	if _, plugin := app.Building(); found != nil && found.user == "" && from == used {
		found.user = plugin
	}
	return Stack{r, found}
}

// Hold gives the character an instance for this move alone, so call it in every move that the kind
// should be on for. A call after the step "modifier" counts for the next move. A level below 1 does
// nothing, and a level above the highest counts as the highest.
func (s Stack) Hold(m *systems.Move, level int) {
	if level > 0 {
		k := s.kind.of(m)
		s.registry.hold(m, k, min(level, k.top()))
	}
}

// Add gives the character an instance at a level, for a duration or UntilRemoved. It is the short
// form of [Stack.AddWith].
func (s Stack) Add(m *systems.Move, level int, duration time.Duration) (Handle, error) {
	if level == 0 {
		return Handle{}, s.kind.of(m).errNoLevel(level)
	}
	return s.AddWith(m, Options{Level: level, Duration: duration})
}

// AddWith gives the character an instance. If the instance is resisted or finds no room, the handle is zero.
func (s Stack) AddWith(m *systems.Move, options Options) (Handle, error) {
	r, k := s.registry, s.kind.of(m)
	instance, err := r.newSlot(k, &options)
	if err != nil {
		return Handle{}, err
	}
	instance.ID = r.state.Of(m).predictIdentity(m.ID, m.Time, m.State.Teleports)
	if !r.add(m, k, instance) {
		return Handle{}, nil
	}
	p := r.open(m)
	p.restrict(k, p.slotsOf(k))
	return newHandle(m.ID, s.kind, instance.ID), nil
}

// Remove ends an instance, if the character still has it.
func (s Stack) Remove(m *systems.Move, instance Handle) {
	if instance.kind == s.kind.id {
		s.registry.remove(m, selection{Kind: s.kind.index, ID: instance.identity(), Scope: justOne})
	}
}

// Clear ends all of the character's instances of the kind, except holds.
func (s Stack) Clear(m *systems.Move) {
	s.registry.remove(m, selection{Kind: s.kind.index, Scope: every})
}

// Level returns the character's level of the kind, or zero. Before the step "modifier" it counts the
// last move's holds, and afterwards this move's.
func (s Stack) Level(m *systems.Move) int {
	p := s.registry.open(m)
	return min(int(p.heard(p.slotsOf(s.kind))), s.kind.of(m).top())
}

// Instances appends the character's instances of the kind to a list. Keep the list in a local variable,
// since steps run on several goroutines.
func (s Stack) Instances(m *systems.Move, into []Instance) []Instance {
	return s.registry.list(into, m.Entity, s.kind)
}
