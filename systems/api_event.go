package systems

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Retracted tells the owner's game that a correction took back an event which
// it was given.
type Retracted[T any] struct{ Event T }

// EventHandle emits events of one type from a move.
type EventHandle[T any] struct{ event *catalog.Event }

// Event declares an event that steps and effects can emit. The game hears it
// with ecs.On, once on the owner and once on the server, however often its move
// is run. T is a struct of numbers and bools, of up to 128 bytes.
//
// If a correction changes only an event's fields, the owner is not told again. Tag a field
// `net:"discrete"` if a different value means a different event, or `net:"subject"` if it also says
// which Span the event belongs to. The owner then hears a Retracted, and the right event.
func Event[T any](app *ecs.App) EventHandle[T] { return EventStream[T](app, "") }

// EventStream is Event with a separate, named count of events. A correction matches events by their
// counts, so use streams when two sources emit one type, such as a server's effect and a predicted
// step, and the fields do not tell them apart.
func EventStream[T any](app *ecs.App, name string) EventHandle[T] {
	retracted := func(event T) Retracted[T] { return Retracted[T]{event} }
	return EventHandle[T]{catalog.DeclareEvent(app, declaring(app, "Event").catalog, name, retracted)}
}

// ForProxies sends the event to other players too. They hear it as the proxy
// reaches the moment that it happened.
func (h EventHandle[T]) ForProxies() EventHandle[T] {
	made(h.event).ForProxies = true
	return h
}

// Emit records that the event happened in this move. A float that is not finite becomes zero.
func (h EventHandle[T]) Emit(m *Move, event T) {
	payload := m.bound().Emit(made(h.event))
	catalog.Pack(&h.event.Payload, &event, payload)
}
