package modifier

import (
	"math"
	"reflect"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// UntilRemoved is the duration of an instance that does not end by itself. Any
// other is above zero and at most a day.
const UntilRemoved time.Duration = math.MaxInt64

const maxDuration = 24 * time.Hour

// Handle names one instance. It is plain data, which predicted state can hold.
// The zero value names none.
type Handle struct {
	character components.NetID
	kind      ID
	number    uint16
}

// Stack works on one kind from a step or an effect. All that it does is predicted.
type Stack struct {
	registry *registry
	kind     *kind
}

// Use returns a kind's Stack, and installs the kind unless the game lists one of
// its name. Call it from a plugin's Build.
func Use(app *ecs.App, k Kind) Stack {
	r, from := ecs.Resource[registry](app), used
	if slices.ContainsFunc(builtIn(), func(ours Kind) bool { return reflect.DeepEqual(ours, k) }) {
		from = provided
	}
	app.Include(Plugin{})
	_ = app.Fail(r.define(k, from))
	return Stack{r, r.byName[k.Name]}
}

// Hold gives the character an instance for this move alone, so call it in every
// move that the kind should be on for. After the step "modifier", it counts for
// the next move. A level below 1 does nothing, and one past the top is the top.
func (s Stack) Hold(m *systems.Move, level int) {
	if level > 0 {
		s.registry.store.hold(m, s.kind, min(level, s.kind.top()))
	}
}

// Add gives the character an instance that lasts for a while, or UntilRemoved.
// [Stack.AddWith] can give it data too.
func (s Stack) Add(m *systems.Move, level int, duration time.Duration) (Handle, error) {
	instance, err := s.kind.plain(level, duration)
	if err != nil {
		return Handle{}, err
	}
	return s.add(m, instance), nil
}

// AddWith is Add for an instance that carries data. If that is resisted or finds
// no room, the handle is zero.
func (s Stack) AddWith(m *systems.Move, options Options) (Handle, error) {
	instance, err := s.registry.newSlot(s.kind, &options)
	if err != nil {
		return Handle{}, err
	}
	return s.add(m, instance), nil
}

func (s Stack) add(m *systems.Move, instance slot) Handle {
	r := s.registry
	instance.Number = r.unusedNumber(m.Entity, s.kind, r.state.Of(m).stepCounter(m.Time), byStep)
	if !r.store.add(m, s.kind, instance) {
		return Handle{}
	}
	r.store.restrict(m, s.kind)
	return Handle{m.ID, s.kind.id, instance.Number}
}

// Remove ends an instance, if the character still has it.
func (s Stack) Remove(m *systems.Move, instance Handle) {
	if instance.character == m.ID && instance.kind == s.kind.id {
		s.registry.store.remove(m, selection{Kind: s.kind.index, Number: instance.number, Scope: justOne})
	}
}

// Clear ends all of the character's instances, except those that are held.
func (s Stack) Clear(m *systems.Move) {
	s.registry.store.remove(m, selection{Kind: s.kind.index, Scope: every})
}

// Level returns the character's level, or zero. This move's holds count from the
// step "modifier" on, and the last move's until then.
func (s Stack) Level(m *systems.Move) int {
	return min(s.registry.store.level(m, s.kind), s.kind.top())
}

// Instances appends the character's instances to a list. Keep that on the step's
// own stack, since steps run on several goroutines.
func (s Stack) Instances(m *systems.Move, into []Instance) []Instance {
	return s.registry.list(into, m.Entity, s.kind)
}

// Level returns a character's resolved level, or zero. It works on the owner,
// the server and proxies.
func (k Kind) Level(app *ecs.App, e ecs.Entity) int {
	r, found := k.find(app)
	if found == nil {
		return 0
	}
	return r.store.levelOf(e, found)
}

// Remaining returns the time left of a character's longest instance, which may
// be UntilRemoved. Holds count for nothing, and so does a proxy's time without a pool.
func (k Kind) Remaining(app *ecs.App, e ecs.Entity) time.Duration {
	r, found := k.find(app)
	if found == nil {
		return 0
	}
	return durationOf(r.store.longest(e, found))
}
