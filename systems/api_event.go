package systems

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/wire"
)

type eventType struct {
	payloadType
	forProxies       bool
	deliver, retract func(who ecs.Entity, event *wire.Payload)
}

// Retracted tells the owner's game that a correction took back an event which
// it was given.
type Retracted[T any] struct{ Event T }

// EventHandle emits events of one type from a move.
type EventHandle[T any] struct{ event *eventType }

// Event declares an event that steps and effects can emit. The game hears it
// with ecs.On, once on the owner and once on the server, however often its move
// is run. T is a struct of numbers and bools, of up to 128 bytes.
func Event[T any](app *ecs.App) EventHandle[T] { return EventStream[T](app, "") }

// EventStream is Event with a count of its own. Use one for each subject where
// a type has several, so that the server's event about one is never mistaken
// for the owner's about another.
func EventStream[T any](app *ecs.App, name string) EventHandle[T] {
	c := registering(app, "Event")
	event := &eventType{payloadType: newPayloadType[T](app)}
	if name != "" {
		event.layout.Name += "(" + name + ")"
	}
	for _, known := range c.events {
		if known.layout.Type == event.layout.Type && known.layout.Name == event.layout.Name {
			return EventHandle[T]{known}
		}
	}
	refuseTags[T](app, "in an event: ForProxies sends one to other players, whole", "proxy", "owner")
	event.deliver = func(who ecs.Entity, payload *wire.Payload) {
		ecs.Emit(app, who, unpackPayload[T](&event.payloadType, payload))
	}
	event.retract = func(who ecs.Entity, payload *wire.Payload) {
		ecs.Emit(app, who, Retracted[T]{unpackPayload[T](&event.payloadType, payload)})
	}
	c.events = append(c.events, event)
	watchEvent[T](c)
	return EventHandle[T]{event}
}

// ForProxies sends the event to other players too. They hear it as the proxy
// reaches the moment that it happened.
func (h EventHandle[T]) ForProxies() EventHandle[T] {
	made(h.event).forProxies = true
	return h
}

// Emit records that the event happened in this move. A float that is not finite becomes zero.
func (h EventHandle[T]) Emit(m *Move, event T) {
	count := &m.bound().counts.OfType[made(h.event).index]
	*count++
	m.emitted = append(m.emitted, wire.Payload{Number: *count})
	packPayload(&h.event.payloadType, &event, &m.emitted[len(m.emitted)-1])
}

func (c *core) deliver(who ecs.Entity, event *wire.Payload) { c.events[event.Type].deliver(who, event) }
