package replica

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Source is an entity's recent rows on the server, one a snapshot.
type Source struct {
	// changed is the last snapshot in which each audience's lanes did.
	changed [audiences]int64
	// encoded holds this snapshot's entries, each shared by all the viewers
	// that have the same baseline.
	encoded []encoding
	bits    net.BitWriter

	id            uint32
	format        *Format
	interval      int64 // in stamp units
	first, newest int64
	rows          []uint32
	stamps        []int64
	events        []wire.Payload // the newest last
	eventCount    uint8
}

type encoding struct {
	key        reference
	start, end int32
}

// reference is all that an entry's bits depend on, besides the source.
type reference struct {
	// newer and older are snapshots whose rows equal the viewer's baseline, or zero.
	newer, older           int64
	newerStamp, olderStamp int64
	// age is how many snapshots ago the viewer was sent the newer row.
	age         int64
	audience    Audience
	firstEvents uint8
}

// NewSource returns the source of the entity with this network id.
func NewSource(id uint32, format *Format, interval time.Duration) *Source {
	depth := Depth(interval)
	return &Source{
		id: id, format: format, interval: int64(interval / stampUnit),
		rows: make([]uint32, depth*len(format.Codes)), stamps: make([]int64, depth),
	}
}

func (s *Source) index(snapshot int64) int { return int(snapshot) & (len(s.stamps) - 1) }

func (s *Source) row(snapshot int64) []uint32 {
	lanes := len(s.format.Codes)
	return s.rows[s.index(snapshot)*lanes:][:lanes]
}

// Emit adds an event for the entity's viewers.
func (s *Source) Emit(event *wire.Payload) {
	if len(s.events) == maxEvents {
		s.events = s.events[:copy(s.events, s.events[1:])]
	}
	s.events = append(s.events, *event)
	s.events[len(s.events)-1].Number = 0 // viewers count for themselves
	s.eventCount++
}

// Next returns the row for the caller to fill, from FirstLane on, before Record.
// Snapshots are numbered one after another, from 1.
func (s *Source) Next(snapshot int64) []uint32 { return s.row(snapshot) }

// Record ends a snapshot's row, which holds the entity's state at time t.
func (s *Source) Record(snapshot int64, t time.Duration) {
	row, stamp := s.row(snapshot), int64((t+stampUnit/2)/stampUnit)
	row[laneEvents] = uint32(s.eventCount)
	s.encoded, s.newest = s.encoded[:0], snapshot
	s.bits.Reset()
	if s.first == 0 {
		row[lanePublicAwake], row[laneOwnerAwake] = maxAwake, maxAwake
		s.first, s.stamps[s.index(snapshot)] = snapshot, stamp
		s.changed = [audiences]int64{snapshot, snapshot, snapshot}
		return
	}
	last, lastStamp := s.row(snapshot-1), s.stamps[s.index(snapshot-1)]
	row[lanePublicAwake], row[laneOwnerAwake] = last[lanePublicAwake], last[laneOwnerAwake]
	// With no move since the last snapshot, an unchanged row does not mean rest.
	advanced := stamp > lastStamp
	stamp = max(stamp, lastStamp)
	for audience := range audiences {
		differs := s.differs(audience, row, last)
		if differs {
			stamp = max(stamp, lastStamp+1)
		}
		if audience != Controller {
			if awake := &row[audience]; differs {
				*awake = min(*awake+1, maxAwake)
			} else if advanced && *awake != 0 {
				*awake, differs = 0, true
			}
		}
		if differs {
			s.changed[audience] = snapshot
		}
	}
	s.stamps[s.index(snapshot)] = stamp
}

func (s *Source) differs(audience Audience, row, last []uint32) bool {
	for _, lane := range s.format.lanes[audience] {
		if row[lane] != last[lane] {
			return true
		}
	}
	return false
}

// Newest returns the last recorded row, or nil.
func (s *Source) Newest() []uint32 {
	if s.first == 0 {
		return nil
	}
	return s.row(s.newest)
}

// At returns the rows around time t, as a viewer with no loss has them. It
// reports false for a time before the entity's first row.
func (s *Source) At(t time.Duration) (Span, bool) {
	if s.first == 0 {
		return Span{}, false
	}
	timeOf := func(snapshot int64) time.Duration { return time.Duration(s.stamps[s.index(snapshot)]) * stampUnit }
	oldest := max(s.first, s.newest-int64(len(s.stamps))+1)
	from := s.newest
	for from > oldest && timeOf(from) > t {
		from--
	}
	if from == s.newest || timeOf(from) > t {
		return Span{From: s.row(from), To: s.row(from)}, from > s.first || timeOf(from) <= t
	}
	return between(s.row(from), s.row(from+1), timeOf(from), timeOf(from+1), t), true
}

// encode returns where in s.bits the newest row lies, coded against key.
func (s *Source) encode(key *reference) (start, end int32) {
	for i := range s.encoded {
		if e := &s.encoded[i]; e.key == *key {
			return e.start, e.end
		}
	}
	w, row, stamp := &s.bits, s.row(s.newest), s.stamps[s.index(s.newest)]
	start = int32(w.Len())
	base := baseline{newer: s.format.Zero, older: s.format.Zero}
	seenEvents := key.firstEvents
	if key.newer == 0 {
		w.Bits(uint64(s.id), 32)
		w.Bits(uint64(key.audience), 2)
		w.Bits(uint64(stamp), stampBits)
	} else {
		base.newer, base.older = s.row(key.newer), s.row(key.newer)
		if key.older != 0 {
			base.older, base.pace = s.row(key.older), paceOf(stamp, key.newerStamp, key.olderStamp)
		}
		seenEvents = uint8(base.newer[laneEvents])
		w.Int(stamp - key.newerStamp - key.age*s.interval)
	}
	s.format.writeDelta(w, key.audience, &base, row)
	if key.audience != Controller && (key.newer == 0 || uint8(row[laneEvents]) != seenEvents) {
		s.writeEvents(w, int(uint8(row[laneEvents])-seenEvents))
	}
	s.encoded = append(s.encoded, encoding{*key, start, int32(w.Len())})
	return start, int32(w.Len())
}

// stampBits is the width of a stamp that has no baseline: 9 minutes round.
const stampBits = 20

// writeEvents writes the newest events that fit, up to count.
func (s *Source) writeEvents(w *net.BitWriter, count int) {
	start := w.Len()
	for events := s.events[max(0, len(s.events)-count):]; ; events = events[1:] {
		wire.WritePayloads(w, events, s.format.Events)
		if w.Len()-start <= maxEventBits {
			return
		}
		w.Truncate(start)
	}
}
