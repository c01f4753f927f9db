package systems

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/inspect"
	"github.com/surefoot-go/surefoot/internal/wire"
)

type effectType struct {
	payloadType
	run func(m *Move, effect *wire.Payload)
}

// Effect declares something that the server can do to a character with Apply.
// run changes predicted state, as a step would. It runs between moves or at
// the start of one, so what it proposes to the motor may be lost: keep lasting
// things in state. T is a struct of numbers and bools, of up to 128 bytes.
func Effect[T any](app *ecs.App, run func(m *Move, effect T)) error {
	c := registering(app, "Effect")
	switch {
	case run == nil:
		return app.Fail(fmt.Errorf("effect %s has no function", reflect.TypeFor[T]()))
	case findPayload[T](c.effects) != nil:
		return app.Fail(fmt.Errorf("effect %s is declared twice", reflect.TypeFor[T]()))
	}
	effect := &effectType{payloadType: newPayloadType[T](app)}
	effect.run = func(m *Move, payload *wire.Payload) { run(m, unpackPayload[T](&effect.payloadType, payload)) }
	c.effects = append(c.effects, effect)
	return nil
}

// Delivery is how an effect reaches a character's owner. The zero value is Immediate.
type Delivery struct {
	acknowledged bool
	first        func(app *ecs.App, e ecs.Entity) error
}

// Immediate runs an effect now, and corrects the owner, who is pulled back by
// what it did in the round trip before it knew.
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
	kind := findPayload[T](c.effects)
	switch {
	case c.server == nil:
		return errNotServer
	case reflect.TypeFor[T]().Kind() == reflect.Pointer:
		return errors.New("pass the effect itself, not a pointer to it")
	case kind == nil:
		return errors.New("no plugin of this app has declared that effect: list its plugin on the server and on every client")
	}
	character, err := c.server.character(e)
	if err != nil {
		return err
	}
	var payload wire.Payload
	if field := packPayload(&kind.payloadType, effect, &payload); field != nil {
		return fmt.Errorf("%s is not finite", field.Path)
	}
	if delivery.first != nil {
		if err := delivery.first(app, e); err != nil {
			return err
		}
	}
	ecs.Resource[inspect.Window[Move]](app).Applied++
	if delivery.acknowledged && character.pilot != nil {
		c.server.announce(character, &payload)
	} else {
		c.server.intervene(character, CauseEffect, func(m *Move) { kind.run(m, &payload) })
	}
	return nil
}
