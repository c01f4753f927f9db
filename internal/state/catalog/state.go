package catalog

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// State is one type of predicted state.
type State struct {
	// Group is the part that proxies see.
	Group
	// Index is its place among a character's states, and Offset is its place in packed state.
	Index, Offset int
	// Lasting says that a respawn does not reset it.
	Lasting bool
	// Usual is the default, as the server hashes it.
	Usual schema.Usual
	// MayWait is the plugin's DelayWhen, over this state's packed form. It may be nil.
	MayWait func(before, after []byte) bool

	initial unsafe.Pointer
	labels  []label
}

// newState describes a type. It is usable even with an error.
func newState(w *arche.World, t reflect.Type) (*State, error) {
	group, err := newGroup(w, t, func(f *schema.Field) bool { return f.Proxy })
	return &State{Group: group, initial: reflect.New(t).UnsafePointer()}, err
}

// SetDefault sets the value that a character spawns with.
func SetDefault[T any](s *State, value T) { *(*T)(s.initial) = value }

// Default returns the value that a character spawns with, which can be written until LayOut.
func (s *State) Default() unsafe.Pointer { return s.initial }

// SetMayWait sets the state's MayWait.
func SetMayWait[T any](s *State, may func(before, after *T) bool) {
	var before, after T
	s.MayWait = func(packedBefore, packedAfter []byte) bool {
		s.Layout.Unpack(unsafe.Pointer(&before), packedBefore)
		s.Layout.Unpack(unsafe.Pointer(&after), packedAfter)
		return may(&before, &after)
	}
}

// MovementIn returns the Movement within packed state.
func (c *Catalog) MovementIn(packed []byte) (movement components.Movement) {
	c.Movement.Layout.Unpack(unsafe.Pointer(&movement), packed[c.Movement.Offset:])
	return movement
}

// Hash digests some of the states within packed state.
func Hash(packed []byte, states ...*State) uint32 {
	var h schema.Hash
	for _, state := range states {
		h.AddPacked(state.Layout, packed[state.Offset:])
	}
	return h.Sum()
}

// numberStates puts the plugins' state ahead of the motor's. The first field
// to differ is then more likely the cause of a desync than its result.
func (c *Catalog) numberStates() error {
	if err := c.trimCounts(); err != nil {
		return err
	}
	last := []*State{c.Settings, c.Movement, c.Books, c.Clock}
	sortByName(c.States, func(s *State) string { return s.Layout.Name })
	c.States = slices.DeleteFunc(c.States, func(s *State) bool { return slices.Contains(last, s) })
	c.States = append(c.States, last...)
	for i, state := range c.States {
		state.Index = i
	}
	return nil
}

func (c *Catalog) layOutState() error {
	var layouts []*schema.Layout
	var hash schema.Hash
	for _, state := range c.States {
		state.Offset = len(c.Types.Spawn)
		layouts = append(layouts, state.Layout)
		if state.Layout.HasFloats() {
			c.WithFloats = append(c.WithFloats, state)
		}
		c.Types.Spawn = append(c.Types.Spawn, make([]byte, state.Layout.Size)...)
		state.Layout.Pack(c.Types.Spawn[state.Offset:], state.initial)
		state.Usual = hash.Learn(state.Layout, state.initial, make([]byte, state.Layout.Size))
	}
	c.Types.State = schema.Join(layouts)
	c.Reported = c.labelFields()
	if field := c.Types.State.NotFinite(c.Types.Spawn); field != nil {
		return fmt.Errorf("the default of %s is not finite", field.Path)
	}
	if size := len(c.Types.Spawn); size > schema.MaxSize {
		return fmt.Errorf("predicted state takes %d bytes in all, over the limit of %d", size, schema.MaxSize)
	}
	return nil
}

// trimCounts keeps one event count for each type of event, under that type's name.
func (c *Catalog) trimCounts() error {
	if len(c.Events) > books.MaxEventTypes {
		return fmt.Errorf("there are %d types of event, over the limit of %d", len(c.Events), books.MaxEventTypes)
	}
	first := len(c.Books.Layout.Fields) - books.MaxEventTypes
	c.Books.Layout = c.Books.Layout.First(first + len(c.Events))
	for i, event := range c.Events {
		c.Books.Layout.Fields[first+i].Path = event.Layout.Name
	}
	return nil
}

// StateIn returns a state with its proxy fields as a row has them, and the rest as it spawns.
func StateIn[T any](s *State, row []uint32) T {
	value := *(*T)(s.initial)
	for i := range s.lanes {
		s.lanes[i].Set(unsafe.Pointer(&value), row[s.first+i])
	}
	return value
}
