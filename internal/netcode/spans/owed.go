package spans

import (
	"slices"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// The methods here return events that the game is owed. The caller delivers them, through Hear,
// before it calls another of these methods.

// ongoing is a span that a character's state shows to be open.
type ongoing struct {
	of         *Type
	start, end wire.Payload
}

func (a Audience) hears(of *Type) bool {
	return a != Viewer || of.Start.ForProxies && of.End.ForProxies
}

func (t *Tracker) findOngoing(who arche.Entity, audience Audience) {
	t.ongoing = t.ongoing[:0]
	for _, of := range t.Types {
		if audience.hears(of) {
			t.starts = of.Ongoing(who, t.starts[:0])
			for i := range t.starts {
				t.ongoing = append(t.ongoing, ongoing{of, t.starts[i], of.EndOf(&t.starts[i])})
			}
		}
	}
}

func (o *ongoing) isIn(e *entry) bool { return o.of == e.of && o.of.sameSubject(&o.end, &e.end) }

// Refresh updates a character's end events from its state, so that an end reports, say, the level
// that a modifier has now and not the level that it started with. Call it before the state is lost.
func (t *Tracker) Refresh(who arche.Entity) {
	a := t.byEntity[who]
	if a == nil || !slices.ContainsFunc(a.open, func(e entry) bool { return e.count > 0 }) {
		return
	}
	t.findOngoing(who, Server)
	for i := range a.open {
		for j := range t.ongoing {
			if t.ongoing[j].isIn(&a.open[i]) {
				a.open[i].end = t.ongoing[j].end
			}
		}
	}
}

// Ends returns the ends of all of a character's open spans.
func (t *Tracker) Ends(who arche.Entity) []wire.Payload {
	return t.endsOf(who, func(*entry) bool { return true })
}

// OwnersEnds returns the ends of the open spans that a viewer would never hear the end of.
func (t *Tracker) OwnersEnds(who arche.Entity) []wire.Payload {
	return t.endsOf(who, func(e *entry) bool { return !Viewer.hears(e.of) })
}

func (t *Tracker) endsOf(who arche.Entity, ends func(*entry) bool) []wire.Payload {
	t.owed = t.owed[:0]
	if a := t.byEntity[who]; a != nil {
		for i := range a.open {
			if e := &a.open[i]; ends(e) {
				for range e.count {
					t.owed = append(t.owed, e.end)
				}
			}
		}
	}
	return t.owed
}

// Differences returns the ends, and then the starts, that bring the game up to date with a character's state.
func (t *Tracker) Differences(who arche.Entity, audience Audience) []wire.Payload {
	t.findOngoing(who, audience)
	t.endsOf(who, func(e *entry) bool {
		// With too many open, all end and the rest start again. To a game that keeps one flag for each
		// subject, a lone end would say that none is left.
		if t.countOngoing(e) < e.count {
			return true
		}
		heard := e.count
		t.ongoing = slices.DeleteFunc(t.ongoing, func(o ongoing) bool {
			if !o.isIn(e) {
				return false
			}
			heard--
			return heard >= 0
		})
		return false
	})
	for i := range t.ongoing {
		t.owed = append(t.owed, t.ongoing[i].start)
	}
	return t.owed
}

func (t *Tracker) countOngoing(e *entry) (n int) {
	for i := range t.ongoing {
		if t.ongoing[i].isIn(e) {
			n++
		}
	}
	return n
}

// MarkInferred follows the delivery of a viewer's Differences. A proxy's state can be a moment
// ahead of its events, so the real starts may yet arrive. It reports whether any span is open.
func (t *Tracker) MarkInferred(who arche.Entity) bool {
	for i := range t.ongoing {
		if e := t.accountOf(who).find(t.ongoing[i].of, &t.ongoing[i].end); e != nil {
			e.inferred = true
		}
	}
	return len(t.ongoing) > 0
}

// Unfounded returns the ends of the inferred spans that a proxy's state no longer shows, and trusts
// the rest from now on. A span that was inferred from a stalled character's guess may never have begun.
func (t *Tracker) Unfounded(who arche.Entity) []wire.Payload {
	t.findOngoing(who, Viewer)
	return t.endsOf(who, func(e *entry) bool {
		inferred := e.inferred
		e.inferred = false
		return inferred && t.countOngoing(e) == 0
	})
}
