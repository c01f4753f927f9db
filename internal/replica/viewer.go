package replica

import (
	"cmp"
	"slices"

	"github.com/surefoot-go/surefoot/net"
)

// What an entry does, when it is not a delta with the last entry's ages.
const (
	entryDelta = iota
	entryNew
	entryGone
)

// entryOverhead is a guess at the bits that come before an entry.
const entryOverhead = 12

// Viewer is what one client has been sent. Entities sit in small numbered
// slots, so that an entry need not carry a network id.
type Viewer struct {
	slots   []slot
	needs   []need // by slot
	free    []int32
	acked   int64
	written int64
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
// the viewer is full. heard says that the client has had its events another way.
func (v *Viewer) Show(source *Source, audience Audience, weight float32, heard bool) {
	index := len(v.slots)
	if last := len(v.free) - 1; last >= 0 {
		index, v.free = int(v.free[last]), v.free[:last]
	} else if index == MaxSlots {
		return
	} else {
		v.slots, v.needs = append(v.slots, slot{}), append(v.needs, need{})
	}
	// Events from before this are old news, unless the entity itself is new.
	firstEvents := source.eventCount
	if source.first == source.newest && v.written > 0 && !heard {
		firstEvents = 0
	}
	v.slots[index] = slot{source: source.Index, state: unsent, reference: reference{audience: audience, firstEvents: firstEvents}}
	v.needs[index] = need{weight: weight}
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

func (v *Viewer) vacate(index int) { v.slots[index], v.free = slot{}, append(v.free, int32(index)) }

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

type pick struct {
	head                uint64
	slot, start, length int32
}

// Write writes the entities that the client lacks, in about budget bits, and
// returns how many. It must be called for every snapshot after its first.
func (v *Viewer) Write(w *net.BitWriter, e *Encoder, budget int) int {
	picks, total := e.picks[:0], 0
	depth, ackAge := uint8(depthFor(e.table.Interval)), uint64(e.snapshot-v.acked)
	v.written = e.snapshot
	// The slots are out of the cache by now, and a loop this tight fetches many at once.
	for i := range v.slots {
		v.slots[i].sent <<= 1
	}
	for i := range v.slots {
		s := &v.slots[i]
		acked := s.sent>>ackAge&1 != 0
		switch {
		case s.state == vacant:
		case s.state == owed && acked:
			v.vacate(i)
		case s.state == owed:
			picks, total = append(picks, pick{slot: int32(i)}), total+entryOverhead
		default:
			if s.hasBaseline {
				s.grow(e, depth)
			}
			if acked && ackAge < uint64(depth) && (!s.hasBaseline || ackAge < uint64(s.age)) {
				s.acknowledge(uint8(ackAge))
			}
			source := e.load(s.source)
			if s.hasBaseline && s.newer <= source.quiet[s.audience] {
				// This snapshot's row stands in for the equal one that the client
				// holds, so a baseline outlives any rest.
				s.newer, s.older, s.gap = 0, 0, 0
				continue
			}
			found := &source.first
			if found.key != s.reference || found.length == 0 {
				found = e.find(s.source, s.reference)
			}
			picks, total = append(picks, pick{found.head, int32(i), found.start, found.length}), total+int(found.length)+1
		}
	}
	e.picks = picks
	if total <= budget {
		start := w.Len()
		if v.writeEntries(w, e, picks, start+budget) == len(picks) {
			return v.noteSent(picks)
		}
		w.Truncate(start)
	}
	return v.writeNeediest(w, e, v.neediest(picks, budget), budget)
}

// writeNeediest writes the first picks that fit, and at least one. Entries go in
// slot order, so cutting the packet short would always drop the same entities.
func (v *Viewer) writeNeediest(w *net.BitWriter, e *Encoder, picks []pick, budget int) int {
	for start := w.Len(); ; w.Truncate(start) {
		e.bySlot = append(e.bySlot[:0], picks...)
		slices.SortFunc(e.bySlot, func(a, b pick) int { return cmp.Compare(a.slot, b.slot) })
		if len(picks) == 1 {
			picks = picks[:v.writeEntries(w, e, picks, 8*net.MaxDatagram)]
			break
		}
		written := v.writeEntries(w, e, e.bySlot, start+budget)
		if written == len(picks) {
			break
		}
		picks = picks[:max(written, 1)]
	}
	for _, p := range picks {
		v.needs[p.slot].waited = 0
	}
	return v.noteSent(picks)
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

// neediest keeps the picks that may fit, longest waiting first, so none starves.
func (v *Viewer) neediest(picks []pick, budget int) []pick {
	for _, p := range picks {
		n := &v.needs[p.slot]
		if n.waited += n.weight; p.length == 0 {
			n.waited = 1 << 30 // a removal costs next to nothing
		}
	}
	slices.SortFunc(picks, func(a, b pick) int {
		return cmp.Or(cmp.Compare(v.needs[b.slot].waited, v.needs[a.slot].waited), cmp.Compare(a.slot, b.slot))
	})
	kept := 0
	for ; kept < len(picks); kept++ {
		if budget -= int(picks[kept].length) + entryOverhead; budget < 0 && kept > 0 {
			break
		}
	}
	return picks[:kept]
}

// writeEntries writes picks up to the position limit, and returns how many.
func (v *Viewer) writeEntries(w *net.BitWriter, e *Encoder, picks []pick, limit int) int {
	var next int32
	var lastAge, lastGap uint32
	for written, p := range picks {
		s, start := &v.slots[p.slot], w.Len()
		usual := s.hasBaseline && s.age == lastAge && s.gap == lastGap
		if usual && p.slot == next {
			w.Bits(p.head<<1|1, 1+min(int(p.length), headBits))
		} else {
			w.Bits(0b10, 2)
			w.Uint(uint64(p.slot - next))
			if w.Bool(usual); !usual {
				s.writeKind(w)
			}
			if s.hasBaseline {
				lastAge, lastGap = s.age, s.gap
			}
			w.Bits(p.head, min(int(p.length), headBits))
		}
		if p.length > headBits {
			w.Append(&e.bits, int(p.start)+headBits, int(p.start+p.length))
		}
		if next = p.slot + 1; w.Len()+2 > limit {
			w.Truncate(start)
			picks = picks[:written]
			break
		}
	}
	w.Bits(0, 2)
	return len(picks)
}

func (s *slot) writeKind(w *net.BitWriter) {
	switch {
	case s.state == owed:
		w.Bits(entryGone, 2)
	case !s.hasBaseline:
		w.Bits(entryNew, 2)
	default:
		w.Bits(entryDelta, 2)
		w.Uint(uint64(s.age))
		w.Uint(uint64(s.gap))
	}
}

func (v *Viewer) noteSent(picks []pick) int {
	for _, p := range picks {
		s := &v.slots[p.slot]
		s.sent, s.state = s.sent|1, max(s.state, shown)
	}
	return len(picks)
}
