package replica

import (
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Viewer is the server's record of what one client has been sent. Entities sit in small
// numbered slots, so that an entry need not carry a network ID.
type Viewer struct {
	// Viewpoint is where the client watches from. Entities near it are sent first, and most often.
	Viewpoint mgl64.Vec3
	// Coverage goes with the next snapshot's marks. Write shrinks it if it has to leave any out.
	Coverage Coverage

	table *Table
	// written is the last snapshot that the client was sent.
	written int64

	slots      []slot
	priorities []float32 // by slot
	free       []int32
	// wheel is a timing wheel of the slots that are due, indexed by block of 64 slots and then by
	// snapshot, modulo wheelSize. So a snapshot visits only the slots that are due.
	wheel [][wheelSize]uint64
	// unwatched maps a source to its slot, for slots that are not visited in every snapshot or have been marked.
	unwatched map[int32]int32
	// hints have the slots, plus one, in which slotOf last found some sources.
	hints [64]uint16
	// farewells are by slot, for the few owed slots that have unacknowledged events.
	farewells map[int]farewell

	newcomers newcomers
	turns     turns
	ledger    ledger
}

// wheelSize is more than the longest period.
const wheelSize = 32

type slotState uint8

const (
	vacant slotState = iota
	// queued is shown, but waits among the newcomers.
	queued
	shown
	// asleep is shown, but so long at rest that the slot is not visited until its entity wakes.
	asleep
	// owed is hidden, but the client has yet to acknowledge the removal.
	owed
)

type slot struct {
	// Bit n of these masks stands for the snapshot n before visited. sent says that the entity
	// was in that snapshot, and held that the client is known to have that snapshot's row.
	sent, held uint64
	// visited has the low bits of the last snapshot in which the slot was visited.
	visited uint32
	// steadyIn has the low bits of the snapshot in which gatherSteady may handle the slot.
	steadyIn uint32
	source   int32

	state    slotState
	audience Audience
	// firstEvents is as in reference.
	firstEvents uint8
	// level measures the entity's distance, and rung is the index of its send interval.
	level, rung uint8
	// ramping says that its lateness has yet to reach the lateness of its rung.
	ramping bool
	// waited counts the turns that it has missed in a row.
	waited uint8
	// isPinned says that it was marked in the snapshot with the low bits pinnedIn.
	// isOptional is as that mark had it.
	isPinned, isOptional bool
	pinnedIn             uint16
}

func (s *slot) holds(source int32) bool {
	return s.source == source && s.state != vacant && s.state != owed
}

// Start readies the viewer for the snapshots that follow snapshot after, with room for so many slots.
func (v *Viewer) Start(t *Table, after int64, slots int) {
	*v = Viewer{Viewpoint: v.Viewpoint, table: t, written: after}
	v.ledger.before = after
	v.ledger.acked = after
	v.ledger.settled = after
	v.turns = turns{cutoff: noCutoff, cost: firstCost}
	v.slots = slices.Grow(v.slots, slots)
	v.priorities = slices.Grow(v.priorities, slots)
	v.free = slices.Grow(v.free, slots/2)
}

// Written returns the last snapshot that the viewer was sent.
func (v *Viewer) Written() int64 { return v.written }

// Show starts sending an entity that has a recorded row, and reports false if the viewer is
// full. The client is sent the entity's events after the count firstEvents. Call Show and
// Hide between a table's End and the viewer's Write.
func (v *Viewer) Show(source *Source, audience Audience, priority float32, firstEvents uint8) bool {
	index := len(v.slots)
	switch last := len(v.free) - 1; {
	case last >= 0:
		index = int(v.free[last])
		v.free = v.free[:last]
	case index == MaxSlots:
		return false
	default:
		v.slots = append(v.slots, slot{})
		v.priorities = append(v.priorities, 0)
		if index%64 == 0 {
			v.wheel = append(v.wheel, [wheelSize]uint64{})
		}
	}
	v.slots[index] = slot{source: source.Index, state: queued, audience: audience, firstEvents: firstEvents}
	v.priorities[index] = priority
	v.enqueue(index)
	return true
}

// EarlierEvents returns the firstEvents for Show: all of an entity's events so far, unless the entity is new.
func (v *Viewer) EarlierEvents(source *Source) uint8 {
	if source.first == source.newest && v.written > v.ledger.before {
		return 0
	}
	return source.RecordedEvents()
}

// Slots returns an upper bound on the slot numbers.
func (v *Viewer) Slots() int { return len(v.slots) }

// In returns the index of the source that a slot shows, if it shows one that still exists.
func (v *Viewer) In(slot int) (source int32, audience Audience, ok bool) {
	s := &v.slots[slot]
	return s.source, s.audience, s.state != vacant && s.state != owed && !v.table.summaries[s.source].gone
}

// Shows reports whether the viewer shows a source. Asking again about the same source is quick.
func (v *Viewer) Shows(source *Source) bool { return v.slotOf(source) >= 0 }

func (v *Viewer) slotOf(source *Source) int {
	hint := &v.hints[uint32(source.Index)%uint32(len(v.hints))]
	if index := int(*hint) - 1; index >= 0 && v.slots[index].holds(source.Index) {
		return index
	}
	index := 0
	if at, known := v.unwatched[source.Index]; known {
		index = int(at)
	}
	for index < len(v.slots) && !v.slots[index].holds(source.Index) {
		index++
	}
	if index == len(v.slots) {
		return -1
	}
	v.unwatch(index)
	*hint = uint16(index + 1)
	return index
}

// AppendShown appends the values that are not zero, of a table by source index, for the sources that the viewer shows.
func (v *Viewer) AppendShown(dst, values []uint16) []uint16 {
	for index := range v.slots {
		if value := values[v.slots[index].source]; value != 0 {
			if _, _, ok := v.In(index); ok {
				dst = append(dst, value)
			}
		}
	}
	return dst
}

// Prioritize sets an entity's share of a budget that is too small for every update.
func (v *Viewer) Prioritize(slot int, priority float32) { v.priorities[slot] = priority }

// Hide takes a slot's entity away from the client.
func (v *Viewer) Hide(index int) {
	s := &v.slots[index]
	delete(v.unwatched, s.source)
	if s.state == queued {
		v.vacate(index)
		return
	}
	*s = slot{state: owed, visited: uint32(v.table.snapshot)}
	v.schedule(index, v.table.snapshot)
}

func (v *Viewer) vacate(index int) {
	v.slots[index] = slot{}
	v.free = append(v.free, int32(index))
	delete(v.farewells, index)
}

// schedule makes a slot due in a snapshot, which must be less than wheelSize ahead.
func (v *Viewer) schedule(index int, snapshot int64) {
	v.wheel[index/64][snapshot&(wheelSize-1)] |= 1 << (index % 64)
}

// unwatch lists a slot in unwatched, so that stir can find it.
func (v *Viewer) unwatch(index int) {
	if v.unwatched == nil {
		v.unwatched = map[int32]int32{}
	}
	v.unwatched[v.slots[index].source] = int32(index)
}

// snapshotOf returns the newest snapshot in one of a slot's masks.
func (v *Viewer) snapshotOf(s *slot, mask uint64) int64 {
	return v.written - int64(int32(uint32(v.written)-s.visited)) - int64(bits.TrailingZeros64(mask))
}
