// Package structure adds and removes components and entities without losing
// what they point to.
//
// arche moves components as plain bytes, with no write barrier, so a collection
// that is under way can miss a string, slice or pointer and free it. A change
// moves two rows: the entity's, and the last of its archetype, which fills the
// gap. An Editor holds typed copies of both for as long as the change takes.
package structure

import (
	"reflect"

	arche "github.com/mlange-42/arche/ecs"
)

// Editor changes one world.
type Editor struct {
	World *arche.World

	// known has the components that have been looked at, and risky those of
	// them that hold pointers.
	known, risky arche.Mask
	types        []*riskyType
	relations    []arche.ID
	// held is a stack, since arche's listeners can start a change inside another.
	held []heldCopy

	// The filters live here so that a query allocates nothing.
	sameComponents arche.MaskFilter
	sameTarget     arche.RelationFilter
}

// riskyType is a component that holds pointers.
type riskyType struct {
	id     arche.ID
	goType reflect.Type
	spare  []reflect.Value
}

type heldCopy struct {
	of    *riskyType
	value reflect.Value
}

// Add gives an entity components that it lacks.
func (e *Editor) Add(entity arche.Entity, ids ...arche.ID) {
	defer e.release(e.hold(entity))
	e.World.Add(entity, ids...)
}

// AddWith gives an entity a component that it lacks, and calls fill before arche
// notifies its listener.
func (e *Editor) AddWith(entity arche.Entity, id arche.ID, fill func(arche.Entity)) {
	defer e.release(e.hold(entity))
	e.World.ExchangeFn(entity, []arche.ID{id}, nil, fill)
}

// Remove takes away components that an entity has.
func (e *Editor) Remove(entity arche.Entity, ids ...arche.ID) {
	defer e.release(e.hold(entity))
	e.World.Remove(entity, ids...)
}

// RemoveEntity removes an entity that is alive.
func (e *Editor) RemoveEntity(entity arche.Entity) {
	defer e.release(e.hold(entity))
	e.World.RemoveEntity(entity)
}

// hold copies the two rows that a change will move, and returns where the
// copies begin in e.held.
func (e *Editor) hold(entity arche.Entity) (first int) {
	first = len(e.held)
	mask := e.World.Mask(entity)
	if !e.known.Contains(&mask) {
		e.learn(entity)
	}
	if !mask.ContainsAny(&e.risky) {
		return first
	}
	last := e.lastBeside(entity, &mask)
	for _, t := range e.types {
		if mask.Get(t.id) {
			e.copy(t, entity)
			e.copy(t, last)
		}
	}
	return first
}

func (e *Editor) copy(t *riskyType, entity arche.Entity) {
	if len(t.spare) == 0 {
		t.spare = append(t.spare, reflect.New(t.goType).Elem())
	}
	value := t.spare[len(t.spare)-1]
	t.spare = t.spare[:len(t.spare)-1]
	value.Set(reflect.NewAt(t.goType, e.World.GetUnchecked(entity, t.id)).Elem())
	e.held = append(e.held, heldCopy{t, value})
}

// release zeroes the copies. Its write barrier shows their pointers to a
// collection that began during the change.
func (e *Editor) release(first int) {
	for _, held := range e.held[first:] {
		held.value.SetZero()
		held.of.spare = append(held.of.spare, held.value)
	}
	e.held = e.held[:first]
}

// lastBeside returns the last entity of an entity's archetype.
func (e *Editor) lastBeside(entity arche.Entity, mask *arche.Mask) arche.Entity {
	e.sameComponents = mask.Exclusive()
	var filter arche.Filter = &e.sameComponents
	for _, relation := range e.relations {
		// Each target of a relation has an archetype of its own.
		if mask.Get(relation) {
			e.sameTarget = arche.NewRelationFilter(&e.sameComponents, e.World.Relations().Get(entity, relation))
			filter = &e.sameTarget
		}
	}
	query := e.World.Query(filter)
	defer query.Close()
	return query.EntityAt(query.Count() - 1)
}

// learn looks at those of an entity's components that are new to the editor.
func (e *Editor) learn(entity arche.Entity) {
	for _, id := range e.World.Ids(entity) {
		if e.known.Get(id) {
			continue
		}
		e.known.Set(id, true)
		info, _ := arche.ComponentInfo(e.World, id)
		if info.IsRelation {
			e.relations = append(e.relations, id)
		}
		if HoldsPointers(info.Type) {
			e.risky.Set(id, true)
			e.types = append(e.types, &riskyType{id: id, goType: info.Type})
		}
	}
}

// HoldsPointers reports whether a value of a type refers to memory that the collector manages.
func HoldsPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return HoldsPointers(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if HoldsPointers(field.Type) {
				return true
			}
		}
		return false
	case reflect.Chan, reflect.Func, reflect.Interface, reflect.Map, reflect.Pointer, reflect.Slice, reflect.String, reflect.UnsafePointer:
		return true
	}
	return false
}
