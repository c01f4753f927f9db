package systems

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
)

// Tunable is the plugin that lets Tune and TuneKind change other plugins' figures
// during play. List it in the app, and in each Kind that needs it. It adds 323
// bytes to a character's predicted state.
type Tunable struct{}

// Build implements ecs.Plugin.
func (Tunable) Build(app *ecs.App) error {
	set, state := coreOf(app).kinds, Predicted[kinds.Tuning](app)
	state.state.Lasting = true
	Attach[kinds.Intended](app)
	return Effect(app, func(m *Move, change kinds.Change) { set.List[m.runner.Catalog.Kind].Deliver(state.Of(m), change) })
}

// Tune changes the figures of plugin P for one character, until its kind changes.
// edit is given the plugin as the character has it, and may change up to 12 of its
// exported numbers and bools. Both ends then call Build with that value, as for a
// Kind, and use the steps, effects and hooks that it adds. An error changes nothing.
func Tune[P any](app *ecs.App, e ecs.Entity, delivery Delivery, edit func(plugin *P)) error {
	c := ecs.Resource[core](app)
	if c.server == nil {
		return fmt.Errorf("tuning %s: %w", reflect.TypeFor[P](), errNotServer)
	}
	n, err := c.server.character(e)
	if err == nil {
		err = kinds.Tune(c.kinds, e, n.Kind, delivery.acknowledged, edit, func(change kinds.Change) error { return apply(app, e, &change, delivery) })
	}
	if err != nil {
		return fmt.Errorf("tuning %s: %w", reflect.TypeFor[P](), err)
	}
	return nil
}

// TuneKind is Tune for every character of a kind, and for all that it has later.
// The default kind is "". If the edit fails for some characters, the others still get it.
func TuneKind[P any](app *ecs.App, kind string, delivery Delivery, edit func(plugin *P)) error {
	c := ecs.Resource[core](app)
	err := errNotServer
	if c.server != nil {
		err = c.server.ready()
	}
	if err == nil {
		err = kinds.TuneTemplate(c.kinds, kind, edit)
	}
	if err != nil {
		return fmt.Errorf("tuning %s: %w", reflect.TypeFor[P](), err)
	}
	for _, character := range c.server.characters {
		if character.Kind.Name == kind && c.server.alive(character.Entity) {
			err = errors.Join(err, Tune(app, character.Entity, delivery, edit))
		}
	}
	return err
}
