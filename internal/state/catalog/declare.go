package catalog

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

// Each Declare function adds a type to a catalog, or returns the catalog's existing
// entry. A mistake fails the app, but the function still returns a usable entry.

// DeclareState declares predicted state.
func DeclareState[T any](app *ecs.App, c *Catalog) *State {
	if known := Find[T](c.States); known != nil {
		c.use(app, known.Component)
		return known
	}
	state, err := newState[T](app.World())
	_ = app.Fail(err)
	_ = app.Fail(refuseTags[T]("in predicted state: it is for an Input", "press"))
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
	if known := Find[T](c.Inputs); known != nil {
		c.use(app, known.Component)
		return known
	}
	input, err := newInput[T](app.World())
	_ = app.Fail(err)
	_ = app.Fail(refuseTags[T]("in an input, which only the server is sent: have a step copy it into predicted state", "proxy", "owner", "position"))
	c.Inputs = append(c.Inputs, input)
	c.Attach(app, input.Component)
	// Whether floats need ranges depends on a codec that may yet be set.
	app.AtStart(input.quantize)
	app.AtStart(func() error {
		if Find[T](c.States) != nil || Find[T](c.Replicated) != nil {
			return fmt.Errorf("%s is both input and state, so the server would overwrite what the player asks for: declare two types", input.Layout.Name)
		}
		return nil
	})
	return input
}

// DeclareReplicated declares a component that is sent whole.
func DeclareReplicated[T any](app *ecs.App, c *Catalog) *Group {
	if known := Find[T](c.Replicated); known != nil {
		c.use(app, known.Component)
		return known
	}
	group, err := newReplicated[T](app.World())
	_ = app.Fail(err)
	_ = app.Fail(refuseTags[T]("in a replicated component: it is for an Input", "press"))
	app.AtStart(func() error {
		if Find[T](c.States) != nil {
			return fmt.Errorf("%s is both predicted and replicated: tag the fields that others see `net:\"proxy\"`", group.Layout.Name)
		}
		return nil
	})
	c.use(app, group.Component)
	c.Replicated = append(c.Replicated, group)
	return group
}

// DeclareEvent declares a stream of events of type T. A retracted event reaches the game as an R.
func DeclareEvent[T, R any](app *ecs.App, c *Catalog, stream string, retracted func(T) R) *Event {
	payload, err := NewPayload[T]()
	_ = app.Fail(err)
	if stream != "" {
		payload.Layout.Name += "(" + stream + ")"
	}
	for _, known := range c.Events {
		if known.Layout.Type == payload.Layout.Type && known.Layout.Name == payload.Layout.Name {
			return known
		}
	}
	_ = app.Fail(refuseTags[T]("in an event: ForProxies sends one to other players, whole", "proxy", "owner"))
	event := &Event{Payload: payload}
	event.Deliver = func(who ecs.Entity, packed *wire.Payload) { ecs.Emit(app, who, Unpack[T](&event.Payload, packed)) }
	event.Retract = func(who ecs.Entity, packed *wire.Payload) {
		ecs.Emit(app, who, retracted(Unpack[T](&event.Payload, packed)))
	}
	event.Listen = func(hear func(who ecs.Entity, count int)) {
		ecs.On(app, func(who ecs.Entity, _ T) { hear(who, 1) })
		ecs.On(app, func(who ecs.Entity, _ R) { hear(who, -1) })
	}
	c.Events = append(c.Events, event)
	return event
}

// DeclarePayload adds an effect or a response to its list. Unlike state, it can be declared only once.
func DeclarePayload[T any](list *[]*Payload, role string) (*Payload, error) {
	if known := Find[T](*list); known != nil {
		return known, fmt.Errorf("%s %s is declared twice", role, known.Layout.Name)
	}
	payload, err := NewPayload[T]()
	*list = append(*list, &payload)
	return &payload, err
}

// DeclareMessage declares a message, which reaches the game as an R. It can be declared only once.
func DeclareMessage[T, R any](app *ecs.App, c *Catalog, reliable bool, received func(from components.ClientID, message T) R) error {
	t := reflect.TypeFor[T]()
	signature, err := schema.MessageSignature(t)
	if err != nil {
		return err
	}
	if Find[T](c.Messages) != nil {
		return fmt.Errorf("message %s is declared twice", t)
	}
	receive := func(r *net.BitReader, from components.ClientID, who ecs.Entity) error {
		var message T
		schema.ReadMessage(r, reflect.ValueOf(&message).Elem())
		if err := r.End(); err != nil {
			return err
		}
		ecs.Emit(app, who, received(from, message))
		return nil
	}
	c.Messages = append(c.Messages, &Message{Type: t, Name: t.String(), Signature: signature, Reliable: reliable, Receive: receive})
	return nil
}

// refuseTags returns an error where T's own fields have a tag option that would do
// nothing. Structs inside T are left alone, since they may serve elsewhere too.
func refuseTags[T any](advice string, options ...string) (err error) {
	t := reflect.TypeFor[T]()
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
