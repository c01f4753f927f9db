// Package perkind lets a plugin's systems use the figures of each character's kind.
// Steps need no help, but systems are added by the app's own value alone.
package perkind

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/rebuild"
	"github.com/surefoot-go/surefoot/systems"
)

// Table has a T for each kind of character.
type Table[T any] struct {
	app    *ecs.App
	usual  *T
	byKind map[string]*T
}

// New returns a table that is filled as the app starts: from each kind's value of
// plugin P, and from the app's for a kind that lists none. Call it from Build.
func New[P ecs.Plugin, T any](app *ecs.App, usual P, derive func(P) T) *Table[T] {
	t := &Table[T]{app: app, usual: new(derive(usual)), byKind: map[string]*T{}}
	app.AtStart(func() error {
		for _, built := range ecs.Resource[rebuild.Plugins](app).Built {
			kind, _ := as[systems.Kind](built)
			for _, plugin := range kind.Plugins {
				if own, ok := as[P](plugin); ok {
					t.byKind[kind.Name] = new(derive(own))
				}
			}
		}
		return nil
	})
	return t
}

// Of returns the entry of a character's kind.
func (t *Table[T]) Of(e ecs.Entity) *T {
	if len(t.byKind) == 0 {
		return t.usual
	}
	if own := t.byKind[systems.KindOf(t.app, e)]; own != nil {
		return own
	}
	return t.usual
}

// as takes a plugin that was listed by value or by pointer.
func as[P any](plugin any) (P, bool) {
	if pointer, ok := plugin.(*P); ok && pointer != nil {
		return *pointer, true
	}
	value, ok := plugin.(P)
	return value, ok
}
