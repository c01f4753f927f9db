package ecs

import (
	"errors"

	arche "github.com/mlange-42/arche/ecs"
)

// tenancy is the resource in which a world records the app that it serves.
// World.Reset removes every resource, which is how an app detects a reset.
type tenancy struct {
	id  arche.ResID
	app *App
}

var (
	errWorldLost  = errors.New("ecs: another app has been built over this app's world: a server and a client need a world each")
	errWorldReset = errors.New("ecs: this app's world has been reset, which removed the app's entities and resources: build a new app over it with ecs.NewIn")
)

// Err returns why the app has stopped for good, or nil. An app stops when its
// world is reset with arche's World.Reset, or when another app is built over its world.
func (a *App) Err() error {
	switch {
	case a == nil || a.world == nil:
		return errNotMade
	case a.worldWasReset():
		return errWorldReset
	case a.tenancy.app != a:
		return errWorldLost
	}
	return nil
}

func (a *App) worldWasReset() bool {
	current, _ := a.world.Resources().Get(a.tenancy.id).(*tenancy)
	return current != a.tenancy
}

// takeWorld makes the world serve this app. It returns a function that gives the
// world back to the previous app, for when this app fails to start.
func (a *App) takeWorld() (giveBack func()) {
	id := arche.ResourceID[tenancy](a.world)
	if !a.world.Resources().Has(id) {
		a.world.Resources().Add(id, &tenancy{id: id})
	}
	a.tenancy = a.world.Resources().Get(id).(*tenancy)
	previous, restore := a.tenancy.app, func() {}
	if previous != nil {
		restore = previous.withdrawResources()
	}
	a.tenancy.app = a
	return func() {
		a.withdrawResources()
		restore()
		a.tenancy.app = previous
	}
}
