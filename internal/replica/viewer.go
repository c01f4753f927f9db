package replica

import (
	"slices"

	"github.com/surefoot-go/surefoot/internal/prefetch"
	"github.com/surefoot-go/surefoot/net"
)

// Viewer is what one client has been sent. Entities sit in small numbered
// slots, so that an entry need not carry a network id.
type Viewer struct {
	slots   []slot
	needs   []need // by slot
	free    []int32
	acked   int64
	written int64
	// farewells are by slot, for the few owed ones that have any.
	farewells map[int]farewell
}

type slotState uint8

const (
	vacant slotState = iota
	// unsent is shown, but not in any snapshot yet.
	unsent
	shown
	// owed is hidden, but the client may still have it.
	owed
)

type slot struct {
	// sent has bit n set if the entity was in the snapshot n before the last.
	sent uint64
	reference
	source int32
	// gap is how many snapshots lay between the two that made the baseline.
	gap   uint32
	state slotState
	// newer alone cannot tell a row of this snapshot from none.
	hasBaseline bool
}

type need struct{ weight, waited float32 }

// Show starts sending an entity that has a recorded row. It does nothing when
// the viewer is full. The client is sent the events after the count firstEvents.
func (v *Viewer) Show(source *Source, audience Audience, weight float32, firstEvents uint8) {
	index := len(v.slots)
	if last := len(v.free) - 1; last >= 0 {
		index, v.free = int(v.free[last]), v.free[:last]
	} else if index == MaxSlots {
		return
	} else {
		v.slots, v.needs = append(v.slots, slot{}), append(v.needs, need{})
	}
	v.slots[index] = slot{source: source.Index, state: unsent, reference: reference{audience: audience, firstEvents: firstEvents}}
	v.needs[index] = need{weight: weight}
}

// EarlierEvents counts the events that an entity's first sight leaves out: all, unless it is new.
func (v *Viewer) EarlierEvents(source *Source) uint8 {
	if source.first == source.newest && v.written > 0 {
		return 0
	}
	return source.events.count
}

// Reserve makes room for so many slots.
func (v *Viewer) Reserve(slots int) {
	v.slots, v.needs, v.free = slices.Grow(v.slots, slots), slices.Grow(v.needs, slots), slices.Grow(v.free, slots/2)
}

// Slots returns a number above every slot.
func (v *Viewer) Slots() int { return len(v.slots) }

// In returns the index of the source that a slot shows, if any.
func (v *Viewer) In(slot int) (source int32, audience Audience, ok bool) {
	s := &v.slots[slot]
	return s.source, s.audience, s.state == shown || s.state == unsent
}

// Hide takes a slot's entity away from the client.
func (v *Viewer) Hide(index int) {
	if v.slots[index].state == unsent {
		v.vacate(index)
	} else {
		v.slots[index] = slot{state: owed}
	}
}

func (v *Viewer) vacate(index int) {
	v.slots[index], v.free = slot{}, append(v.free, int32(index))
	delete(v.farewells, index)
}

// Weigh sets an entity's share of a budget that is too small for all.
func (v *Viewer) Weigh(slot int, weight float32) { v.needs[slot].weight = weight }

// Ack notes that the client has read a snapshot, and reports whether that is news.
func (v *Viewer) Ack(snapshot int64) bool {
	if snapshot <= v.acked || snapshot > v.written {
		return false
	}
	v.acked = snapshot
	return true
}

// Prefetch asks for a viewer that will be written soon.
func (v *Viewer) Prefetch() { prefetch.Slice(v.slots) }

// Write writes the entities that the client lacks, in about budget bits, and
// returns how many. It must be called for every snapshot after its first.
func (v *Viewer) Write(w *net.BitWriter, e *Encoder, budget int) int {
	e.catchUp()
	depth, ackAge := uint8(depthFor(e.table.Interval)), uint64(e.snapshot-v.acked)
	v.written = e.snapshot
	mayBeSteady := ackAge < steadyAges && ackAge+1 < uint64(depth)
	// Usually all fit, so they are written as they are found.
	start, count, list := w.Len(), 0, entryList{w: w, e: e}
	for i := 0; i < len(v.slots); i++ {
		s := &v.slots[i]
		s.sent <<= 1
		entry := v.due(i, e, ackAge, depth)
		if entry == nil {
			continue
		}
		if s.sent, count = s.sent|1, count+1; w.Len()-start > budget {
			continue
		}
		if list.add(i, s, entry); mayBeSteady {
			run := list.addSteady(v.slots[i+1:], uint8(ackAge))
			i, count = i+run, count+run
		}
	}
	if list.end(); w.Len()-start <= budget {
		return count
	}
	w.Truncate(start)
	return v.writeNeediest(w, e, budget)
}

// due brings a slot's baseline up to date, and returns the entry that the client lacks, if any.
func (v *Viewer) due(index int, e *Encoder, ackAge uint64, depth uint8) *encoding {
	s := &v.slots[index]
	acked := s.sent>>ackAge&1 != 0
	switch {
	case s.state == vacant:
		return nil
	case s.state == owed && acked:
		v.vacate(index)
		return nil
	case s.state == owed:
		return v.removal(index, e)
	case s.hasBaseline:
		s.grow(e, depth)
	}
	if acked && ackAge < uint64(depth) && (!s.hasBaseline || ackAge < uint64(s.age)) {
		s.acknowledge(uint8(ackAge))
	}
	if s.hasBaseline && s.newer <= e.table.summaries[s.source].quiet[s.audience] {
		// This snapshot's row stands in for the equal one that the client
		// holds, so a baseline outlives any rest.
		s.newer, s.older, s.gap = 0, 0, 0
		return nil
	}
	s.state = shown
	return e.find(s.source, s.reference)
}

// grow ages a baseline by one snapshot, and drops what the source no longer has.
func (s *slot) grow(e *Encoder, depth uint8) {
	s.age++
	if s.older != 0 {
		if s.older++; s.older == depth {
			s.older, s.gap = 0, 0
		}
	}
	if s.newer++; s.newer == depth {
		s.reference, s.hasBaseline = reference{audience: s.audience, firstEvents: e.table.sources[s.source].droppedEvents}, false
	}
}

func (s *slot) acknowledge(age uint8) {
	if s.older, s.gap = 0, 0; s.hasBaseline && s.newer > age {
		s.older, s.gap = s.newer, s.age-uint32(age)
	}
	s.age, s.newer, s.firstEvents, s.hasBaseline = uint32(age), age, 0, true
}
