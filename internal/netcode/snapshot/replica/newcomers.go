package replica

import "slices"

const (
	// restingLevels queues a newcomer that is at rest behind a moving newcomer twice as far away.
	restingLevels = 16
	// newcomerShare is the part of a budget that newcomers get, however many other entities move.
	newcomerShare = 0.25
)

// newcomers are the slots that wait for their first entry.
type newcomers struct {
	// queue packs each newcomer's rank and slot, both inverted. The last in sorted order is sent first.
	queue    []uint32
	unsorted bool
}

func (v *Viewer) enqueue(index int) {
	s := &v.slots[index]
	rank := int(v.levelOf(index))
	if rank > 0 && !v.isMoving(s) {
		rank += restingLevels
	}
	v.newcomers.queue = append(v.newcomers.queue, uint32(^uint16(rank))<<16|uint32(^uint16(index)))
	v.newcomers.unsorted = true
}

func slotIn(queued uint32) int { return int(^uint16(queued)) }

// admit schedules the nearest newcomers, until their entries have taken room bits.
func (v *Viewer) admit(e *Encoder, room int) {
	n := &v.newcomers
	if len(v.table.departed) > 0 {
		n.queue = slices.DeleteFunc(n.queue, v.dropIfGone)
	}
	if n.unsorted {
		slices.Sort(n.queue)
		n.unsorted = false
	}
	for len(n.queue) > 0 && room >= 0 {
		last := len(n.queue) - 1
		index := slotIn(n.queue[last])
		n.queue = n.queue[:last]
		s := &v.slots[index]
		if s.state != queued {
			continue // it was hidden while it waited
		}
		v.start(index)
		room -= int(e.findOrEncode(s.source, reference{audience: s.audience, firstEvents: s.firstEvents}).length) + longHead
	}
}

// start schedules a newcomer for this snapshot.
func (v *Viewer) start(index int) {
	s := &v.slots[index]
	s.state = shown
	s.visited = uint32(v.table.snapshot)
	v.firstTurn(index)
	v.schedule(index, v.table.snapshot)
}

func (v *Viewer) dropIfGone(entry uint32) bool {
	index := slotIn(entry)
	s := &v.slots[index]
	if s.state == queued && v.table.summaries[s.source].gone {
		v.Hide(index)
	}
	return s.state != queued
}
