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

// entryOverhead is a generous guess at the bits that come before an entry.
const entryOverhead = 16

// Viewer is what one client has been sent. Entities sit in small numbered
// slots, so that an entry need not carry a network id.
type Viewer struct {
	slots   []slot
	free    []int32
	acked   int64
	written int64
}

type slot struct {
	source *Source // nil once hidden
	// sent has bit n set if the entity was in the snapshot n before the last.
	sent uint64
	// held and heldOlder are the acknowledged snapshots that make the baseline.
	held, heldOlder int64
	reference
	weight, waited float32
	// owed marks a hidden entity that the client may still have.
	everSent, owed bool
}

// Show starts sending an entity that has a recorded row, and returns its slot.
// It reports false when the viewer is full.
func (v *Viewer) Show(source *Source, audience Audience) (int, bool) {
	index := len(v.slots)
	if last := len(v.free) - 1; last >= 0 {
		index, v.free = int(v.free[last]), v.free[:last]
	} else if index == MaxSlots {
		return 0, false
	} else {
		v.slots = append(v.slots, slot{})
	}
	// Events from before this are old news, unless the entity itself is new.
	firstEvents := uint8(source.Newest()[laneEvents])
	if source.first == source.newest && v.written > 0 {
		firstEvents = 0
	}
	v.slots[index] = slot{source: source, weight: 1, reference: reference{audience: audience, firstEvents: firstEvents}}
	return index, true
}

// Hide takes an entity away from the client.
func (v *Viewer) Hide(index int) {
	owed := v.slots[index].everSent
	if v.slots[index] = (slot{owed: owed}); !owed {
		v.free = append(v.free, int32(index))
	}
}

// Weigh sets an entity's share of a budget that is too small for all.
func (v *Viewer) Weigh(index int, weight float32) { v.slots[index].weight = weight }

// Ack notes that the client has read a snapshot, and reports whether that is news.
func (v *Viewer) Ack(snapshot int64) bool {
	if snapshot <= v.acked || snapshot > v.written {
		return false
	}
	v.acked = snapshot
	return true
}

// Scratch is working memory for Write, which any number of viewers can share in turn.
type Scratch struct{ picks []pick }

type pick struct{ slot, start, end int32 }

// Write writes the entities that the client lacks, in about budget bits, and
// returns how many. Every shown source must have recorded this snapshot.
func (v *Viewer) Write(w *net.BitWriter, snapshot int64, budget int, scratch *Scratch) int {
	picks, total := scratch.picks[:0], 0
	elapsed, ackAge := uint64(snapshot-v.written), uint64(snapshot-v.acked)
	v.written = snapshot
	for i := range v.slots {
		s := &v.slots[i]
		s.sent <<= elapsed
		acked := s.sent>>ackAge&1 != 0
		switch {
		case s.source != nil:
			if acked && v.acked > s.held {
				s.acknowledge(v.acked)
			}
			if s.due(snapshot) {
				start, end := s.source.encode(&s.reference)
				picks, total = append(picks, pick{int32(i), start, end}), total+int(end-start)+entryOverhead
			}
		case s.owed && acked:
			s.owed, v.free = false, append(v.free, int32(i))
		case s.owed:
			picks, total = append(picks, pick{slot: int32(i)}), total+entryOverhead
		}
	}
	scratch.picks = picks
	if total > budget {
		picks = v.neediest(picks, budget)
	}
	return v.writeEntries(w, snapshot, picks)
}

func (s *slot) acknowledge(snapshot int64) {
	if s.source.newest-snapshot >= int64(len(s.source.stamps)) {
		return
	}
	s.heldOlder, s.older, s.olderStamp = s.held, s.newer, s.newerStamp
	s.held, s.newer, s.newerStamp = snapshot, snapshot, s.source.stamps[s.source.index(snapshot)]
}

// due brings the slot's reference up to date, and reports whether the client
// lacks anything.
func (s *slot) due(snapshot int64) bool {
	if s.newer >= s.source.changed[s.audience] {
		// This snapshot's row stands in for the equal one that the client holds,
		// so a baseline outlives any rest.
		s.newer, s.older, s.olderStamp = snapshot, 0, 0
		return false
	}
	oldest := snapshot - int64(len(s.source.stamps)) + 1
	if s.older < oldest {
		s.older, s.olderStamp = 0, 0
	}
	if s.age = snapshot - s.held; s.newer < oldest || s.newer == 0 {
		if s.newer != 0 {
			s.firstEvents = uint8(s.source.row(oldest)[laneEvents])
		}
		s.reference = reference{audience: s.audience, firstEvents: s.firstEvents}
	} else {
		s.firstEvents = 0 // unused now, and viewers that differ in it would share nothing
	}
	return true
}

// neediest keeps the picks that fit, longest waiting first, so none starves.
func (v *Viewer) neediest(picks []pick, budget int) []pick {
	for _, p := range picks {
		s := &v.slots[p.slot]
		if s.waited += s.weight; s.source == nil {
			s.waited = 1 << 30 // a removal costs next to nothing
		}
	}
	slices.SortFunc(picks, func(a, b pick) int {
		return cmp.Or(cmp.Compare(v.slots[b.slot].waited, v.slots[a.slot].waited), cmp.Compare(a.slot, b.slot))
	})
	kept := 0
	for ; kept < len(picks); kept++ {
		if budget -= int(picks[kept].end-picks[kept].start) + entryOverhead; budget < 0 && kept > 0 {
			break
		}
	}
	slices.SortFunc(picks[:kept], func(a, b pick) int { return cmp.Compare(a.slot, b.slot) })
	return picks[:kept]
}

// writeEntries stops early where the guess at the overhead proves too low for a datagram.
func (v *Viewer) writeEntries(w *net.BitWriter, snapshot int64, picks []pick) int {
	next, lastAge, lastGap := int32(0), int64(0), int64(0)
	for written, p := range picks {
		s, start := &v.slots[p.slot], w.Len()
		age, gap := snapshot-s.held, int64(0)
		if s.older != 0 {
			gap = s.held - s.heldOlder
		}
		usual := s.source != nil && s.newer != 0 && age == lastAge && gap == lastGap
		if usual && p.slot == next {
			w.Bits(1, 1)
		} else {
			w.Bits(0b10, 2)
			w.Uint(uint64(p.slot - next))
			w.Bool(usual)
			switch {
			case usual:
			case s.source == nil:
				w.Bits(entryGone, 2)
			case s.newer == 0:
				w.Bits(entryNew, 2)
			default:
				w.Bits(entryDelta, 2)
				w.Uint(uint64(age))
				w.Uint(uint64(gap))
				lastAge, lastGap = age, gap
			}
		}
		if s.source != nil {
			w.Append(&s.source.bits, int(p.start), int(p.end))
		}
		if w.Len()+2 > 8*net.MaxDatagram {
			w.Truncate(start)
			picks = picks[:written]
			break
		}
		s.sent, s.waited, s.everSent, next = s.sent|1, 0, true, p.slot+1
	}
	w.Bits(0, 2)
	return len(picks)
}
