package replica

import (
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// maxEvents is how many of an entity's events can wait for acknowledgement.
	maxEvents = 128
	// fewEvents is how many an entity has room for until it needs more.
	fewEvents = 16
	// maxEntryBits keeps an entity and its events within one datagram.
	maxEntryBits = 8 * 1050
	// maxEventAge is the oldest that an event can say it is, in snapshots.
	maxEventAge = 63
)

// eventLog is a ring of an entity's recent events, indexed by their count.
type eventLog struct {
	ring []loggedEvent
	// count is of all events so far, and wraps. The ring has the newest held of them.
	count, held uint8
}

type loggedEvent struct {
	wire.Payload
	// snapshot is the first that carries it, and stamp is the entity's time in that.
	snapshot, stamp int64
}

// back returns the event so many from the end. The newest is 1.
func (l *eventLog) back(n uint8) *loggedEvent { return &l.ring[int(l.count-n)&(len(l.ring)-1)] }

// add keeps an event for a snapshot. The ring grows rather than lose an event
// of a snapshot after keepFrom.
func (l *eventLog) add(event *wire.Payload, snapshot, keepFrom int64) {
	full := int(l.held) == len(l.ring)
	if full && l.held < maxEvents && (l.held == 0 || l.back(l.held).snapshot > keepFrom) {
		l.grow()
	}
	l.count++
	l.held = uint8(min(int(l.held)+1, len(l.ring)))
	*l.back(1) = loggedEvent{Payload: *event, snapshot: snapshot}
}

func (l *eventLog) grow() {
	old := *l
	l.ring = make([]loggedEvent, max(fewEvents, 2*len(old.ring)))
	for n := uint8(1); n <= l.held; n++ {
		*l.back(n) = *old.back(n)
	}
}

// stamp gives the events of a snapshot their time.
func (l *eventLog) stamp(snapshot, stamp int64) {
	for n := uint8(1); n <= l.held && l.back(n).snapshot >= snapshot; n++ {
		l.back(n).stamp = stamp
	}
}

// countBy returns the count as a snapshot had it, or the oldest that it can serve.
func (l *eventLog) countBy(snapshot int64) uint8 {
	later := uint8(0)
	for later < l.held && l.back(later+1).snapshot > snapshot {
		later++
	}
	return l.count - later
}

// eventRun is so many events, the last of which brought the count to upTo.
type eventRun struct{ upTo, count uint8 }

// places returns the places from the end of the run's oldest and newest events that the log has.
func (l *eventLog) places(run eventRun) (oldest, newest int) {
	later := int(l.count - run.upTo)
	return min(later+int(run.count), int(l.held)), later + 1
}

// eventAge returns how many intervals before now an event happened.
func eventAge(e *loggedEvent, now, interval int64) uint16 {
	return uint16(min(max(now-e.stamp+interval/2, 0)/interval, maxEventAge))
}

// write writes the newest events of a run that leave w no longer than end. Each says how old it is.
func (l *eventLog) write(w *net.BitWriter, types []*schema.Layout, run eventRun, end int, now, interval int64) {
	start := w.Len()
	oldest, newest := l.places(run)
	for count := max(oldest-newest+1, 0); ; count -= 1 + count/8 {
		w.Bool(count == 1)
		if count != 1 {
			countCode.write(w, uint64(count))
		}
		for n := newest + count - 1; n >= newest; n-- {
			event := l.back(uint8(n))
			w.Bits(uint64(event.Type), wire.KindBits(len(types)))
			countCode.write(w, uint64(eventAge(event, now, interval)))
			event.WriteFields(w, types)
		}
		if w.Len() <= end || count == 0 {
			return
		}
		w.Truncate(start)
	}
}
