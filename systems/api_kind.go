package systems

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
)

// Kind is a plugin that names a kind of character. List it on server and clients.
//
// A character of the kind has the components and steps of its Plugins, and of the
// plugins that those include or require. Other plugins cost it nothing. A character
// with no kind has every plugin of the app, including every kind's.
type Kind struct {
	Name string
	// Plugins are the kind's plugins. A plugin that calls Config may have different parameters here than in the app.
	Plugins []ecs.Plugin
	// Settings default to Movement.Settings.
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
	if kind := ecs.Resource[core](app).kindOf(e); kind != nil {
		return kind.Catalog.Name
	}
	return ""
}

// kindOf returns nil for an entity that is not a character.
func (c *core) kindOf(e ecs.Entity) *kinds.Kind {
	var kind *catalog.Catalog
	switch {
	case c.programs == nil:
	case c.client != nil:
		kind = c.client.proxies.KindOf(IDOf(c.app, e))
	case c.server().byEntity[e] != nil && c.server().byEntity[e].character != nil:
		kind = c.server().byEntity[e].Kind
	}
	if kind == nil {
		return nil
	}
	return c.kinds.List[kind.Kind]
}

// KindChanged tells the server, the owner and viewers that a character is of another kind. A client
// hears it as its own copy of the character changes, so two quick changes may reach it as one.
type KindChanged struct{ From, To string }

// SetKind changes a character's kind, and emits KindChanged. The character takes the new kind's
// Settings and tuning, and keeps the rest of the state that both kinds have. A modifier, a ride or
// another Span that the new kind has no plugin for ends with its usual event, and its End runs. As
// after a respawn, the owner's moves in flight are dropped, and the owner hears Possessed.
func (s *Server) SetKind(e ecs.Entity, kind string) error {
	n, err := s.character(e)
	if err = cmp.Or(err, s.readyToAdd()); err != nil {
		return fmt.Errorf("setting a kind: %w", err)
	}
	to, err := s.core.kinds.Find(kind)
	if err != nil || to.Catalog == n.Kind {
		return err
	}
	n.character.EndWait(&s.authority)
	s.restart(n)
	next := &NextKind{Name: kind, program: s.core.programs[to.Catalog.Kind]}
	s.change(n, wire.CauseEffect, next.runHooks)
	s.refreshSpans(n)
	was := n.Kind
	n.Kind = to.Catalog
	if s.core.pages != nil {
		s.core.pages.Set(e, to.Shown(&to.Template))
	}
	s.roster.Reshape(&n.Record, n.Kind.Rows.Format)
	n.character.SetKind(&s.authority, n.Kind)
	s.change(n, wire.CauseEffect, func(m *Move) {
		m.takeKind(was)
		if !to.HasMode(m.State.Mode) {
			m.State.Mode = components.Falling
		}
		for _, run := range next.afterwards {
			run(m)
		}
	})
	s.syncSpans(n)
	ecs.Emit(s.core.app, e, KindChanged{was.Name, kind})
	return nil
}

// takeKind gives a character its kind's tuning. was is its last kind, or nil for a new character.
func (m *Move) takeKind(was *catalog.Catalog) {
	m.program.kind.Begin(m.runner, was)
	m.findValues()
}

// Provide attaches a value to every character that has the calling plugin, for another plugin's steps
// to find with Provided. Call it from Build. Use it to collect hooks from other plugins, as sprint.Veto
// does: a list in a resource would be the same for every kind of character.
func Provide[T any](app *ecs.App, value T) {
	c := declaring(app, "Provide")
	c.code.provided = append(c.code.provided, ownedBy(app, func(p *program) {
		p.provided[reflect.TypeFor[T]()] = append(providedIn[T](p), value)
	}))
}

// Provided returns the values of type T that the character's plugins provide.
func Provided[T any](m *Move) []T {
	m.bound()
	return providedIn[T](m.program)
}

func providedIn[T any](p *program) []T {
	if len(p.provided) == 0 {
		return nil
	}
	list, _ := p.provided[reflect.TypeFor[T]()].([]T)
	return list
}

// ProvidedTo is Provided for a character outside a move.
func ProvidedTo[T any](app *ecs.App, e ecs.Entity) []T {
	c := ecs.Resource[core](app)
	if kind := c.kindOf(e); kind != nil {
		return providedIn[T](c.programs[kind.Catalog.Kind])
	}
	return nil
}
