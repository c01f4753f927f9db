package systems

import (
	"errors"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
)

// ConfigHandle reads a plugin's parameters as one character has them. The values
// that it returns are shared, and must not be changed.
type ConfigHandle[P any] struct {
	core   *core
	config *kinds.Config
}

// Config lets a plugin's parameters differ between characters, by [Kind] and by [Tune]. Call it from
// Build, with the plugin's own value:
//
//	config := systems.Config(app, p, (*Plugin).complete)
//
// complete fills in defaults, reports a bad value, and may put derived tables in
// unexported fields. It may be nil. It is given a copy of each kind's value and of each
// tuned value, on both ends and on any goroutine, so it must depend on nothing else
// that changes. It must leave a value that it has already completed as it is.
//
// The handshake compares the completed values, less fields tagged `net:"-"`. Tag the
// fields that no step reads, so that server and clients need not agree on them.
func Config[P any](app *ecs.App, plugin P, complete func(*P) error) ConfigHandle[P] {
	c := declaring(app, "Config")
	config, err := kinds.Declare(c.kinds, plugin, complete)
	_ = app.Fail(err)
	return ConfigHandle[P]{c, config}
}

// ForProxies sends other players a character's tuned values of the named fields. With no names, it
// sends every field. Use it for parameters that a system needs to animate a proxy.
func (h ConfigHandle[P]) ForProxies(fields ...string) ConfigHandle[P] {
	_ = made(h.core).app.Fail(h.config.ShowProxies(fields))
	return h
}

// Inherit is for parameters whose zero stands for a value of the character's own, such as its
// friction. fill writes those values over the zeros, so that an edit by [Tune] can add to them.
// A parameter that the edit leaves alone stays zero.
func (h ConfigHandle[P]) Inherit(fill func(plugin *P, own *components.Settings)) ConfigHandle[P] {
	if fill == nil {
		_ = made(h.core).app.Fail(errors.New("ConfigHandle.Inherit has no function"))
	} else {
		kinds.DeclareInherited(made(h.config), fill)
	}
	return h
}

// Fallback sets the parameters for characters when neither their kind nor the app lists the plugin.
// Without a fallback, those characters get the first kind's parameters. Call it from Build or
// app.AtStart, with a plugin of the same name.
func (h ConfigHandle[P]) Fallback(plugin ecs.Plugin) {
	made(h.core).kinds.SetFallback(h.config, plugin)
}

// Of returns the parameters of a move's character, for a step, an effect or a hook.
func (h ConfigHandle[P]) Of(m *Move) *P {
	m.bound()
	return (*P)(m.values.Of[made(h.config).Index])
}

// For returns a character's parameters, for a system or an event handler on the server or on any
// client. For any other entity, and for a character that lacks the plugin, it returns the app's
// parameters. A proxy has its kind's parameters, with tuning only of the fields given to ForProxies.
func (h ConfigHandle[P]) For(e ecs.Entity) *P {
	c := made(h.core)
	if mayDiffer := len(c.programs) > 1 || c.pages != nil; mayDiffer {
		if kind := c.kindOf(e); kind != nil {
			return (*P)(c.valuesOf(e, kind).Of[h.config.Index])
		}
	}
	return (*P)(c.kinds.Own(h.config))
}

// ForKind returns the parameters of a kind, without any tuning. An unknown name gives the app's.
func (h ConfigHandle[P]) ForKind(name string) *P {
	for _, kind := range made(h.core).kinds.List {
		if kind.Catalog.Name == name {
			return (*P)(kind.Values.Of[h.config.Index])
		}
	}
	return (*P)(h.core.kinds.Own(h.config))
}

// All returns the app's parameters, and then the parameters of each kind that has the plugin. It is for
// what all kinds share, such as a table of names. Call it from app.AtStart or later.
func (h ConfigHandle[P]) All() (all []*P) {
	for _, value := range made(h.core).kinds.All(h.config) {
		all = append(all, (*P)(value))
	}
	return all
}

// DefaultFrom is StateHandle.Default for a state that a character spawns with according to its parameters.
func DefaultFrom[P, T any](config ConfigHandle[P], state StateHandle[T], derive func(*P) T) StateHandle[T] {
	if derive == nil {
		_ = made(config.core).app.Fail(errors.New("systems.DefaultFrom has no function"))
	} else {
		kinds.DeclareDefault(made(config.config), made(state.state), derive)
	}
	return state
}

// valuesOf returns the parameters of a character of a kind, outside a move.
func (c *core) valuesOf(e ecs.Entity, kind *kinds.Kind) *kinds.Values {
	if !kind.IsTunable() || !ecs.Alive(c.app, e) {
		return kind.Values
	}
	tuning := ecs.Get[kinds.Tuning](c.app, e)
	if role := ecs.Get[components.Role](c.app, e); role != nil && *role == components.Proxy {
		sent := c.pages.Read(e)
		tuning = &sent
	}
	values, _ := kind.ValuesUnder(tuning)
	return values
}
