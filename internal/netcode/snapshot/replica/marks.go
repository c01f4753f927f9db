package replica

import (
	"cmp"
	"slices"

	"github.com/surefoot-go/surefoot/net"
)

// A snapshot can mark a few of its entities. They are sent whatever the budget
// does to others, and a client that has the whole snapshot knows just which they
// are, and has the very rows that the server has.

// MaxMarks is the most in one snapshot.
const MaxMarks = 32

// Pace is four numbers that go with a mark.
type Pace = [4]int32

// Mark is one of them, on the server.
type Mark struct {
	Source *Source
	Pace   Pace
	// Sent is set by Write. It is false if the viewer does not show the source, or there was no room even so.
	Sent bool
	slot int
}

// Marked is one of them, on a client.
type Marked struct {
	Replica *Replica
	Pace    Pace
	slot    int
}

// Shows reports whether the viewer shows a source. It is quick for one that is often asked about.
func (v *Viewer) Shows(source *Source) bool { return v.slotOf(source) >= 0 }

func (v *Viewer) slotOf(source *Source) int {
	if index, ok := v.unwatched[source.Index]; ok {
		return int(index)
	}
	for index := range v.slots {
		if s := &v.slots[index]; s.source == source.Index && s.state != vacant && s.state != owed {
			v.unwatch(index)
			return index
		}
	}
	return -1
}

// pin makes the marked slots due, and puts them ahead of all others.
func (v *Viewer) pin(marks []Mark) {
	now := v.table.snapshot
	for i := range marks {
		index := v.slotOf(marks[i].Source)
		marks[i].slot = index
		if index < 0 {
			continue
		}
		s := &v.slots[index]
		s.pinnedIn = uint16(now)
		s.isPinned = true
		s.level = 0
		switch {
		case s.state == queued:
			v.start(index)
		case s.state == asleep:
			continue
		case s.rung > 0:
			v.startRamp(index, 0, false)
		}
		v.schedule(index, now)
	}
}

// stillPinned reports whether a slot has been marked since about the last plan.
func (v *Viewer) stillPinned(s *slot) bool {
	s.isPinned = s.isPinned && uint16(v.table.snapshot)-s.pinnedIn <= planEvery
	return s.isPinned
}

// writeMarks lists those of which the client will have this snapshot's row.
func (v *Viewer) writeMarks(w *net.BitWriter, marks []Mark) {
	w.Reset()
	slices.SortFunc(marks, func(a, b Mark) int { return cmp.Compare(a.slot, b.slot) })
	next := 0
	for i := range marks {
		m := &marks[i]
		m.Sent = m.slot >= 0 && v.slots[m.slot].audience != CharacterOwner && (v.slots[m.slot].sent|v.slots[m.slot].held)&1 != 0
		if !m.Sent {
			continue
		}
		w.Bool(true)
		countCode.write(w, uint64(m.slot-next))
		for _, pace := range m.Pace {
			distanceCode.writeInt(w, int64(pace))
		}
		next = m.slot + 1
	}
	w.Bool(false)
}

func (rc *Receiver) readMarks(r *net.BitReader) {
	for slot := 0; len(rc.stagedMarks) <= MaxMarks && r.Bool(); slot++ {
		slot += countCode.readUpTo(r, MaxSlots)
		mark := Marked{slot: slot}
		for axis := range mark.Pace {
			mark.Pace[axis] = int32(distanceCode.readInt(r))
		}
		rc.stagedMarks = append(rc.stagedMarks, mark)
	}
	if len(rc.stagedMarks) > MaxMarks {
		r.Fail(errTooLarge)
	}
}

// Marks returns those of the newest snapshot, and reports false until all of that has been read.
func (rc *Receiver) Marks() ([]Marked, bool) {
	if !rc.isWhole() {
		return nil, false
	}
	for i := range rc.marks {
		rc.marks[i].Replica = rc.at(rc.marks[i].slot)
	}
	rc.marks = slices.DeleteFunc(rc.marks, func(m Marked) bool { return m.Replica == nil })
	return rc.marks, true
}
