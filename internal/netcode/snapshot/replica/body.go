package replica

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

var (
	errBaseline = errors.New("an entry refers to a baseline that is not held")
	errEntry    = errors.New("an entry names no valid entity")
	errEvent    = errors.New("an event is of no known type")
)

// reference is everything that an entry's body depends on, besides the source. Viewers
// with the same reference share the encoded body.
type reference struct {
	// newer and older are the ages of the baseline's two rows, in snapshots, or zero for none.
	newer, older uint8
	audience     Audience
	// firstEvents, for a viewer with no baseline, is the event count after which events are sent.
	firstEvents uint8
}

// expectedStamp predicts a row's stamp from the stamp of a baseline row that is age snapshots old.
func expectedStamp(newer []uint32, newerStamp, age, now int64, audience Audience, interval time.Duration) int64 {
	if audience == CharacterOwner || newer[audience] == 0 {
		return now // a rest may have lasted any time
	}
	return newerStamp + age*int64(interval/stampUnit)
}

// write encodes the newest row against a baseline.
func (s *Source) write(w *net.BitWriter, key reference) {
	f, t, end := s.format, s.table, w.Len()+maxEntryBits
	stampOf := func(age uint8) int64 { return s.stampsOf(s.newest - int64(age)).sent[key.audience] }
	row, stamp := s.Newest(), stampOf(0)
	base, seenEvents := baseline{newer: f.Zero, older: f.Zero, audience: key.audience}, key.firstEvents
	if key.newer == 0 {
		w.Uint(uint64(s.id))
		w.Bits(uint64(key.audience), 2)
		f.WriteName(w)
		stampCode.writeInt(w, stamp-t.now)
	} else {
		base.newer = s.row(s.newest - int64(key.newer))
		base.older = base.newer
		if key.older != 0 {
			base.older = s.row(s.newest - int64(key.older))
			base.stretch = stretchOf(stamp, stampOf(key.newer), stampOf(key.older))
		}
		seenEvents = uint8(base.newer[laneEvents])
		s.writeWidening(w, key.newer)
		stampCode.writeInt(w, stamp-expectedStamp(base.newer, stampOf(key.newer), int64(key.newer), t.now, key.audience, t.interval))
	}
	f.writeDelta(w, &base, row)
	if count := uint8(row[laneEvents]); key.audience != CharacterOwner && (key.newer == 0 || count != seenEvents) {
		s.events.write(w, f.family.Events, eventRun{upTo: count, count: count - seenEvents}, end, stamp, int64(t.interval/stampUnit))
	}
}

// writeWidening names the format if it has grown since a baseline of this age.
func (s *Source) writeWidening(w *net.BitWriter, age uint8) {
	if len(s.format.family.Parts) == 0 {
		return
	}
	widened := s.newest-int64(age) < s.widened
	w.Bool(widened)
	if widened {
		s.format.WriteName(w)
	}
}

// readNew reads the body of an entry that has no baseline.
func (rc *Receiver) readNew(r *net.BitReader, entry *staged) {
	id := r.Uint()
	entry.id = uint32(id)
	entry.audience = Audience(r.Bits(2))
	entry.format = rc.Family.ReadName(r)
	entry.stamp = rc.now + stampCode.readInt(r)
	if entry.audience >= audiences || id == 0 || id != uint64(entry.id) {
		r.Fail(errEntry)
		return
	}
	rc.readRow(r, entry, &baseline{newer: entry.format.Zero, older: entry.format.Zero, audience: entry.audience})
	if entry.audience != CharacterOwner {
		rc.readEvents(r, entry)
	}
}

// readDelta reads the body of an entry whose baseline has these ages.
func (rc *Receiver) readDelta(r *net.BitReader, entry *staged, newerAge, olderAge int64) {
	replica := rc.at(entry.slot)
	entry.oldestUsed = rc.snapshot - max(newerAge, olderAge)
	newer, older := replica.sampleBy(rc.snapshot-newerAge), replica.sampleBy(entry.oldestUsed)
	if newer == nil || older == nil {
		r.Fail(errBaseline)
		return
	}
	entry.id = replica.ID
	entry.audience = replica.Audience
	entry.format = replica.format
	base := baseline{newer: newer.Values, older: older.Values, audience: entry.audience}
	if len(rc.Family.Parts) > 0 && r.Bool() {
		entry.format = rc.Family.ReadName(r)
		if !entry.format.Extends(replica.format) {
			r.Fail(errFormat)
			return
		}
		base.newer = entry.format.widen(base.newer[:len(base.newer):len(base.newer)])
		base.older = entry.format.widen(base.older[:len(base.older):len(base.older)])
	}
	newerStamp := int64(newer.Time / stampUnit)
	entry.stamp = expectedStamp(base.newer, newerStamp, newerAge, rc.now, entry.audience, rc.Interval) + stampCode.readInt(r)
	base.stretch = stretchOf(entry.stamp, newerStamp, int64(older.Time/stampUnit))
	if row := rc.readRow(r, entry, &base); entry.audience != CharacterOwner && row[laneEvents] != base.newer[laneEvents] {
		rc.readEvents(r, entry)
	}
}

func (rc *Receiver) readRow(r *net.BitReader, entry *staged, base *baseline) []uint32 {
	rc.rows = append(rc.rows, base.newer...)
	row := rc.rows[len(rc.rows)-len(base.newer):]
	entry.format.readDelta(r, base, row)
	return row
}

// readEvents reads an entry's events, and stores each event's age in its Number.
func (rc *Receiver) readEvents(r *net.BitReader, entry *staged) {
	types := rc.Family.Events
	entry.events = 1
	if !r.Bool() {
		entry.events = countCode.readUpTo(r, maxEvents)
	}
	for n := entry.events; n > 0 && r.Err() == nil; n-- {
		rc.events = append(rc.events, wire.Payload{Type: uint16(r.Bits(wire.IndexBits(len(types))))})
		event := &rc.events[len(rc.events)-1]
		event.Number = uint16(countCode.readUpTo(r, maxEventAge))
		if int(event.Type) >= len(types) {
			r.Fail(errEvent)
			return
		}
		event.ReadFields(r, types)
	}
}
