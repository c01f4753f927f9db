package systems

import (
	"cmp"
	"fmt"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
)

// Kind is a plugin that names a kind of character. List it on server and clients.
//
// A character of the kind has the components and steps of its Plugins, and of
// those that they include or require, and pays for no others. One that is given
// no kind has every plugin of the app, those of all kinds among them.
type Kind struct {
	Name string
	// Plugins may have other figures than the app's own values of them. Build is
	// then called again with each, and its systems and handlers are ignored.
	Plugins []ecs.Plugin
	// Settings default to those of Movement.
	Settings *components.Settings
}

// PluginName tells kinds apart.
func (k Kind) PluginName() string { return "kind " + k.Name }

// Build implements ecs.Plugin.
func (k Kind) Build(app *ecs.App) error {
	for _, plugin := range k.Plugins {
		switch plugin.(type) {
		case Kind, *Kind, Movement, *Movement, *Server, *Client:
			return fmt.Errorf("a %T belongs to the app, not to a kind", plugin)
		}
	}
	return coreOf(app).kinds.Add(kinds.Spec(k))
}

// KindOf returns the name of a character's kind, on the server and on any client.
// It is "" for the default kind, and for any other entity.
func KindOf(app *ecs.App, e ecs.Entity) string {
	c := ecs.Resource[core](app)
	if c.client != nil {
		return c.client.proxies.KindOf(IDOf(app, e))
	}
	if c.server != nil && c.server.byEntity[e] != nil {
		return c.server.byEntity[e].Kind.Name
	}
	return ""
}

// SetKind changes a character's kind. It takes the new kind's Settings and tuning,
// and keeps the rest of the state that both kinds have. As after a respawn, its
// owner's moves in flight are dropped, and the owner hears Possessed. No event tells
// the server or proxies, nor of a modifier or a ride that ends with it: poll those.
func (s *Server) SetKind(e ecs.Entity, kind string) error {
	n, err := s.character(e)
	if err = cmp.Or(err, s.readyToAdd()); err != nil {
		return fmt.Errorf("setting a kind: %w", err)
	}
	to, err := s.core.kinds.Find(kind)
	if err != nil || to.Catalog == n.Kind {
		return err
	}
	s.restart(n)
	n.Kind = to.Catalog
	s.roster.Reshape(&n.Record, n.Kind.Rows.Format)
	n.character.SetKind(&s.authority, n.Kind)
	s.change(n, wire.CauseEffect, func(m *Move) {
		s.core.kinds.TakeTemplate(m.runner)
		if !to.HasMode(m.State.Mode) {
			m.State.Mode = components.Falling
		}
	})
	return nil
}

// Provide gives a value to the characters that have the plugin which is being
// built, for another plugin's steps to find with Provided. It is how one plugin
// takes hooks from others, where a list in a resource would be the same for every kind.
func Provide[T any](app *ecs.App, value T) { mover.Provide(app, declaring(app, "Provide"), value) }

// Provided returns the values of type T that the character's plugins provide.
func Provided[T any](m *Move) []T { return mover.Provided[T](m.program()) }

// ProvidedTo is Provided for one of a server's characters, outside a move.
func ProvidedTo[T any](app *ecs.App, e ecs.Entity) []T {
	c := ecs.Resource[core](app)
	if c.server == nil || c.server.byEntity[e] == nil {
		return nil
	}
	return mover.Provided[T](c.kinds.OfKind(c.server.byEntity[e].Kind.Kind))
}
