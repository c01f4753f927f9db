// Package spans pairs the events that start something with the events that end it.
//
// A span is the time between two such events, such as one sprint or one stay in a zone. Each app
// has a [Tracker], which sees every event that its game is given, and so knows which spans the game
// believes to be open. Where state changes outside a move, or events go missing, the tracker works
// out the events that the game is owed.
package spans

import (
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Type is one declared pair of events.
type Type struct {
	Start, End *catalog.Event
	// Starts and Ends report whether an event of the right Go type starts or ends a span.
	Starts, Ends func(event *wire.Payload) bool
	// EndOf returns the event that ends the span which an event starts.
	EndOf func(start *wire.Payload) wire.Payload
	// Ongoing appends a start event for each span that a character's state shows to be open.
	Ongoing func(who arche.Entity, starts []wire.Payload) []wire.Payload
}

// Audience is the part that an app plays for a character.
type Audience uint8

// The audiences.
const (
	// Server has all state, and its events are the truth.
	Server Audience = iota
	// Owner has all state too, but corrections change it, and may bring events out of order.
	Owner
	// Viewer has only proxy fields, and hears only the events that are ForProxies.
	Viewer
)

// Tracker holds the open spans of all of an app's characters.
type Tracker struct {
	Types []*Type

	// roles says, for each type of event, which types of span it may start and end.
	roles    []role
	byEntity map[arche.Entity]*account
	accounts []*account

	// These are reused memory.
	starts, owed []wire.Payload
	ongoing      []ongoing
	heard        wire.Payload
}

type role struct{ starts, ends *Type }

// account is one character's spans.
type account struct {
	who arche.Entity
	// index is its place in Tracker.accounts.
	index int
	open  []entry
	// closed says that the character is being despawned, and that its spans have been ended for good.
	closed bool
}

// keptEntries is how many entries an account has before it drops those with no open span. They are
// kept so that a retracted end can open its span again.
const keptEntries = 16

// entry counts the open spans of one type that have one subject.
type entry struct {
	of    *Type
	end   wire.Payload
	count int
	// inferred says that the start was inferred from a proxy's state, so the real start may still arrive.
	inferred bool
}

// Start readies the tracker for a frozen catalog's events. Every stream of a Go type counts.
func (t *Tracker) Start(events []*catalog.Event) {
	t.roles = make([]role, len(events))
	t.byEntity = map[arche.Entity]*account{}
	for i, event := range events {
		for _, of := range t.Types {
			if event.Layout.Type == of.Start.Layout.Type {
				t.roles[i].starts = of
			}
			if event.Layout.Type == of.End.Layout.Type {
				t.roles[i].ends = of
			}
		}
	}
}

func (t *Tracker) accountOf(who arche.Entity) *account {
	a := t.byEntity[who]
	if a == nil {
		a = &account{who: who, index: len(t.accounts)}
		t.byEntity[who] = a
		t.accounts = append(t.accounts, a)
	}
	return a
}

func (of *Type) sameSubject(a, b *wire.Payload) bool {
	return of.End.Layout.SameSubject(a.Data[:], b.Data[:])
}

// find returns the entry that an end event belongs to, or nil.
func (a *account) find(of *Type, end *wire.Payload) *entry {
	for i := range a.open {
		if e := &a.open[i]; e.of == of && of.sameSubject(&e.end, end) {
			return e
		}
	}
	return nil
}

// raise opens a span, given its end.
func (a *account) raise(of *Type, end wire.Payload) {
	end.Type = of.End.Index
	if e := a.find(of, &end); e != nil {
		e.count++
		e.end = end
		return
	}
	if len(a.open) >= keptEntries {
		a.open = slices.DeleteFunc(a.open, func(e entry) bool { return e.count == 0 })
	}
	a.open = append(a.open, entry{of: of, end: end, count: 1})
}

// lower ends a span, and reports whether it was open.
func (a *account) lower(of *Type, end wire.Payload) bool {
	e := a.find(of, &end)
	if e == nil || e.count == 0 {
		return false
	}
	e.count--
	e.inferred = false
	return true
}

// roleOf returns the types of span that one event starts and ends.
func (t *Tracker) roleOf(event *wire.Payload) role {
	r := t.roles[event.Type]
	if r == (role{}) {
		return r
	}
	t.heard = *event // so that the caller's event does not escape to the heap
	if r.starts != nil && !r.starts.Starts(&t.heard) {
		r.starts = nil
	}
	if r.ends != nil && !r.ends.Ends(&t.heard) {
		r.ends = nil
	}
	return r
}

// Hear notes an event, and reports whether the game should be given it. The game is spared the
// spans of a character that is being despawned. A client is also spared the end of a span that is
// not open, and a start that it has already been given by inference.
func (t *Tracker) Hear(who arche.Entity, event *wire.Payload, audience Audience) bool {
	r := t.roleOf(event)
	if r == (role{}) {
		return true
	}
	a := t.accountOf(who)
	if a.closed {
		return false
	}
	var end wire.Payload
	if r.starts != nil {
		end = r.starts.EndOf(&t.heard)
		if e := a.find(r.starts, &end); e != nil && e.inferred {
			if e.inferred = false; audience == Viewer {
				return false
			}
		}
	}
	if r.ends != nil && !a.lower(r.ends, *event) && audience != Server {
		return false
	}
	if r.starts != nil {
		a.raise(r.starts, end)
	}
	return true
}

// Retract notes that an event did not happen, and reports whether the game should be told. The
// start of a span that is not open cannot be retracted.
func (t *Tracker) Retract(who arche.Entity, event *wire.Payload) bool {
	r := t.roleOf(event)
	if r == (role{}) {
		return true
	}
	a := t.accountOf(who)
	var ended *entry
	if r.ends != nil {
		// Without the entry, the span's end is unknown if this event would also start another span.
		if ended = a.find(r.ends, event); ended == nil && r.starts != nil {
			return false
		}
	}
	if r.starts != nil && !a.lower(r.starts, r.starts.EndOf(&t.heard)) {
		return false
	}
	if ended != nil {
		ended.count++
	} else if r.ends != nil {
		a.raise(r.ends, *event)
	}
	return true
}

// Close makes Hear refuse any further span of a character.
func (t *Tracker) Close(who arche.Entity) {
	if len(t.Types) > 0 {
		t.accountOf(who).closed = true
	}
}

// Forget drops a character's account.
func (t *Tracker) Forget(who arche.Entity) {
	a := t.byEntity[who]
	if a == nil {
		return
	}
	last := t.accounts[len(t.accounts)-1]
	last.index = a.index
	t.accounts[a.index] = last
	t.accounts = slices.Delete(t.accounts, len(t.accounts)-1, len(t.accounts))
	delete(t.byEntity, who)
}

// Removed returns a character that has an account and is no longer in the world, if there is one.
func (t *Tracker) Removed(alive func(arche.Entity) bool) (arche.Entity, bool) {
	for _, a := range t.accounts {
		if !alive(a.who) {
			return a.who, true
		}
	}
	return arche.Entity{}, false
}
