package save

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// Copy is a character's state while it is being saved or restored, apart from the world.
type Copy struct {
	// ID is the character's network id, and Time is its world time.
	ID   components.NetID
	Time time.Duration
	// Kind names its kind, for systems.ConfigHandle.ForKind.
	Kind string

	// values has a pointer to each of its predicted states and saved components.
	values  map[reflect.Type]reflect.Value
	missing []string
}

// State returns a predicted state or saved component of the copy, or nil if it has none.
func State[T any](c *Copy) *T {
	value, found := c.values[reflect.TypeFor[T]()]
	if !found {
		return nil
	}
	return value.Interface().(*T)
}

// Lacks adds something that the save has, and this game does not, to the MissingError.
func (c *Copy) Lacks(what string) { c.missing = append(c.missing, what) }

// Part adds a value of a plugin's own to every save, under a name. It is for state
// that means nothing elsewhere as it stands, such as an index into a list of names.
// Tag those fields `save:"-"`, and call Part from the plugin's Build.
//
// take returns what to save, if anything, for encoding/json. put runs for a save
// that has the part, once all fields are restored. It may run more than once, so
// it must change nothing but the copy.
func Part[S any](app *ecs.App, name string, take func(c *Copy) (saved S, ok bool), put func(c *Copy, saved S)) {
	if take == nil || put == nil {
		_ = app.Fail(fmt.Errorf("the saved part %q needs both its functions", name))
		return
	}
	added := ecs.Resource[additions](app)
	if added.part(name) != nil {
		_ = app.Fail(fmt.Errorf("two saved parts are named %q", name))
		return
	}
	write := func(c *Copy) (json.RawMessage, error) {
		if saved, ok := take(c); ok {
			return json.Marshal(saved)
		}
		return nil, nil
	}
	read := func(c *Copy, text json.RawMessage) {
		var saved S
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&saved); err != nil {
			// The decoder has gone on past what it could not take.
			c.Lacks(fmt.Sprintf("some of part %q (%v)", name, err))
		}
		put(c, saved)
	}
	added.parts = append(added.parts, part{name, write, read})
}

// Component has saves include a component that is not predicted, such as a score,
// where the character has it. T is a struct of numbers and bools. Call it from a
// plugin's Build, on the server at least.
func Component[T any](app *ecs.App) {
	added := ecs.Resource[additions](app)
	if added.isComponent(reflect.TypeFor[T]()) {
		return
	}
	layout, notFlat := schema.Of(reflect.TypeFor[T]())
	_, badTag := newShape(layout)
	if err := errors.Join(notFlat, badTag); err != nil {
		_ = app.Fail(err)
		return
	}
	added.components = append(added.components, component{
		layout: layout,
		get:    func(e ecs.Entity) reflect.Value { return reflect.ValueOf(ecs.Get[T](app, e)) },
		set:    func(e ecs.Entity, value reflect.Value) { ecs.Set(app, e, *value.Interface().(*T)) },
	})
}

// Former lets old saves open after a plugin has renamed or dropped a predicted state. name is the
// type's name in those saves, such as "dash.State", and T has the fields that it had. put moves the
// values to where they now belong. It runs once all other fields are restored, and must change nothing
// but the copy. Call Former from the plugin's Build.
func Former[T any](app *ecs.App, name string, put func(c *Copy, old T)) {
	added := ecs.Resource[additions](app)
	if put == nil || added.former[name] != nil {
		_ = app.Fail(fmt.Errorf("the former state %q needs one function, and one only", name))
		return
	}
	layout, notFlat := schema.Of(reflect.TypeFor[T]())
	shape, badTag := newShape(layout)
	if app.Fail(errors.Join(notFlat, badTag)) != nil {
		return
	}
	shape.name = name
	if added.former == nil {
		added.former = map[string]func(*Copy, fields){}
	}
	added.former[name] = func(c *Copy, saved fields) {
		var old T
		shape.read(c, reflect.ValueOf(&old), saved)
		put(c, old)
	}
}

// additions are what an app's plugins have added to its saves.
type additions struct {
	parts      []part
	components []component
	// former reads the types that only old saves have, by name.
	former map[string]func(c *Copy, saved fields)
}

type part struct {
	name  string
	write func(c *Copy) (json.RawMessage, error)
	read  func(c *Copy, text json.RawMessage)
}

// component handles its values as pointers. get returns a nil pointer for an entity without the component.
type component struct {
	layout *schema.Layout
	get    func(e ecs.Entity) reflect.Value
	set    func(e ecs.Entity, value reflect.Value)
}

func (a *additions) part(name string) *part {
	if i := slices.IndexFunc(a.parts, func(p part) bool { return p.name == name }); i >= 0 {
		return &a.parts[i]
	}
	return nil
}

func (a *additions) isComponent(t reflect.Type) bool {
	return slices.ContainsFunc(a.components, func(c component) bool { return c.layout.Type == t })
}
