package replica

import (
	"time"
	"unsafe"

	"github.com/surefoot-go/surefoot/internal/prefetch"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Source is an entity's recent rows on the server, one a snapshot.
type Source struct {
	// Index is its place in its Table.
	Index int32
	id    uint32
	// quiet counts the snapshots since each audience's lanes changed, up to maxDepth.
	quiet [audiences]uint8
	// droppedEvents is the event count of the row that the newest replaced.
	droppedEvents uint8

	format        *Format
	interval      int64 // in stamp units
	first, newest int64
	rows          []uint32
	stamps        []stamps
	events        eventLog
}

// stamps are a row's times, in stamp units. An audience's stands still while its
// lanes do, so that any row of a rest can stand in for the one that was sent.
type stamps struct {
	actual int64
	sent   [audiences]int64
}

// reference is all that an entry's bits depend on, besides the source.
type reference struct {
	// age is how many snapshots ago the viewer was sent its newer baseline row.
	age uint32
	// newer and older are the ages of rows that equal the viewer's two, or zero for none.
	newer, older uint8
	audience     Audience
	// firstEvents is the count after which events are news to a viewer with no baseline.
	firstEvents uint8
}

func newSource(id uint32, format *Format, interval time.Duration) *Source {
	depth := depthFor(interval)
	return &Source{
		id: id, format: format, interval: int64(interval / stampUnit),
		rows: make([]uint32, depth*len(format.Codes)), stamps: make([]stamps, depth),
	}
}

func (s *Source) stampsOf(snapshot int64) *stamps { return &s.stamps[int(snapshot)&(len(s.stamps)-1)] }

func (s *Source) row(snapshot int64) []uint32 {
	lanes := len(s.format.Codes)
	return s.rows[int(snapshot)&(len(s.stamps)-1)*lanes:][:lanes]
}

// ID returns its entity's network id.
func (s *Source) ID() uint32 { return s.id }

// Kind returns the number of its format.
func (s *Source) Kind() int { return s.format.Kind }

// Emit adds an event for the entity's viewers.
func (s *Source) Emit(event *wire.Payload) {
	s.events.add(event, s.newest+1, s.newest-int64(len(s.stamps)))
}

// EventCount counts its events so far, and wraps.
func (s *Source) EventCount() uint8 { return s.events.count }

// Next returns the row for the caller to fill, from FirstLane on, before Record.
// Snapshots are numbered one after another, from 1.
func (s *Source) Next(snapshot int64) []uint32 {
	row := s.row(snapshot)
	s.droppedEvents = uint8(row[laneEvents])
	return row
}

// Prefetch asks for a source that will be recorded soon.
func (s *Source) Prefetch() { prefetch.Bytes(unsafe.Pointer(s), unsafe.Sizeof(*s)) }

// PrefetchRows asks for its next row and those that are likely baselines. Call
// it a while after Prefetch.
func (s *Source) PrefetchRows() {
	const rows = 5
	for snapshot := s.newest + 1; snapshot > s.newest+1-rows; snapshot-- {
		prefetch.Slice(s.row(snapshot))
		prefetch.Value(s.stampsOf(snapshot))
	}
}

// Record ends a snapshot's row, which holds the entity's state at time t.
func (s *Source) Record(snapshot int64, t time.Duration) {
	row, now, stamp := s.row(snapshot), s.stampsOf(snapshot), int64((t+stampUnit/2)/stampUnit)
	row[laneEvents], s.newest = uint32(s.events.count), snapshot
	if s.first == 0 {
		s.events.stamp(0, stamp)
		row[lanePublicAwake], row[laneOwnerAwake] = maxAwake, maxAwake
		s.first, *now = snapshot, stamps{stamp, [audiences]int64{stamp, stamp, stamp}}
		return
	}
	last := s.row(snapshot - 1)
	row[lanePublicAwake], row[laneOwnerAwake] = last[lanePublicAwake], last[laneOwnerAwake]
	*now = *s.stampsOf(snapshot - 1)
	// With no move since the last snapshot, an unchanged row does not mean rest.
	advanced := stamp > now.actual
	stamp = max(stamp, now.actual+1)
	if row[laneEvents] != last[laneEvents] {
		s.events.stamp(snapshot, stamp)
	}
	for audience := range audiences {
		differs := s.differs(audience, row, last)
		if audience != CharacterOwner {
			if awake := &row[audience]; differs {
				*awake = min(*awake+1, maxAwake)
			} else if advanced && *awake != 0 {
				*awake, differs = 0, true
			}
		}
		if s.quiet[audience] = min(s.quiet[audience]+1, maxDepth); differs {
			s.quiet[audience], now.sent[audience] = 0, stamp
		}
		if differs || advanced {
			now.actual = stamp
		}
	}
}

func (s *Source) differs(audience Audience, row, last []uint32) bool {
	for _, lane := range s.format.lanes[audience] {
		if row[lane] != last[lane] {
			return true
		}
	}
	return false
}

// Newest returns the last recorded row.
func (s *Source) Newest() []uint32 { return s.row(s.newest) }

// At returns the rows around time t, as a viewer with no loss has them. It
// reports false for a time before the entity's first row.
func (s *Source) At(t time.Duration) (Span, bool) {
	if s.first == 0 {
		return Span{}, false
	}
	timeOf := func(snapshot int64) time.Duration { return time.Duration(s.stampsOf(snapshot).actual) * stampUnit }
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

// RowAt returns the newest row that is no newer than t, or nil.
func (s *Source) RowAt(t time.Duration) []uint32 {
	if span, ok := s.At(t); ok {
		return span.From
	}
	return nil
}

// stampBits is the width of a stamp that has no baseline: 9 minutes round.
const stampBits = 20

// write codes the newest row against a baseline.
func (s *Source) write(w *net.BitWriter, key reference) {
	end := w.Len() + maxEntryBits
	rowOf := func(age uint8) []uint32 { return s.row(s.newest - int64(age)) }
	stampOf := func(age uint8) int64 { return s.stampsOf(s.newest - int64(age)).sent[key.audience] }
	base, seenEvents := baseline{newer: s.format.Zero, older: s.format.Zero}, key.firstEvents
	if key.newer == 0 {
		w.Bits(uint64(s.id), 32)
		w.Bits(uint64(key.audience), 2)
		w.Bits(uint64(s.format.Kind), wire.KindBits(len(s.format.Kinds)))
		// The stamp of a long rest would not unwrap, so it is given as an age.
		w.Bits(uint64(s.stampsOf(s.newest).actual), stampBits)
		w.Uint(uint64(s.stampsOf(s.newest).actual - stampOf(0)))
	} else {
		base.newer, base.older = rowOf(key.newer), rowOf(key.newer)
		if key.older != 0 {
			base.older, base.pace = rowOf(key.older), paceOf(stampOf(0), stampOf(key.newer), stampOf(key.older))
		}
		seenEvents = uint8(base.newer[laneEvents])
		w.Int(stampOf(0) - stampOf(key.newer) - int64(key.age)*s.interval)
	}
	s.format.writeDelta(w, key.audience, &base, rowOf(0))
	if key.audience != CharacterOwner && (key.newer == 0 || s.events.count != seenEvents) {
		s.events.write(w, s.format, s.events.count-seenEvents, end, stampOf(0), s.interval)
	}
}
