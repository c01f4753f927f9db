package catalog

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

// Each Declare function adds a type to a catalog, or returns the catalog's existing
// entry. A mistake fails the app, but the function still returns a usable entry.
// A generic body is compiled for each type, so each only hands its type to a plain function.

// DeclareState declares predicted state.
func DeclareState[T any](app *ecs.App, c *Catalog) *State {
	return c.declareState(app, reflect.TypeFor[T]())
}

func (c *Catalog) declareState(app *ecs.App, t reflect.Type) *State {
	if known := find(c.States, t); known != nil {
		c.use(app, known.Component)
		return known
	}
	state, err := newState(app.World(), t)
	_ = app.Fail(err)
	_ = app.Fail(refuseTags(t, "in predicted state: it is for an Input", "press"))
	for _, field := range state.Layout.Fields {
		if field.Owner || field.Position {
			_ = app.Fail(fmt.Errorf("%s.%s: owner and position are tags for Replicated; predicted state is the owner's alone unless tagged proxy", state.Layout.Name, field.Path))
		}
	}
	c.States = append(c.States, state)
	c.Attach(app, state.Component)
	app.AtStart(state.checkLabels)
	return state
}

// DeclareInput declares input.
func DeclareInput[T any](app *ecs.App, c *Catalog) *Input {
	return c.declareInput(app, reflect.TypeFor[T]())
}

func (c *Catalog) declareInput(app *ecs.App, t reflect.Type) *Input {
	if known := find(c.Inputs, t); known != nil {
		c.use(app, known.Component)
		return known
	}
	input, err := newInput(app.World(), t)
	_ = app.Fail(err)
	_ = app.Fail(refuseTags(t, "in an input, which only the server is sent: have a step copy it into predicted state", "proxy", "owner", "position"))
	c.Inputs = append(c.Inputs, input)
	c.Attach(app, input.Component)
	// Whether floats need ranges depends on a codec that may yet be set.
	app.AtStart(input.quantize)
	app.AtStart(func() error {
		if find(c.States, t) != nil || find(c.Replicated, t) != nil {
			return fmt.Errorf("%s is both input and state, so the server would overwrite what the player asks for: declare two types", input.Layout.Name)
		}
		return nil
	})
	return input
}

// DeclareReplicated declares a component that is sent whole.
func DeclareReplicated[T any](app *ecs.App, c *Catalog) *Group {
	return c.declareReplicated(app, reflect.TypeFor[T]())
}

func (c *Catalog) declareReplicated(app *ecs.App, t reflect.Type) *Group {
	if known := find(c.Replicated, t); known != nil {
		c.use(app, known.Component)
		return known
	}
	group, err := newReplicated(app.World(), t)
	_ = app.Fail(err)
	_ = app.Fail(refuseTags(t, "in a replicated component: it is for an Input", "press"))
	app.AtStart(func() error {
		if find(c.States, t) != nil {
			return fmt.Errorf("%s is both predicted and replicated: tag the fields that others see `net:\"proxy\"`", group.Layout.Name)
		}
		return nil
	})
	c.use(app, group.Component)
	c.Replicated = append(c.Replicated, group)
	return group
}

// DeclareEvent declares a stream of events of type T. A retracted event reaches the game as an R,
// which is a struct whose only field is the T.
func DeclareEvent[T, R any](app *ecs.App, c *Catalog, stream string, retracted func(T) R) *Event {
	event, added := c.declareEvent(app, reflect.TypeFor[T](), stream)
	if !added {
		return event
	}
	event.Deliver = func(who ecs.Entity, packed *wire.Payload) { ecs.Emit(app, who, Unpack[T](&event.Payload, packed)) }
	event.Retract = func(who ecs.Entity, packed *wire.Payload) {
		ecs.Emit(app, who, retracted(Unpack[T](&event.Payload, packed)))
	}
	event.Listen = func(hear func(who ecs.Entity, value unsafe.Pointer, count int)) {
		heard, takenBack := new(T), new(R)
		ecs.On(app, func(who ecs.Entity, value T) {
			*heard = value
			hear(who, unsafe.Pointer(heard), 1)
		})
		ecs.On(app, func(who ecs.Entity, value R) {
			*takenBack = value
			hear(who, unsafe.Pointer(takenBack), -1)
		})
	}
	return event
}

func (c *Catalog) declareEvent(app *ecs.App, t reflect.Type, stream string) (event *Event, added bool) {
	payload, err := newPayload(t)
	_ = app.Fail(err)
	if stream != "" {
		payload.Layout.Name += "(" + stream + ")"
	}
	for _, known := range c.Events {
		if known.Layout.Type == payload.Layout.Type && known.Layout.Name == payload.Layout.Name {
			return known, false
		}
	}
	_ = app.Fail(refuseTags(t, "in an event: ForProxies sends one to other players, whole", "proxy", "owner"))
	event = &Event{Payload: payload}
	c.Events = append(c.Events, event)
	return event, true
}

// DeclarePayload adds an effect or a response to its list. Unlike state, it can be declared only once.
func DeclarePayload[T any](list *[]*Payload, role string) (*Payload, error) {
	return declarePayload(list, role, reflect.TypeFor[T]())
}

func declarePayload(list *[]*Payload, role string, t reflect.Type) (*Payload, error) {
	if known := find(*list, t); known != nil {
		return known, fmt.Errorf("%s %s is declared twice", role, known.Layout.Name)
	}
	payload, err := newPayload(t)
	*list = append(*list, &payload)
	return &payload, err
}

// DeclareMessage declares a message, which reaches the game as an R. It can be declared only once.
func DeclareMessage[T, R any](app *ecs.App, c *Catalog, reliable bool, received func(from components.ClientID, message T) R) error {
	return c.declareMessage(reflect.TypeFor[T](), reliable, func(declared *Message, r *net.BitReader, from components.ClientID, who ecs.Entity) error {
		var message T
		schema.ReadMessage(r, reflect.ValueOf(&message).Elem())
		if err := r.End(); err != nil {
			return err
		}
		if declared.Overhear != nil {
			declared.Overhear(unsafe.Pointer(&message))
		}
		ecs.Emit(app, who, received(from, message))
		return nil
	})
}

func (c *Catalog) declareMessage(t reflect.Type, reliable bool, receive func(*Message, *net.BitReader, components.ClientID, ecs.Entity) error) error {
	signature, err := schema.MessageSignature(t)
	if err != nil {
		return err
	}
	if find(c.Messages, t) != nil {
		return fmt.Errorf("message %s is declared twice", t)
	}
	c.Messages = append(c.Messages, &Message{Type: t, Name: t.String(), Signature: signature, Reliable: reliable, receive: receive})
	return nil
}

// refuseTags returns an error where a type's own fields have a tag option that would do
// nothing. Structs inside the type are left alone, since they may serve elsewhere too.
func refuseTags(t reflect.Type, advice string, options ...string) (err error) {
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		for _, option := range schema.OwnFlags(field) {
			if slices.Contains(options, option) {
				err = errors.Join(err, fmt.Errorf("%s.%s is tagged %s, which does nothing %s", t, field.Name, option, advice))
			}
		}
	}
	return err
}
