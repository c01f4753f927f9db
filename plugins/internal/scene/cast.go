package scene

import (
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
)

// Character is the components of one character that every drawing plugin reads.
type Character struct {
	Entity   ecs.Entity
	State    *components.Movement
	Settings *components.Settings
	Shown    *components.Shown
	Footing  *Footing
	query    *arche.Query
}

// Part is a type of component, for reading it from each character of a frame without a lookup.
type Part[T any] struct{ id arche.ID }

// PartOf returns the part for a type. Call it from Build.
func PartOf[T any](app *ecs.App) Part[T] { return Part[T]{arche.ComponentID[T](app.World())} }

// Of returns the character's component, or nil if it has none.
func (p Part[T]) Of(c *Character) *T { return (*T)(c.query.Get(p.id)) }

// Cast is the characters that have a T.
type Cast[T any] struct {
	world    *ecs.World
	own      Part[T]
	state    Part[components.Movement]
	settings Part[components.Settings]
	shown    Part[components.Shown]
	footing  Part[Footing]
	// filter, query and visited are fields, so that a frame allocates nothing.
	filter  arche.Mask
	query   arche.Query
	visited Character
}

// CastOf returns the cast for a type of component. Call it from Build.
func CastOf[T any](app *ecs.App) *Cast[T] {
	c := &Cast[T]{
		world: app.World(), own: PartOf[T](app), state: PartOf[components.Movement](app),
		settings: PartOf[components.Settings](app), shown: PartOf[components.Shown](app), footing: PartOf[Footing](app),
	}
	c.filter = arche.All(c.own.id, c.state.id, c.settings.id, c.shown.id, c.footing.id)
	return c
}

// Each visits every character of the cast. visit must not add or remove anything.
func (c *Cast[T]) Each(visit func(*Character, *T)) {
	v := &c.visited
	v.query = &c.query
	for c.query = c.world.Query(&c.filter); c.query.Next(); {
		v.Entity, v.State, v.Settings, v.Shown, v.Footing = c.query.Entity(), c.state.Of(v), c.settings.Of(v), c.shown.Of(v), c.footing.Of(v)
		visit(v, c.own.Of(v))
	}
}
