// Package inspect lets plugintest watch an app's moves from the inside, at no
// cost to the public API or to an app that is not watched.
package inspect

import (
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// Window is a resource of an app, where M is systems.Move. The watcher sets Wrap
// before other plugins are built, and the framework fills in the rest.
type Window[M any] struct {
	// Wrap is given each step as it is added, and returns what runs in its place.
	Wrap func(name string, step func(*M)) func(*M)

	Types     *wire.Types
	Inputs    []Input[M]
	Predicted []arche.ID
	// Reported are the fields of Types.State, in the order of a report.
	Reported []*schema.Field
	// Listeners subscribe to each type of event that a move can emit.
	Listeners map[reflect.Type]Listener
	// Save packs the character's predicted state, as Types.State describes it.
	Save func(m *M, packed []byte)
	// Emitted returns the events that have yet to be delivered.
	Emitted func(m *M) []wire.Payload
	// Applied counts the effects that the server has applied.
	Applied int
}

// Input is one type of input.
type Input[M any] struct {
	Layout    *schema.Layout
	Component arche.ID
	// Of returns the move's copy.
	Of func(m *M) unsafe.Pointer
	// Sendable reports whether the input's codec, if any, takes a value.
	Sendable func(value unsafe.Pointer) bool
}

// Listener calls hear with 1 for an event that the game is given, and -1 for one that is taken back.
type Listener func(hear func(who arche.Entity, count int))
