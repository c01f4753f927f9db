package systems

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Effect declares something that the server can do to a character with Apply.
// run changes predicted state, as a step would. It runs between moves or at
// the start of a move, so its proposals to the motor may be lost: keep anything
// that must last in state. T is a struct of numbers and bools, of up to 128 bytes.
func Effect[T any](app *ecs.App, run func(m *Move, effect T)) error {
	c := declaring(app, "Effect")
	if run == nil {
		return app.Fail(fmt.Errorf("effect %s has no function", reflect.TypeFor[T]()))
	}
	effect, err := catalog.DeclarePayload[T](&c.catalog.Effects, "effect")
	unpack := func(m *Move, payload *wire.Payload) { run(m, catalog.Unpack[T](effect, payload)) }
	c.code.effects = append(c.code.effects, ownedBy(app, payloadFunc{effect, unpack}))
	return app.Fail(err)
}

// Delivery is how an effect reaches a character's owner. The zero value is Immediate.
type Delivery struct {
	acknowledged bool
	first        func(app *ecs.App, e ecs.Entity) error
}

// Immediate runs an effect now, and corrects the owner, who is pulled back by
// the moves that it made before it heard of the effect.
func Immediate() Delivery { return Delivery{} }

// Acknowledged announces an effect now, and runs it in the first move that the
// owner makes after hearing of it, which needs no correction. After the round
// trip plus 150 ms, and Limits.EffectWait at most, it runs regardless. On a
// character that no client controls it is Immediate.
func Acknowledged() Delivery { return Delivery{acknowledged: true} }

// After returns a delivery that first calls prepare, and applies nothing if that fails.
func (d Delivery) After(prepare func(app *ecs.App, e ecs.Entity) error) Delivery {
	earlier := d.first
	d.first = func(app *ecs.App, e ecs.Entity) error {
		if earlier != nil {
			if err := earlier(app, e); err != nil {
				return err
			}
		}
		return prepare(app, e)
	}
	return d
}

var errNotServer = errors.New("only the server can do that")

// Apply has the server do something to a character. Call it from a system or an
// event handler, not from a step.
func Apply[T any](app *ecs.App, e ecs.Entity, effect T, delivery Delivery) error {
	if err := apply(app, e, &effect, delivery); err != nil {
		return fmt.Errorf("applying %s: %w", reflect.TypeFor[T](), err)
	}
	return nil
}

func apply[T any](app *ecs.App, e ecs.Entity, effect *T, delivery Delivery) error {
	c := ecs.Resource[core](app)
	if c.server() == nil {
		return errNotServer
	}
	declared := catalog.Find[T](c.catalog.Effects)
	switch {
	case reflect.TypeFor[T]().Kind() == reflect.Pointer:
		return errors.New("pass the effect itself, not a pointer to it")
	case declared == nil:
		return errors.New("no plugin of this app has declared that effect: list its plugin on the server and on every client")
	}
	n, err := c.server().character(e)
	if err != nil {
		return err
	}
	if c.programs[n.Kind.Kind].effects[declared.Index] == nil {
		return fmt.Errorf("kind %q lacks the plugin that declares it", n.Kind.Name)
	}
	var payload wire.Payload
	if field := catalog.Pack(declared, effect, &payload); field != nil {
		return fmt.Errorf("%s is not finite", field.Path)
	}
	if delivery.first != nil {
		if err := delivery.first(app, e); err != nil {
			return err
		}
	}
	c.server().apply(n, &payload, delivery.acknowledged)
	return nil
}

func (s *Server) apply(n *netEntity, effect *wire.Payload, acknowledged bool) {
	if n.owner != nil {
		n.owner.Stats.Effects++
	}
	if acknowledged && n.owner != nil {
		n.character.Announce(&s.authority, effect, s.limits.EffectWait)
		s.emptyOutbox()
	} else {
		s.change(n, wire.CauseEffect, func(m *Move) { m.runner.RunEffect(effect) })
	}
}
