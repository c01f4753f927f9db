package ecs

import (
	"fmt"
	"reflect"
)

// maxEventDepth bounds chains of handlers that emit further events.
const maxEventDepth = 100

// On calls handler for every event of type T, with the entity that it is
// about. Handlers run between systems, so they may change the world freely.
func On[T any](app *App, handler func(who Entity, event T)) {
	if handler == nil {
		panic("ecs: the handler of " + reflect.TypeFor[T]().String() + " is nil")
	}
	t := private[topic[T]](app)
	t.handlers = append(t.handlers, handler)
}

// Emit queues an event about an entity, or about the zero Entity. Events are
// delivered in the order they were emitted.
func Emit[T any](app *App, who Entity, event T) {
	t := private[topic[T]](app)
	if len(t.handlers) > 0 {
		t.queue = append(t.queue, envelope[T]{who, event})
		app.events.pending = append(app.events.pending, t)
	}
}

type envelope[T any] struct {
	who   Entity
	event T
}

type topic[T any] struct {
	handlers []func(Entity, T)
	queue    []envelope[T]
	next     int
}

func (t *topic[T]) take() envelope[T] {
	e := t.queue[t.next]
	if t.next++; t.next == len(t.queue) {
		clear(t.queue)
		t.queue, t.next = t.queue[:0], 0
	}
	return e
}

func (t *topic[T]) deliverNext() {
	e := t.take()
	for _, handler := range t.handlers {
		handler(e.who, e.event)
	}
}

func (t *topic[T]) dropNext() reflect.Type {
	t.take()
	return reflect.TypeFor[T]()
}

type queuedTopic interface {
	deliverNext()
	dropNext() reflect.Type
}

// eventQueue keeps the order of events across their types.
type eventQueue struct {
	pending []queuedTopic
	next    int
}

// deliverEvents runs the handlers of all queued events. It returns an error if the
// app has stopped, which the last system or a handler may have caused.
func (a *App) deliverEvents() error {
	q := &a.events
	var endless reflect.Type
	for depth := 0; q.next < len(q.pending); depth++ {
		for end := len(q.pending); q.next < end; {
			if err := a.Err(); err != nil {
				return err
			}
			t := q.pending[q.next]
			q.next++
			if depth < maxEventDepth {
				t.deliverNext()
			} else {
				endless = t.dropNext()
			}
		}
	}
	q.pending, q.next = q.pending[:0], 0
	if endless != nil {
		return fmt.Errorf("ecs: event handlers keep emitting %v, %d deep", endless, maxEventDepth)
	}
	return a.Err()
}
