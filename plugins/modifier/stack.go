package modifier

import (
	"fmt"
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
	_ = app.Fail(r.define(app, k, from))
	return Stack{r, r.byName[k.Name]}
}

// open returns a character's stack, which later moves will then visit.
func (r *registry) open(m *systems.Move, k *kind) *stack {
	r.state.Of(m).active |= k.bit()
	return &r.inMove(m)[k.index]
}

// Hold gives the character an instance for this move alone, so call it in every
// move that the kind should be on for. After the step "modifier", it counts for
// the next move. A level below 1 does nothing, and one past the top is the top.
func (s Stack) Hold(m *systems.Move, level int) {
	if level < 1 {
		return
	}
	k, stack := s.kind, s.registry.open(m, s.kind)
	if holds := &stack.Holding; holds.Count < maxInstances || k.Resolve != Average {
		total, count := k.combine(int(holds.Value), int(holds.Count), min(level, k.top()))
		*holds = tally{uint8(min(total, math.MaxUint8)), uint8(min(count, maxInstances))}
	}
	k.restrict(m, stack)
}

// Add gives the character an instance that lasts for a while, or UntilRemoved.
func (s Stack) Add(m *systems.Move, level int, duration time.Duration) (Handle, error) {
	left, err := s.kind.check(level, duration)
	if err != nil {
		return Handle{}, err
	}
	state, stack := s.registry.state.Of(m), s.registry.open(m, s.kind)
	number := stack.unused(&state.predicted, byStep)
	stack.push(uint8(level), left, number)
	s.kind.settle(m, stack)
	s.kind.restrict(m, stack)
	return Handle{m.ID, s.kind.id, number}, nil
}

// Remove ends an instance, if the character still has it.
func (s Stack) Remove(m *systems.Move, instance Handle) {
	if instance.character == m.ID && instance.kind == s.kind.id {
		s.registry.removeIf(m, s.kind, func(number uint16) bool { return number == instance.number })
	}
}

// Clear ends all of the character's instances, except those that are held.
func (s Stack) Clear(m *systems.Move) {
	s.registry.removeIf(m, s.kind, func(uint16) bool { return true })
}

// Level returns the character's level, or zero. This move's holds count from the
// step "modifier" on, and the last move's until then.
func (s Stack) Level(m *systems.Move) int {
	return min(int(s.registry.inMove(m)[s.kind.index].Level), s.kind.top())
}

func (r *registry) removeIf(m *systems.Move, k *kind, ends func(number uint16) bool) {
	s := &r.inMove(m)[k.index]
	for i := s.count() - 1; i >= 0; i-- {
		if ends(s.Numbers[i]) {
			s.drop(i)
		}
	}
	k.settle(m, s)
}

// unused advances a counter to a number that no instance has.
func (s *stack) unused(counter *uint16, mark uint16) uint16 {
	for {
		*counter++
		if number := *counter%byStep | mark; !slices.Contains(s.Numbers[:s.count()], number) {
			return number
		}
	}
}

// check returns an instance's duration in ticks.
func (k *kind) check(level int, duration time.Duration) (uint32, error) {
	switch {
	case level < 1 || level > k.top():
		return 0, fmt.Errorf("modifier %q has no level %d, want 1 to %d", k.Name, level, k.top())
	case duration == UntilRemoved:
		return endless, nil
	case duration <= 0 || duration > maxDuration:
		return 0, fmt.Errorf("modifier %q cannot last %v, want above 0 and at most %v, or UntilRemoved", k.Name, duration, maxDuration)
	}
	return ticksOf(duration), nil
}

// Level returns a character's resolved level, or zero. It works on the owner,
// the server and proxies.
func (k Kind) Level(app *ecs.App, e ecs.Entity) int {
	if s := k.stackOf(app, e); s != nil {
		return int(s.Level)
	}
	return 0
}

// Remaining returns the time left of a character's longest instance, which may
// be UntilRemoved. Holds count for nothing, and a proxy has zero.
func (k Kind) Remaining(app *ecs.App, e ecs.Entity) time.Duration {
	s := k.stackOf(app, e)
	if s == nil {
		return 0
	}
	if left := slices.Max(s.Left[:]); left != endless {
		return time.Duration(left) * tick
	}
	return UntilRemoved
}

func (k Kind) stackOf(app *ecs.App, e ecs.Entity) *stack {
	if r, found, err := k.in(app); err == nil {
		if stacks := r.of(e); stacks != nil {
			return &stacks[found.index]
		}
	}
	return nil
}
