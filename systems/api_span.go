package systems

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/spans"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Span describes something that lasts, such as a sprint or a stay in a zone, by the events that
// start and end it. The plugin's steps emit those events as usual. Once the span is declared with
// Pair, the framework emits them wherever no step could:
//
//   - It emits the end at a respawn, a restore, a change to a kind without the state, and a despawn.
//     On a client it also does so when the character leaves the client's interest or the connection ends.
//   - It emits the start for a restored character, and on a client that first sees or is given a
//     character in the middle of a span.
//
// So each app hears one end for each start, and a game can drive a lasting effect or a count by
// events alone. On the owner, a Retracted start or end undoes that event.
//
// If a character can have several spans of a type at once, tag the fields of E that tell them apart
// `net:"subject"`.
type Span[S, E any] struct {
	Start EventHandle[S]
	End   EventHandle[E]
	// EndOf returns the event that cuts short the span which an event started.
	EndOf func(start S) E
	// Ongoing reports a start event for each span that a character's state shows to be open. It runs
	// outside moves, for characters of every kind, so it must allow for a missing component. On a
	// proxy it has only the proxy fields.
	Ongoing func(e ecs.Entity, report func(start S))
	// Starts and Ends are optional filters, for a type of event that does not always start or end a
	// span. With them S and E can be one type, such as a change from one stance to another.
	Starts func(event S) bool
	Ends   func(event E) bool
}

// Pair declares a Span. Call it from a plugin's Build.
func Pair[S, E any](app *ecs.App, span Span[S, E]) error {
	declaring(app, "Pair")
	tracker := &coreOf(app).spans
	if err := span.validate(tracker); err != nil {
		return app.Fail(fmt.Errorf("pairing %s with %s: %w", reflect.TypeFor[S](), reflect.TypeFor[E](), err))
	}
	start, end := span.Start.event, span.End.event
	var found []wire.Payload
	report := func(event S) {
		found = append(found, wire.Payload{})
		catalog.Pack(&start.Payload, &event, &found[len(found)-1])
	}
	tracker.Types = append(tracker.Types, &spans.Type{
		Start: start, End: end, Starts: filterOf(start, span.Starts), Ends: filterOf(end, span.Ends),
		EndOf: func(event *wire.Payload) (packed wire.Payload) {
			catalog.Pack(&end.Payload, new(span.EndOf(catalog.Unpack[S](&start.Payload, event))), &packed)
			return packed
		},
		Ongoing: func(e ecs.Entity, starts []wire.Payload) []wire.Payload {
			found = starts
			span.Ongoing(e, report)
			return found
		},
	})
	return nil
}

func (span *Span[S, E]) validate(tracker *spans.Tracker) error {
	start, end := reflect.TypeFor[S](), reflect.TypeFor[E]()
	switch {
	case span.Start.event == nil || span.End.event == nil || span.EndOf == nil || span.Ongoing == nil:
		return errors.New("the Span needs Start, End, EndOf and Ongoing")
	case start == end && (span.Starts == nil || span.Ends == nil):
		return errors.New("one type of event both starts and ends the Span, so it needs Starts and Ends")
	case slices.ContainsFunc(tracker.Types, func(other *spans.Type) bool { return other.Start.Layout.Type == start || other.End.Layout.Type == end }):
		return errors.New("another Span has the same start or end")
	}
	return nil
}

func filterOf[T any](event *catalog.Event, accepts func(T) bool) func(*wire.Payload) bool {
	return func(packed *wire.Payload) bool {
		return accepts == nil || accepts(catalog.Unpack[T](&event.Payload, packed))
	}
}

// SyncSpans emits the start and end of each Span that the game has opened or closed by writing to
// a character's predicted state directly. The owner and proxies hear the events too.
func (s *Server) SyncSpans(e ecs.Entity) error {
	n, err := s.character(e)
	if err != nil {
		return fmt.Errorf("syncing spans: %w", err)
	}
	if len(s.core.spans.Differences(e, spans.Server)) > 0 {
		s.change(n, wire.CauseEffect, func(*Move) {}) // it first fills any stall with moves, which may emit events themselves
	}
	s.syncSpans(n)
	return nil
}
