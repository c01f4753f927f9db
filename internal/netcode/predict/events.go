package predict

import (
	"slices"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// Event is an event to deliver to the game, or to retract.
type Event struct {
	wire.Payload
	Retracted bool
}

// SettleEvents delivers and retracts events until the game has heard what really happened.
func (o *Owner) SettleEvents(truth []wire.Payload, counts []uint16) {
	o.ledger.settle(truth, counts, o.deliver, o.retract)
}

func (o *Owner) deliver(event *wire.Payload) { o.Events = append(o.Events, Event{Payload: *event}) }

func (o *Owner) retract(event *wire.Payload) {
	o.Events = append(o.Events, Event{Payload: *event, Retracted: true})
}

// ledgerCapacity is how many delivered events can still be retracted.
const ledgerCapacity = 2 * wire.MaxEvents

// ledger remembers the events that an owner's game has been given, so that a replay delivers no
// event twice, and retracts the events that did not happen.
type ledger struct {
	// layouts has the layout of each type of event.
	layouts []*schema.Layout

	delivered []uint16 // by type
	recent    []wire.Payload
	mine      []wire.Payload
	theirs    []wire.Payload
}

// open starts the ledger with counts as the events of each type that need no delivery.
func (l *ledger) open(counts []uint16) {
	l.delivered, l.recent = append(l.delivered[:0], counts...), l.recent[:0]
}

// note records an event that a new move has delivered.
func (l *ledger) note(event *wire.Payload) {
	if len(l.recent) == ledgerCapacity {
		l.recent = l.recent[:copy(l.recent, l.recent[ledgerCapacity/2:])]
	}
	l.recent = append(l.recent, *event)
	l.delivered[event.Type] = event.Number
}

// settle brings the ledger up to date after a correction. truth is the server's recent events followed by
// the replay's, and counts is the count of each type after them. It calls retract for events that did not
// happen, and then deliver for new events. The counts say how many events of a type differ, and the
// payloads say which.
func (l *ledger) settle(truth []wire.Payload, counts []uint16, deliver, retract func(*wire.Payload)) {
	l.theirs = append(l.theirs[:0], truth...)
	for kind, count := range counts {
		l.settleType(uint16(kind), count, retract)
	}
	for i := range l.theirs {
		deliver(&l.theirs[i])
	}
	for i := range truth {
		l.note(&truth[i])
	}
	copy(l.delivered, counts)
}

// settleType retracts the events of one type that did not happen, and leaves only the type's new events in
// l.theirs.
func (l *ledger) settleType(kind, count uint16, retract func(*wire.Payload)) {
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

	// The server may repeat events that were delivered too long ago to be remembered. They come first in
	// its list.
	forgotten := l.countTheirs(kind) - len(l.mine) - int(int16(count-l.delivered[kind]))
	l.theirs = slices.DeleteFunc(l.theirs, func(t wire.Payload) bool {
		if t.Type != kind {
			return false
		}
		forgotten--
		return forgotten >= 0
	})
	// Two events with the same subject and discrete fields are one event, whose payload the correction has changed.
	for i := range l.mine {
		mine := &l.mine[i]
		same := func(t wire.Payload) bool {
			return t.Type == kind && l.layouts[kind].SameIdentity(t.Data[:], mine.Data[:])
		}
		if twin := slices.IndexFunc(l.theirs, same); twin >= 0 {
			l.theirs = slices.Delete(l.theirs, twin, twin+1)
		} else {
			retract(mine)
		}
	}
}

func (l *ledger) countTheirs(kind uint16) (n int) {
	for i := range l.theirs {
		if l.theirs[i].Type == kind {
			n++
		}
	}
	return n
}
