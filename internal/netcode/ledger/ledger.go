// Package ledger remembers the events that an owner's game has been given, so
// that a replay gives none twice and takes back those that did not happen.
package ledger

import (
	"slices"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// capacity is how many delivered events can still be taken back.
const capacity = 2 * wire.MaxEvents

// Ledger is one character's account.
type Ledger struct {
	// Layouts are those of the types of event.
	Layouts []*schema.Layout

	delivered []uint16 // by type
	recent    []wire.Payload
	mine      []wire.Payload
	theirs    []wire.Payload
}

// Open starts an account in which all that counts holds has been delivered.
func (l *Ledger) Open(counts []uint16) {
	l.delivered, l.recent = append(l.delivered[:0], counts...), l.recent[:0]
}

// Note records an event that a new move has delivered.
func (l *Ledger) Note(event *wire.Payload) {
	if len(l.recent) == capacity {
		l.recent = l.recent[:copy(l.recent, l.recent[capacity/2:])]
	}
	l.recent = append(l.recent, *event)
	l.delivered[event.Type] = event.Number
}

// Settle squares the account after a correction. Truth is the server's recent
// events and then the replay's, and counts is where they leave each type. It
// calls retract for events that did not happen, then deliver for new ones.
//
// The counts say how many of each. Payloads say which: where the server put an
// event ahead of a predicted one of the same type, the server's is the new one.
func (l *Ledger) Settle(truth []wire.Payload, counts []uint16, deliver, retract func(*wire.Payload)) {
	l.theirs = append(l.theirs[:0], truth...)
	for kind, count := range counts {
		l.settleType(uint16(kind), count, retract)
	}
	for i := range l.theirs {
		deliver(&l.theirs[i])
	}
	for i := range truth {
		l.Note(&truth[i])
	}
	copy(l.delivered, counts)
}

// settleType retracts a type's surplus, and leaves only its new events in l.theirs.
func (l *Ledger) settleType(kind, count uint16, retract func(*wire.Payload)) {
	agreed := count
	for i := range l.theirs {
		if l.theirs[i].Type == kind {
			agreed--
		}
	}
	l.mine = l.mine[:0]
	l.recent = slices.DeleteFunc(l.recent, func(e wire.Payload) bool {
		if e.Type != kind || !wire.Later(e.Number, agreed) {
			return false
		}
		if twin := slices.IndexFunc(l.theirs, func(t wire.Payload) bool { return t.Type == kind && t.Data == e.Data }); twin >= 0 {
			l.theirs = slices.Delete(l.theirs, twin, twin+1)
		} else {
			l.mine = append(l.mine, e)
		}
		return true
	})

	// The server may repeat events that were delivered too long ago to be remembered. Those are the oldest.
	forgotten := l.countTheirs(kind) - len(l.mine) - int(int16(count-l.delivered[kind]))
	l.theirs = slices.DeleteFunc(l.theirs, func(t wire.Payload) bool {
		if t.Type != kind {
			return false
		}
		forgotten--
		return forgotten >= 0
	})
	// Two events about one subject are the same event, with a payload that the correction has nudged.
	for i := range l.mine {
		mine := &l.mine[i]
		same := func(t wire.Payload) bool {
			return t.Type == kind && l.Layouts[kind].SameSubject(t.Data[:], mine.Data[:])
		}
		if twin := slices.IndexFunc(l.theirs, same); twin >= 0 {
			l.theirs = slices.Delete(l.theirs, twin, twin+1)
		} else {
			retract(mine)
		}
	}
}

func (l *Ledger) countTheirs(kind uint16) (n int) {
	for i := range l.theirs {
		if l.theirs[i].Type == kind {
			n++
		}
	}
	return n
}
