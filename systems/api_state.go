package systems

import (
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/schema"
)

type stateType struct {
	// group is the part that proxies see.
	group
	// index is its place in Move.states, and offset that in packed state.
	index, offset int
	initial       unsafe.Pointer
	// usual is initial, as the server hashes it.
	usual   schema.Usual
	mayWait func(before, after []byte) bool
	labels  []label
	app     *ecs.App
}

// StateHandle reads and writes a plugin's predicted state during a move.
type StateHandle[T any] struct{ state *stateType }

// Predicted makes T a component of every character that is saved, restored,
// compared and corrected with its movement. Asking again gives the same handle.
//
// T is a struct of numbers and bools, and is never rounded. Its tags:
//
//	`net:"proxy"`            other players see the field
//	`net:"proxy,step=0.01"`  to this precision; otherwise as a float32
//	`net:"proxy,angle"`      as degrees in 16 bits, blended the short way round
//	`net:"discrete"`         a move that changes it is sent at once, as for any bool
func Predicted[T any](app *ecs.App) StateHandle[T] {
	c := registering(app, "Predicted")
	if state := c.stateOf(reflect.TypeFor[T]()); state != nil {
		return StateHandle[T]{state}
	}
	state := &stateType{group: newGroup[T](app, func(f *schema.Field) bool { return f.Proxy }), initial: unsafe.Pointer(new(T)), app: app}
	refuseTags[T](app, "in predicted state: it is for an Input", "press")
	for _, field := range state.layout.Fields {
		if field.Owner || field.Position {
			_ = app.Fail(fmt.Errorf("%s.%s: owner and position are tags for Replicated; predicted state is the owner's alone unless tagged proxy", state.layout.Name, field.Path))
		}
	}
	c.states = append(c.states, state)
	c.attach(state.component)
	return StateHandle[T]{state}
}

func (c *core) stateOf(t reflect.Type) *stateType {
	for _, state := range c.states {
		if state.layout.Type == t {
			return state
		}
	}
	return nil
}

// Of returns the character's state.
func (h StateHandle[T]) Of(m *Move) *T { return (*T)(m.stateOf(h.state)) }

// Default sets the state that a character spawns with, in place of zero.
func (h StateHandle[T]) Default(state T) StateHandle[T] {
	*(*T)(made(h.state).initial) = state
	return h
}

// DelayWhen decides whether a move that took the state from before to after
// may wait to be combined. If not, it is sealed and sent at once.
func (h StateHandle[T]) DelayWhen(may func(before, after *T) bool) StateHandle[T] {
	var before, after T
	made(h.state).mayWait = func(packedBefore, packedAfter []byte) bool {
		h.state.layout.Unpack(unsafe.Pointer(&before), packedBefore)
		h.state.layout.Unpack(unsafe.Pointer(&after), packedAfter)
		return may(&before, &after)
	}
	return h
}

// Blend changes how a proxy's fields are drawn between two snapshots. On entry,
// shown has floats mixed by share, and everything else as in from.
func (h StateHandle[T]) Blend(blend func(shown, from, to *T, share float64)) StateHandle[T] {
	setBlend(&made(h.state).group, blend)
	return h
}

// OptionalHandle reads the state of a plugin that the game may not have.
type OptionalHandle[T any] struct{ state **stateType }

// Optional is for working with another plugin without depending on it.
func Optional[T any](app *ecs.App) OptionalHandle[T] {
	c, state := registering(app, "Optional"), new(*stateType)
	c.whenStarted(func() { *state = c.stateOf(reflect.TypeFor[T]()) })
	return OptionalHandle[T]{state}
}

// Of returns the character's state, or nil if no plugin made T predicted.
func (h OptionalHandle[T]) Of(m *Move) *T {
	if *made(h.state) == nil {
		return nil
	}
	return (*T)(m.stateOf(*h.state))
}

// Attach makes T a plain component of every character, which is neither
// predicted nor sent. It starts as zero. Steps must not read it.
func Attach[T any](app *ecs.App) {
	registering(app, "Attach").attach(arche.ComponentID[T](app.World()))
}
