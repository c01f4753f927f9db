package replica

import (
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/schema"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// maxEvents is how many of an entity's events can wait for acknowledgement.
	maxEvents = 128
	// fewEvents is the initial capacity of an event log.
	fewEvents = 16
	// maxEntryBits keeps an entity and its events within one datagram.
	maxEntryBits = 8 * 1050
	// maxEventAge is the greatest age that an event can be sent with, in snapshots.
	maxEventAge = 63
)

// eventLog is a ring of an entity's recent events, indexed by their count.
type eventLog struct {
	ring []loggedEvent
	// count counts all events so far, and wraps. held is how many of the newest are in the ring.
	count, held uint8
}

type loggedEvent struct {
	wire.Payload
	// snapshot is the first snapshot that carries the event, and stamp is the entity's time in that snapshot.
	snapshot, stamp int64
}

// back returns the nth event from the end. The newest is 1.
func (l *eventLog) back(n uint8) *loggedEvent { return &l.ring[int(l.count-n)&(len(l.ring)-1)] }

// add logs an event for a snapshot. The ring grows rather than lose an event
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

// countBy returns the event count as of a snapshot, or the oldest count that the log can still serve.
func (l *eventLog) countBy(snapshot int64) uint8 {
	later := uint8(0)
	for later < l.held && l.back(later+1).snapshot > snapshot {
		later++
	}
	return l.count - later
}

// eventRun is count consecutive events, the last of which brought the log's count to upTo.
type eventRun struct{ upTo, count uint8 }

// places returns, as arguments for back, the oldest and newest events of a run that are still in the log.
func (l *eventLog) places(run eventRun) (oldest, newest int) {
	later := int(l.count - run.upTo)
	return min(later+int(run.count), int(l.held)), later + 1
}

// eventAge returns how many intervals before now an event happened.
func eventAge(e *loggedEvent, now, interval int64) uint16 {
	return uint16(min(max(now-e.stamp+interval/2, 0)/interval, maxEventAge))
}

// write writes as many of a run's newest events as leave w no longer than end bits, each with its age.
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
			w.Bits(uint64(event.Type), wire.IndexBits(len(types)))
			countCode.write(w, uint64(eventAge(event, now, interval)))
			event.WriteFields(w, types)
		}
		if w.Len() <= end || count == 0 {
			return
		}
		w.Truncate(start)
	}
}

// farewell is a removed entity's events that a viewer has yet to acknowledge.
type farewell struct {
	// source has left its table, and is kept for its events alone.
	source *Source
	unseen uint8
}

// dismiss is Hide for an entity that no longer exists. Its last events go with its removal.
func (v *Viewer) dismiss(index int) {
	s := &v.slots[index]
	source, seen := v.table.sources[s.source], s.firstEvents
	if s.held != 0 {
		seen = source.events.countBy(v.snapshotOf(s, s.held))
	}
	if s.state == shown && s.audience != CharacterOwner && seen != source.events.count {
		if v.farewells == nil {
			v.farewells = map[int]farewell{}
		}
		v.farewells[index] = farewell{source, source.events.count - seen}
	}
	v.Hide(index)
}

// removal returns the body of an owed slot's entry.
func (v *Viewer) removal(index int, e *Encoder) encoding {
	f, ok := v.farewells[index]
	if !ok {
		return encoding{length: 1}
	}
	start, log := e.begin(), &f.source.events
	e.long.Bool(true)
	e.long.Bits(uint64(log.count), 8)
	log.write(&e.long, f.source.format.family.Events, eventRun{upTo: log.count, count: f.unseen}, start+maxEntryBits, 0, 1)
	return e.since(start)
}

func (rc *Receiver) readRemoval(r *net.BitReader, entry *staged) {
	if r.Bool() {
		entry.eventCount = uint8(r.Bits(8))
		rc.readEvents(r, entry)
	}
}
