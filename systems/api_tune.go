package systems

import (
	"errors"
	"fmt"
	"reflect"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
)

// Tunable is the plugin that lets Tune and TuneKind change parameters during play.
// List it in the app, and in each Kind that needs it. It adds 323 bytes to a
// character's predicted state.
type Tunable struct{}

// Build implements ecs.Plugin.
func (Tunable) Build(app *ecs.App) error {
	c := coreOf(app)
	Predicted[kinds.Tuning](app).state.Lasting = true
	Attach[kinds.Intended](app)
	c.pages = &kinds.Pages{Store: c.store, KindOf: c.kindOf, Components: [...]arche.ID{
		declarePage[[1]bool](app), declarePage[[2]bool](app), declarePage[[3]bool](app), declarePage[[4]bool](app),
	}}
	app.AtStart(func() error {
		if c.server() == nil {
			return nil
		}
		return app.AddSystem(ecs.Send, ServerTunings, func(time.Duration) error {
			c.pages.Write(app)
			return nil
		}, ecs.After(ServerCorrect), ecs.Before(ServerReplicate))
	})
	return Effect(app, func(m *Move, change kinds.Change) {
		m.program.kind.Deliver(m.runner, &change)
		m.findValues()
	})
}

func declarePage[N any](app *ecs.App) arche.ID { return Replicated[kinds.Page[N]](app).group.Component }

// Tune changes the parameters of plugin P for one character, until its kind changes.
// P is a plugin that calls [Config], or [Movement] for the character's Settings.
//
// edit is given the plugin as the character has it, with every default filled in, and
// may change up to 12 exported numbers and bools. If the character has several plugins
// of type P, edit is given each in turn. An error changes nothing.
func Tune[P any](app *ecs.App, e ecs.Entity, delivery Delivery, edit func(plugin *P)) error {
	c := ecs.Resource[core](app)
	if c.server() == nil {
		return fmt.Errorf("tuning %s: %w", reflect.TypeFor[P](), errNotServer)
	}
	n, err := c.server().character(e)
	if err == nil {
		send := func(change *kinds.Change) error { return apply(app, e, change, delivery) }
		err = c.kinds.List[n.Kind.Kind].Tune(e, delivery.acknowledged, kinds.NewEdit(edit), send)
	}
	if err != nil {
		return fmt.Errorf("tuning %s: %w", reflect.TypeFor[P](), err)
	}
	return nil
}

// TuneKind is Tune for every character of a kind, including characters that spawn later. The default
// kind is "". If the edit fails for some characters, the others still get it.
func TuneKind[P any](app *ecs.App, kind string, delivery Delivery, edit func(plugin *P)) error {
	c := ecs.Resource[core](app)
	if err := c.tuneTemplate(kind, kinds.NewEdit(edit)); err != nil {
		return fmt.Errorf("tuning %s: %w", reflect.TypeFor[P](), err)
	}
	var err error
	for _, character := range c.server().characters {
		if character.Kind.Name == kind && c.server().alive(character.Entity) {
			err = errors.Join(err, Tune(app, character.Entity, delivery, edit))
		}
	}
	return err
}

func (c *core) tuneTemplate(name string, edit kinds.Edit) error {
	if c.server() == nil {
		return errNotServer
	}
	if err := c.server().ready(); err != nil {
		return err
	}
	kind, err := c.kinds.Find(name)
	if err != nil {
		return err
	}
	return kind.TuneTemplate(edit)
}
