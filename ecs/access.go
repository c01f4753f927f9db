package ecs

import (
	"reflect"
	"sync/atomic"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// Get returns an entity's component, or nil if it has none or is gone. A
// character has the components of listed plugins alone. The pointer goes stale
// once any entity or component is added or removed.
func Get[T any](app *App, e Entity) *T { return (*T)(get(app, e, reflect.TypeFor[T]())) }

func get(app *App, e Entity, t reflect.Type) unsafe.Pointer {
	id, known := componentID(app, t)
	if !known || !Alive(app, e) {
		return nil
	}
	return app.world.GetUnchecked(e, id)
}

// Set gives an entity a component, or replaces the component that it has. An arche
// listener sees the new value. Set does nothing to an entity that is gone.
func Set[T any](app *App, e Entity, component T) {
	if existing := Get[T](app, e); existing != nil {
		*existing = component
	} else if Alive(app, e) {
		app.editor.AddWith(e, arche.ComponentID[T](app.world), func(Entity) { *Get[T](app, e) = component })
	}
}

// Remove takes a component from an entity, if it has one.
func Remove[T any](app *App, e Entity) {
	if Get[T](app, e) != nil {
		app.editor.Remove(e, arche.ComponentID[T](app.world))
	}
}

// RemoveEntity removes an entity at once, if it exists. For a networked entity,
// Server.Despawn also tells the game.
func RemoveEntity(app *App, e Entity) {
	if Alive(app, e) {
		app.editor.RemoveEntity(e)
	}
}

// Alive reports whether an entity exists. The zero Entity does not, and no entity
// does for an app whose world has been reset.
func Alive(app *App, e Entity) bool {
	app.mustBeMade()
	return !e.IsZero() && !app.worldWasReset() && app.world.Alive(e)
}

// Each visits every entity that has a T. Until it returns, no entity or
// component can be added or removed.
func Each[T any](app *App, visit func(e Entity, component *T)) {
	id, known := componentID(app, reflect.TypeFor[T]())
	if !known || app.worldWasReset() {
		return
	}
	filter := &private[filterOf[T]](app).mask
	filter.Set(id, true)
	query := app.world.Query(filter)
	// A query unlocks the world when it ends, which a panic in visit would skip.
	ended := false
	defer func() {
		if !ended {
			query.Close()
		}
	}()
	for query.Next() {
		visit(query.Entity(), (*T)(query.Get(id)))
	}
	ended = true
}

// filterOf keeps a query's filter on the heap once, not once a call.
type filterOf[T any] struct{ mask arche.Mask }

// componentID never registers a type during a query, where arche would panic.
func componentID(app *App, t reflect.Type) (arche.ID, bool) {
	app.mustBeMade()
	key := reflect.ValueOf(t).UnsafePointer()
	if known := app.components.entry(key).Load(); known != nil && known.key == key {
		return known.id, true
	}
	if app.world.IsLocked() && !registered(app.world, t) {
		return arche.ID{}, false
	}
	// If two workers do this at once, one's entry may be lost, and is made again by a later call.
	known := &knownComponent{key, arche.TypeID(app.world, t)}
	app.components.entry(key).Store(known)
	return known.id, true
}

// componentIDs is an open-addressed table by the address of a type's descriptor. Get is called for each character in
// each frame, and spent most of its time in a map. A world has at most arche.MaskTotalBits types, so the table is never full.
type componentIDs [2 * arche.MaskTotalBits]atomic.Pointer[knownComponent]

type knownComponent struct {
	key unsafe.Pointer
	id  arche.ID
}

// entry returns where the table has a type, or would have it.
func (c *componentIDs) entry(key unsafe.Pointer) *atomic.Pointer[knownComponent] {
	for at := uint32(uintptr(key)) * 0x9e3779b1 >> 16; ; at++ {
		entry := &c[at%uint32(len(c))]
		if known := entry.Load(); known == nil || known.key == key {
			return entry
		}
	}
}

func registered(world *World, t reflect.Type) bool {
	for _, id := range arche.ComponentIDs(world) {
		if info, _ := arche.ComponentInfo(world, id); info.Type == t {
			return true
		}
	}
	return false
}
