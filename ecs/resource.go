package ecs

import (
	"fmt"
	"reflect"
	"sync"

	arche "github.com/mlange-42/arche/ecs"
)

// Resource returns the world's resource of type T, which is the value that
// arche's GetResource returns. If the world has none, Resource adds a zero T.
//
// A resource that this call adds belongs to the app, so a later app over the same
// world starts without it. A resource that the game adds through arche stays.
func Resource[T any](app *App) *T { return app.resource(reflect.TypeFor[*T]()).(*T) }

func (a *App) resource(pointer reflect.Type) any {
	a.mustBeMade()
	t := pointer.Elem()
	found := a.findResource(t)
	if found == nil {
		found = a.addResource(t, reflect.New(t).Interface())
	}
	if reflect.TypeOf(found) != pointer {
		panic(fmt.Sprintf("ecs: the world's resource of type %v holds a %T, want a pointer to that type", t, found))
	}
	return found
}

// resourceTable is an app's index of the world's resources. It has a lock because
// steps on several workers can ask for a resource, and arche has no lock.
type resourceTable struct {
	sync.RWMutex
	byType map[reflect.Type]resourceEntry
}

type resourceEntry struct {
	id arche.ResID
	// added is the value that this app added to the world, if any.
	added any
}

func (a *App) findResource(t reflect.Type) any {
	a.resources.RLock()
	defer a.resources.RUnlock()
	entry, known := a.resources.byType[t]
	if !known {
		return nil
	}
	return a.valueOf(entry)
}

// valueOf lets an app that has lost its world keep the resources that it added, so
// that its plugins neither find their state zeroed nor use another app's.
func (a *App) valueOf(entry resourceEntry) any {
	if entry.added != nil && a.Err() != nil {
		return entry.added
	}
	return a.world.Resources().Get(entry.id)
}

func (a *App) addResource(t reflect.Type, zero any) any {
	a.resources.Lock()
	defer a.resources.Unlock()
	entry := a.resources.byType[t]
	entry.id = arche.ResourceTypeID(a.world, t)
	resource := a.valueOf(entry)
	if resource == nil {
		resource, entry.added = zero, zero
		if a.Err() == nil {
			a.world.Resources().Add(entry.id, zero)
		}
	}
	a.resources.byType[t] = entry
	return resource
}

// withdrawResources removes the resources that the app added from the world, and
// returns a function that puts them back.
func (a *App) withdrawResources() (restore func()) {
	resources := a.world.Resources()
	var withdrawn []resourceEntry
	for _, entry := range a.resources.byType {
		if entry.added != nil && resources.Get(entry.id) == entry.added {
			resources.Remove(entry.id)
			withdrawn = append(withdrawn, entry)
		}
	}
	return func() {
		for _, entry := range withdrawn {
			if !resources.Has(entry.id) {
				resources.Add(entry.id, entry.added)
			}
		}
	}
}

// private returns the app's one value of a type of this package's. Such values take
// no place among the world's resources, of which arche allows only 256.
func private[T any](app *App) *T { return app.private(reflect.TypeFor[T]()).(*T) }

func (a *App) private(t reflect.Type) any {
	a.mustBeMade()
	value, ok := a.privates.Load(t)
	if !ok {
		value, _ = a.privates.LoadOrStore(t, reflect.New(t).Interface())
	}
	return value
}
