package replica

import (
	"slices"
	"time"
	"unsafe"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// Source is an entity's recent rows on the server, one for each snapshot.
type Source struct {
	// Index is its place in its Table.
	Index int32
	id    uint32

	table  *Table
	format *Format
	// These are snapshot numbers: the first and the newest recorded, and the first in the present format.
	first, newest, widened int64
	// rows and stamps are rings. A Thing at rest has a single row, which stands for every snapshot.
	rows   []uint32
	stamps []stamps
	events eventLog
}

// stamps are a row's times, in stampUnits. An audience's stamp does not advance while its
// lanes are unchanged, so any row of a rest can stand in for the row that was sent.
type stamps struct {
	actual int64
	sent   [audiences]int64
}

func newSource(t *Table, id uint32, format *Format) *Source {
	s := &Source{id: id, table: t, format: format, rows: slices.Clone(format.Zero), stamps: make([]stamps, 1)}
	if format.Kind != Thing {
		s.resize(t.depth)
		s.events.grow() // so that no move allocates
	}
	return s
}

// resize replaces the rings with depth copies of the newest row.
func (s *Source) resize(depth int) {
	row, now := s.Newest(), *s.stampsOf(s.newest)
	s.rows = slices.Repeat(row, depth)
	s.stamps = slices.Repeat([]stamps{now}, depth)
}

func (s *Source) stampsOf(snapshot int64) *stamps { return &s.stamps[int(snapshot)&(len(s.stamps)-1)] }

func (s *Source) row(snapshot int64) []uint32 {
	lanes := len(s.format.Codes)
	return s.rows[int(snapshot)&(len(s.stamps)-1)*lanes:][:lanes]
}

// Newest returns the last recorded row.
func (s *Source) Newest() []uint32 { return s.row(s.newest) }

// Stamp returns the time of the newest row, as the Public audience is sent it.
func (s *Source) Stamp() time.Duration {
	return time.Duration(s.stampsOf(s.newest).sent[Public]) * stampUnit
}

// ID returns its entity's network id.
func (s *Source) ID() uint32 { return s.id }

// Format returns the format of all its rows.
func (s *Source) Format() *Format { return s.format }

// Widen converts the source to a format that extends its own. Call it just before Record.
func (s *Source) Widen(format *Format) {
	rows := make([]uint32, 0, len(s.stamps)*len(format.Codes))
	for row := range slices.Chunk(s.rows, len(s.format.Codes)) {
		rows = append(append(rows, row...), format.Zero[len(row):]...)
	}
	s.rows = rows
	s.format = format
	s.widened = s.newest + 1
}

// Emit adds an event for the entity's viewers.
func (s *Source) Emit(event *wire.Payload) {
	s.events.add(event, s.newest+1, s.newest-int64(s.table.depth))
}

// EventCount counts its events so far, and wraps.
func (s *Source) EventCount() uint8 { return s.events.count }

// RecentEvents returns copies of the events of the snapshots that the source still has.
func (s *Source) RecentEvents() wire.RecentEvents {
	recent := wire.RecentEvents{Count: s.events.count}
	for n := s.events.held; n > 0; n-- {
		if event := s.events.back(n); event.snapshot > s.newest-int64(s.table.depth) {
			recent.Events = append(recent.Events, event.Payload)
		}
	}
	return recent
}

// RecordedEvents returns the event count in the newest row.
func (s *Source) RecordedEvents() uint8 { return uint8(s.Newest()[laneEvents]) }

// Prefetch loads a source that will be recorded soon into the processor's cache.
func (s *Source) Prefetch() { prefetch.Bytes(unsafe.Pointer(s), unsafe.Sizeof(*s)) }

// PrefetchRows loads the rows that Record and Prepare use. Call it a while after Prefetch.
func (s *Source) PrefetchRows() {
	for snapshot := s.newest + 1; snapshot >= s.newest-int64(s.table.oldestPrepared); snapshot-- {
		s.prefetchRow(snapshot)
	}
}

func (s *Source) prefetchRow(snapshot int64) {
	prefetch.Slice(s.row(snapshot))
	prefetch.Value(s.stampsOf(snapshot))
}

// Record stores the entity's row for the table's current snapshot. t is the time at which the
// row was true. The caller has filled the row from FirstLane on.
func (s *Source) Record(row []uint32, t time.Duration) {
	stamp := int64((t + stampUnit/2) / stampUnit)
	row[laneEvents] = uint32(s.events.count)
	if s.first == 0 {
		s.recordFirst(row, stamp)
		return
	}
	table, last, now := s.table, s.Newest(), *s.stampsOf(s.newest)
	// With no move since the last snapshot, an unchanged row does not mean rest.
	advanced := stamp > now.actual
	stamp = max(stamp, now.actual+1)
	if row[laneEvents] != last[laneEvents] {
		s.events.stamp(table.snapshot, stamp)
	}
	changed := s.compare(row, last, advanced)
	summary, depth, dormant := &table.summaries[s.Index], uint32(table.depth), true
	for audience := range audiences {
		quiet := table.quiet(s.Index, audience)
		if changed[audience] {
			summary.woke = summary.woke || audience == Public && quiet >= depth
			summary.changed[audience] = uint32(table.snapshot)
			now.sent[audience] = stamp
		}
		if changed[audience] || advanced {
			now.actual = stamp
		}
		dormant = dormant && !changed[audience] && (quiet >= depth || len(s.stamps) == 1)
	}
	switch {
	case s.format.Kind != Thing:
	case dormant && len(s.stamps) > 1:
		s.resize(1)
	case !dormant && len(s.stamps) == 1:
		s.resize(table.depth)
	}
	s.newest = table.snapshot
	copy(s.Newest(), row)
	*s.stampsOf(s.newest) = now
}

func (s *Source) recordFirst(row []uint32, stamp int64) {
	s.events.stamp(0, stamp)
	if s.format.Kind != Thing {
		row[lanePublicAwake] = maxAwake
		row[laneOwnerAwake] = maxAwake
	}
	s.first = s.table.snapshot
	s.newest = s.first
	copy(s.Newest(), row)
	for audience := range audiences {
		s.table.summaries[s.Index].changed[audience] = uint32(s.first)
		s.stampsOf(s.first).sent[audience] = stamp
	}
	s.stampsOf(s.first).actual = stamp
}

// compare sets a row's awake lanes, and returns the audiences for which the row differs from the last.
func (s *Source) compare(row, last []uint32, advanced bool) (changed [audiences]bool) {
	row[lanePublicAwake] = last[lanePublicAwake]
	row[laneOwnerAwake] = last[laneOwnerAwake]
	for block := range s.format.sent[Public] {
		differing := Differing(row, last, last, block)
		for audience := range audiences {
			changed[audience] = changed[audience] || differing&s.format.sent[audience][block] != 0
		}
	}
	for audience := range CharacterOwner {
		if awake := &row[audience]; changed[audience] {
			*awake = min(*awake+1, maxAwake)
		} else if advanced && *awake != 0 {
			*awake = 0
			changed[audience] = true
		}
	}
	return changed
}

// At returns the rows of a character around time t, as a viewer with no loss has
// them. It reports false for a time before the first.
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
