package replica

import (
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Viewer is what one client has been sent. Entities sit in small numbered
// slots, so that an entry need not carry a network id.
type Viewer struct {
	// Viewpoint is where it watches from. Entities near it are sent first, and most often.
	Viewpoint mgl64.Vec3
	// Coverage goes with the next snapshot's marks. Write shrinks it if it has to leave any out.
	Coverage Coverage

	table *Table
	// written is the last snapshot that it was sent.
	written int64

	slots      []slot
	priorities []float32 // by slot
	free       []int32
	// wheel says when each slot is next looked at: by block of 64 slots, then by
	// snapshot, round and round. So a snapshot costs only the slots that are due.
	wheel [][wheelSize]uint64
	// unwatched finds, by source, the slots that are not looked at in every snapshot, and those that have been marked.
	unwatched map[int32]int32
	// farewells are by slot, for the few owed ones that have any.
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
	// asleep is shown, and so long at rest that it is not looked at until it wakes.
	asleep
	// owed is hidden, but the client may still have it.
	owed
)

type slot struct {
	// sent has bit n set if the entity was in the snapshot n before visited, and
	// held if the client is known to have that snapshot's row.
	sent, held uint64
	// visited has the low bits of the last snapshot in which the slot was looked at.
	visited uint32
	// steadyIn has those of a snapshot in which gatherSteady may take it.
	steadyIn uint32
	source   int32

	state    slotState
	audience Audience
	// firstEvents is as in reference.
	firstEvents uint8
	// level says how remote the entity is, and rung how often it is sent.
	level, rung uint8
	// ramping says that its lateness is still on its way to that of its rung.
	ramping bool
	// waited counts the turns that it has missed in a row.
	waited uint8
	// isPinned says that it was marked in the snapshot with the low bits pinnedIn.
	// isOptional is as that mark had it.
	isPinned, isOptional bool
	pinnedIn             uint16
}

// Start readies the viewer for the snapshots after one, with room for so many slots.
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

// Show starts sending an entity that has a recorded row, and reports false if
// the viewer is full. The client is sent the events after the count firstEvents.
// Call it, as Hide, between a table's End and the viewer's Write.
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

// EarlierEvents counts the events that an entity's first sight leaves out: all, unless it is new.
func (v *Viewer) EarlierEvents(source *Source) uint8 {
	if source.first == source.newest && v.written > v.ledger.before {
		return 0
	}
	return source.RecordedEvents()
}

// Slots returns a number above every slot.
func (v *Viewer) Slots() int { return len(v.slots) }

// In returns the index of the source that a slot shows, if it shows one that still exists.
func (v *Viewer) In(slot int) (source int32, audience Audience, ok bool) {
	s := &v.slots[slot]
	return s.source, s.audience, s.state != vacant && s.state != owed && !v.table.summaries[s.source].gone
}

// Prioritize sets an entity's share of a budget that is too small for all.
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

// schedule has a slot looked at in a snapshot that is less than wheelSize ahead.
func (v *Viewer) schedule(index int, snapshot int64) {
	v.wheel[index/64][snapshot&(wheelSize-1)] |= 1 << (index % 64)
}

// unwatch lets stir find a slot.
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
