package mover

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/rebuild"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// entry is one thing that a plugin has added to a program, kept so that it can be added to another.
type entry[M any] struct {
	key    key
	plugin string
	// late says that it was added after the plugin's Build, so building again does not add it again.
	late bool
	add  func(*Program[M]) error
}

type key struct{ what, name string }

// add has the plugin that is being built add something, under a key that names it.
func (p *Program[M]) add(app *ecs.App, key key, add func(*Program[M]) error) error {
	_, plugin := app.Building()
	shared := ecs.Resource[rebuild.Plugins](app)
	p.entries = append(p.entries, entry[M]{key, plugin, shared.Late && !shared.Again, add})
	return add(p)
}

// Inherit adds what some plugins added to another program. Of those that have
// been built again for this one, it takes only what that could not add.
func (p *Program[M]) Inherit(from *Program[M], keep, rebuilt func(plugin string) bool) (err error) {
	own := p.entries
	for _, e := range from.entries {
		replaced := rebuilt(e.plugin) && (!e.late || slices.ContainsFunc(own, func(o entry[M]) bool { return o.key == e.key }))
		if keep(e.plugin) && !replaced {
			p.entries = append(p.entries, e)
			err = errors.Join(err, e.add(p))
		}
	}
	return err
}

// AddStep adds a step, for the plugin that is being built.
func (p *Program[M]) AddStep(app *ecs.App, phase Phase, step *Step[M], order ...ecs.Order) error {
	plugin, name := app.Building()
	step.Plugin = name
	if !p.Catalog.Tunings[name].IsValid() {
		p.Catalog.Tunings[name] = reflect.ValueOf(plugin)
	}
	p.Catalog.Steps = append(p.Catalog.Steps, step.Name)
	return p.add(app, key{"step", step.Name}, func(p *Program[M]) error {
		p.Added = append(p.Added, step)
		return p.Steps.Add(phase, step.Name, step, order...)
	})
}

// AddMode declares a movement mode, and returns what finds its number once the catalog is frozen.
func (p *Program[M]) AddMode(app *ecs.App, name string) (id func() components.Mode) {
	c := p.Catalog
	if !c.Frozen() || !slices.Contains(c.Modes, name) {
		c.RefuseNew(app, "mode "+name)
		c.Modes = append(slices.Clip(c.Modes), name)
	}
	if len(c.Modes) > math.MaxUint8-int(components.FirstCustomMode) {
		_ = app.Fail(fmt.Errorf("mode %q is one too many", name))
	}
	_ = p.add(app, key{"mode", name}, func(p *Program[M]) error {
		p.modes = append(p.modes, name)
		return nil
	})
	return func() components.Mode {
		return components.FirstCustomMode + components.Mode(slices.Index(c.Modes, name))
	}
}

// HasMode reports whether the motor or one of the program's steps moves a character in a mode.
func (p *Program[M]) HasMode(mode components.Mode) bool {
	custom := int(mode) - int(components.FirstCustomMode)
	return custom < 0 || custom < len(p.Catalog.Modes) && slices.Contains(p.modes, p.Catalog.Modes[custom])
}

// AddHook adds run, which calls a plugin's hook, to one of a program's schedules.
func AddHook[M, H, F any](app *ecs.App, p *Program[M], of func(*Program[M]) *ecs.Schedule[Side, F], side Side, name string, hook H, run F, order []ecs.Order) error {
	if reflect.ValueOf(hook).IsNil() {
		return app.Fail(fmt.Errorf("hook %q is nil", name))
	}
	return p.add(app, key{reflect.TypeFor[F]().String(), name}, func(p *Program[M]) error { return of(p).Add(side, name, run, order...) })
}

// AddEffect declares an effect.
func AddEffect[T, M any](app *ecs.App, p *Program[M], run func(*M, T)) error {
	effect, isSecond := declarePayload[T](app, p.Catalog, &p.Catalog.Effects)
	switch {
	case run == nil:
		return app.Fail(fmt.Errorf("effect %s has no function", reflect.TypeFor[T]()))
	case isSecond:
		return app.Fail(fmt.Errorf("effect %s is declared twice", reflect.TypeFor[T]()))
	}
	unpack := func(m *M, payload *wire.Payload) { run(m, catalog.Unpack[T](effect, payload)) }
	return p.add(app, key{"effect", effect.Layout.Name}, func(p *Program[M]) error {
		p.Effects = append(p.Effects, PayloadFunc[M]{effect, unpack})
		return nil
	})
}

// AddResponse declares a response.
func AddResponse[T, M any](app *ecs.App, p *Program[M], fill func(*M) T) *catalog.Payload {
	response, isSecond := declarePayload[T](app, p.Catalog, &p.Catalog.Responses)
	if fill == nil || isSecond {
		_ = app.Fail(fmt.Errorf("response %s needs one function to fill it, and no more", reflect.TypeFor[T]()))
	}
	pack := func(m *M, payload *wire.Payload) { catalog.Pack(response, new(fill(m)), payload) }
	_ = p.add(app, key{"response", response.Layout.Name}, func(p *Program[M]) error {
		p.Responses = append(p.Responses, PayloadFunc[M]{response, pack})
		return nil
	})
	return response
}

// declarePayload also reports whether the type is being declared a second time by mistake.
func declarePayload[T any](app *ecs.App, c *catalog.Catalog, list *[]*catalog.Payload) (payload *catalog.Payload, isSecond bool) {
	if known := catalog.Find[T](*list); known != nil {
		return known, !c.Frozen()
	}
	declared, err := catalog.NewPayload[T]()
	_ = app.Fail(err)
	c.RefuseNew(app, declared.Layout.Name)
	*list = append(slices.Clip(*list), &declared)
	return &declared, false
}

// Provide adds a value to the program's list of its type.
func Provide[T, M any](app *ecs.App, p *Program[M], value T) {
	t := reflect.TypeFor[T]()
	_ = p.add(app, key{"value", t.String()}, func(p *Program[M]) error {
		p.provided[t] = append(Provided[T](p), value)
		return nil
	})
}

// Provided returns that list.
func Provided[T, M any](p *Program[M]) []T {
	if len(p.provided) == 0 {
		return nil
	}
	list, _ := p.provided[reflect.TypeFor[T]()].([]T)
	return list
}
