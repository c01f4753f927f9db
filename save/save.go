package save

import (
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
	"github.com/surefoot-go/surefoot/systems"
)

// Character saves one of a server's characters, and leaves it as it is. Call it
// from a system or an event handler, not from a step. One build saves the same
// state as the same bytes.
func Character(app *ecs.App, e ecs.Entity) ([]byte, error) {
	data, err := encode(app, e)
	if err != nil {
		return nil, fmt.Errorf("saving a character: %w", err)
	}
	return data, nil
}

func encode(app *ecs.App, e ecs.Entity) ([]byte, error) {
	g, err := gameOf(app)
	if err != nil {
		return nil, err
	}
	if ecs.Get[components.Clock](app, e) == nil {
		return nil, fmt.Errorf("entity %d is not a character", e.ID())
	}
	kind, err := g.kinds.Find(systems.KindOf(app, e))
	if err != nil {
		return nil, err
	}
	var c *Copy
	g.store.Foresee(e, func() { c = g.copyOf(e, kind) })
	d, err := g.describe(c, kind)
	if err != nil {
		return nil, err
	}
	return d.encode()
}

func (g *game) copyOf(e ecs.Entity, kind *kinds.Kind) *Copy {
	c := &Copy{ID: systems.IDOf(g.app, e), Time: g.store.Clock(e).World, Kind: kind.Catalog.Name, values: map[reflect.Type]reflect.Value{}}
	add := func(original reflect.Value) {
		value := reflect.New(original.Type())
		value.Elem().Set(original)
		c.values[original.Type()] = value
	}
	for _, state := range kind.Catalog.States {
		add(reflect.NewAt(state.Layout.Type, g.store.Part(e, state.Component)).Elem())
	}
	for _, component := range g.components {
		if value := component.get(e); !value.IsNil() {
			add(value.Elem())
		}
	}
	return c
}

func (g *game) describe(c *Copy, kind *kinds.Kind) (*document, error) {
	d := &document{Kind: kind.Catalog.Name, Level: g.world().Hash, Fields: map[string]fields{}, Parts: map[string]json.RawMessage{}}
	tuning := &kinds.Tuning{}
	if own := State[kinds.Tuning](c); own != nil {
		tuning = own
		d.Tuning = kind.Named(own)
	}
	defaults, err := g.defaults(kind, tuning)
	if err != nil {
		return nil, err
	}
	for _, p := range g.parts {
		text, err := p.write(c)
		if err != nil {
			return nil, fmt.Errorf("part %q: %w", p.name, err)
		}
		if text != nil {
			d.Parts[p.name] = text
		}
	}
	g.nameMotorState(c, d)
	// A save that could not be opened again would be a character lost.
	if err := checkMotorState(c); err != nil {
		return nil, err
	}
	for _, s := range g.shapes {
		value, has := c.values[s.layout.Type]
		if !has {
			continue
		}
		usual, isPredicted := defaults[s.layout.Type]
		if !isPredicted {
			usual = reflect.New(s.layout.Type)
		}
		if d.Fields[s.name], err = s.write(c, value, usual); err != nil {
			return nil, err
		}
	}
	return d, nil
}
