package mover

import (
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/internal/state/structure"
)

// Store is the characters' components in one ECS world.
type Store struct {
	ECS    *arche.World
	Editor *structure.Editor
	// Catalog is the whole one.
	Catalog *catalog.Catalog
	// Runner is that of the goroutine which calls Update.
	Runner *Runner
	// Foresee, on a server, calls read while a character is as it will be once the effects on their way to its owner have run.
	Foresee func(e arche.Entity, read func())
	// Resizes counts the times that the server has made a character, or changed a capsule, between moves.
	Resizes uint64
	// LargestCapsule is at least the distance from any rewound character's foot to any part of it, along each axis.
	LargestCapsule float64

	shown, owner           arche.ID
	characters, everything arche.Mask
	// unnamed find entities with no network id, and found is memory for those.
	unnamed []arche.MaskFilter
	found   []arche.Entity
	lock    arche.Query
	locks   int

	idFields idFields
	// amongScenery is nil unless the app has scenery.
	amongScenery func(r *Runner, move []uint32, effects *EffectLog)
}

// Start readies the store for a frozen catalog.
func (s *Store) Start(editor *structure.Editor, c *catalog.Catalog) {
	s.ECS = editor.World
	s.Editor = editor
	s.Catalog = c
	s.idFields = findIDFields(c)
	s.shown = arche.ComponentID[components.Shown](s.ECS)
	s.owner = arche.ComponentID[components.Owner](s.ECS)
	s.characters = arche.All(c.Movement.Component, s.shown)
	for _, group := range c.Replicated {
		s.unnamed = append(s.unnamed, arche.All(group.Component).Without(arche.ComponentID[components.NetID](s.ECS)))
	}
}

// Make turns an entity into a character of a kind. was is the kind that it has,
// or nil. It keeps the state that both kinds have, and the rest starts afresh.
func (s *Store) Make(e arche.Entity, was, kind *catalog.Catalog) {
	if was != nil {
		spare := slices.DeleteFunc(slices.Clone(was.Attached), func(id arche.ID) bool { return slices.Contains(kind.Attached, id) })
		s.Editor.Remove(e, spare...)
	}
	before := s.ECS.Mask(e)
	s.Editor.Add(e, slices.DeleteFunc(slices.Clone(kind.Attached), before.Get)...)
	for _, state := range kind.States {
		if was == nil || !before.Get(state.Component) || state == kind.Settings {
			state.Reset(s.Part(e, state.Component))
		}
	}
}

// Unpack sets all of a character's predicted state.
func (s *Store) Unpack(e arche.Entity, kind *catalog.Catalog, packed []byte) {
	for _, state := range kind.States {
		state.Layout.Unpack(s.Part(e, state.Component), packed[state.Offset:])
	}
}

// ResetInput clears all of a character's input but the view, which it sets.
func (s *Store) ResetInput(e arche.Entity, kind *catalog.Catalog, yaw, pitch float64) {
	for _, input := range kind.Inputs {
		input.Zero(s.Part(e, input.Component))
	}
	*Part[components.Input](s, e, s.Catalog.Input.Component) = components.Input{Yaw: yaw, Pitch: pitch}
}

// ShowAll has every character drawn just where it is.
func (s *Store) ShowAll() {
	for query := s.ECS.Query(&s.characters); query.Next(); {
		state := (*components.Movement)(query.Get(s.Catalog.Movement.Component))
		*(*components.Shown)(query.Get(s.shown)) = components.Shown{Position: state.Position, Yaw: state.Yaw}
	}
}

// EachShown visits every character. visit must not add or remove anything.
func (s *Store) EachShown(visit func(arche.Entity, *components.Movement, *components.Shown)) {
	for query := s.ECS.Query(&s.characters); query.Next(); {
		visit(query.Entity(), (*components.Movement)(query.Get(s.Catalog.Movement.Component)), (*components.Shown)(query.Get(s.shown)))
	}
}

// OwnerOf returns the client in any entity's components.Owner, or zero.
func (s *Store) OwnerOf(e arche.Entity) components.ClientID {
	if owner := (*components.Owner)(s.ECS.GetUnchecked(e, s.owner)); owner != nil {
		return owner.Client
	}
	return 0
}

// Lock keeps steps and hooks from adding or removing anything, which would
// leave a runner's pointers stale. An open query is arche's way to lock.
func (s *Store) Lock() {
	s.locks++
	if s.locks == 1 {
		s.lock = s.ECS.Query(&s.everything)
	}
}

// Unlock ends a Lock.
func (s *Store) Unlock() {
	s.locks--
	if s.locks == 0 {
		s.lock.Close()
		s.Runner.Busy = false // a step may have panicked
	}
}

// Movement returns a character's.
func (s *Store) Movement(e arche.Entity) *components.Movement {
	return Part[components.Movement](s, e, s.Catalog.Movement.Component)
}

// Settings returns a character's.
func (s *Store) Settings(e arche.Entity) *components.Settings {
	return Part[components.Settings](s, e, s.Catalog.Settings.Component)
}

// Clock returns a character's.
func (s *Store) Clock(e arche.Entity) *components.Clock {
	return Part[components.Clock](s, e, s.Catalog.Clock.Component)
}

// Shown returns a character's.
func (s *Store) Shown(e arche.Entity) *components.Shown { return Part[components.Shown](s, e, s.shown) }

// Books returns the framework's own state of a character.
func (s *Store) Books(e arche.Entity) *books.Books {
	return Part[books.Books](s, e, s.Catalog.Books.Component)
}

// EventCounts returns a character's count of each type of event.
func (s *Store) EventCounts(e arche.Entity) []uint16 {
	return s.Books(e).Events[:len(s.Catalog.Events)]
}

// Part returns a component that the character must have.
func Part[T any](s *Store, e arche.Entity, id arche.ID) *T { return (*T)(s.Part(e, id)) }

// Part is the function Part, for a type that is known only by its id.
func (s *Store) Part(e arche.Entity, id arche.ID) unsafe.Pointer {
	p := s.ECS.GetUnchecked(e, id)
	if p == nil {
		panic(catalog.Missing(s.ECS, id))
	}
	return p
}
