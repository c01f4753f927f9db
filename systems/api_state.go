package systems

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// StateHandle reads and writes a plugin's predicted state during a move.
type StateHandle[T any] struct{ state *catalog.State }

// Predicted makes T a component of every character that is saved, restored,
// compared and corrected with its movement. Asking again gives the same handle.
//
// T is a struct of numbers and bools, and is never rounded. Its tags:
//
//	`net:"proxy"`            other players see the field
//	`net:"proxy,step=0.01"`  to this precision; otherwise as a float32
//	`net:"proxy,angle"`      as degrees in 16 bits, blended the short way round
//	`net:"discrete"`         a move that changes it is sent at once, as for any bool
//	`net:"used"`             on a uint64 with a bit for each element in use of the array that ends T.
//	                         The other elements must be zero, and those at the end cost a move nothing.
//	                         With 65 to 128 elements each bit stands for two, and so on
func Predicted[T any](app *ecs.App) StateHandle[T] {
	return StateHandle[T]{catalog.DeclareState[T](app, declaring(app, "Predicted").catalog)}
}

// Of returns the character's state.
func (h StateHandle[T]) Of(m *Move) *T { return mover.MustStateOf[T](m.bound(), made(h.state)) }

// Default sets the state that a character spawns with, in place of zero.
func (h StateHandle[T]) Default(state T) StateHandle[T] {
	catalog.SetDefault(made(h.state), state)
	return h
}

// DelayWhen decides whether a move that took the state from before to after
// may wait to be combined. If not, it is sealed and sent at once.
func (h StateHandle[T]) DelayWhen(may func(before, after *T) bool) StateHandle[T] {
	catalog.SetMayWait(made(h.state), may)
	return h
}

// Blend changes how a proxy's fields are drawn between two snapshots. On entry,
// shown has floats mixed by share, and everything else as in from.
func (h StateHandle[T]) Blend(blend func(shown, from, to *T, share float64)) StateHandle[T] {
	catalog.SetBlend(&made(h.state).Group, blend)
	return h
}

// Label names a part of the state in corrections and plugintest reports, which list
// it ahead of other fields and of later labels. Use it for an array whose
// indexes would tell a reader nothing. path is written as in Go: "Slots[2]".
func (h StateHandle[T]) Label(path, name string) StateHandle[T] {
	made(h.state).Label(path, name)
	return h
}

// OptionalHandle reads the state of a plugin that the game may not have.
type OptionalHandle[T any] struct{ state **catalog.State }

// Optional is for working with another plugin without depending on it.
func Optional[T any](app *ecs.App) OptionalHandle[T] {
	declaring(app, "Optional")
	c, state := coreOf(app), new(*catalog.State)
	c.whenStarted(func() { *state = catalog.Find[T](c.catalog.States) })
	return OptionalHandle[T]{state}
}

// Of returns the character's state, or nil if none of its plugins made T predicted.
func (h OptionalHandle[T]) Of(m *Move) *T {
	if *made(h.state) == nil {
		return nil
	}
	return mover.StateOf[T](m.bound(), *h.state)
}

// Attach makes T a plain component of every character, which is neither
// predicted nor sent. It starts as zero. Steps must not read it.
func Attach[T any](app *ecs.App) {
	declaring(app, "Attach").catalog.Attach(app, arche.ComponentID[T](app.World()))
}
