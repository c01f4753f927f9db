package replica

import (
	"math/bits"
	"slices"
)

// pick is an entry that is a candidate for this snapshot.
type pick struct {
	body encoding
	head entryHead
	slot uint16
	// lateness is in lateSteps.
	lateness uint16
	// waited is the slot's count of missed turns, before this snapshot.
	waited uint8
	// rank and chosen are set by neediest.
	rank   uint8
	chosen bool
}

// gathering is the state and the totals of one call of gather.
type gathering struct {
	// These have a bit for each snapshot, by age: the snapshots that the client has received, and those that sources still keep.
	arrived, kept uint64
	// bits is the size of the picked bodies, and repeats is the part that earlier snapshots are already carrying.
	bits, repeats int
	// skipped counts the future snapshots in which picked entities will not have their turn.
	skipped int
}

// stir schedules the unwatched slots whose entities have woken or been removed.
func (v *Viewer) stir() {
	if len(v.unwatched) == 0 {
		return
	}
	t := v.table
	for _, source := range t.stirred {
		index, ok := v.unwatched[source]
		if !ok {
			continue
		}
		switch s := &v.slots[index]; {
		case s.state == asleep && (t.summaries[source].gone || t.quiet(source, s.audience) == 0):
			// The last snapshot's row stands in for the equal one that the client holds.
			*s = slot{source: source, state: shown, audience: s.audience, visited: uint32(t.snapshot - 1), held: 1}
			v.firstTurn(int(index))
			v.schedule(int(index), t.snapshot)
		case t.summaries[source].gone:
			v.schedule(int(index), t.snapshot)
		}
	}
}

// gather visits each slot that is due, and lists the entries that the client lacks
// in the encoder's picks. It records them as sent.
func (v *Viewer) gather(e *Encoder) gathering {
	t := v.table
	e.picks = e.picks[:0]
	g := gathering{arrived: v.ledger.arrived << uint64(t.snapshot-v.ledger.settled), kept: uint64(1)<<t.depth - 1}
	now, next := t.snapshot&(wheelSize-1), (t.snapshot+1)&(wheelSize-1)
	for block := range v.wheel {
		wheel := &v.wheel[block]
		for due := wheel[now]; due != 0; due &= due - 1 {
			rest := v.gatherSteady(e, &g, block, due)
			wheel[next] |= due &^ rest
			due = rest
			if due == 0 {
				break
			}
			v.gatherSlot(e, &g, block*64+bits.TrailingZeros64(due))
		}
		wheel[now] = 0
		e.fetchAhead()
	}
	e.encodePending(&g)
	return g
}

// gatherSteady is the fast path of gatherSlot. It handles a block's due slots in order, while each
// is sent in every snapshot and has a prepared body. It returns the mask of the due slots that remain.
func (v *Viewer) gatherSteady(e *Encoder, g *gathering, block int, due uint64) uint64 {
	age := bits.TrailingZeros64(g.arrived)
	if age >= steadyAges || g.arrived>>age&3 != 3 || len(v.table.prepared[age]) == 0 {
		return due
	}
	all, both, head := v.table.prepared[age], uint64(3)<<age, deltaHead(uint8(age), uint8(age+1), 0)
	slots, now, arrived, kept := v.slots[block*64:], uint32(v.table.snapshot), g.arrived, g.kept
	count, total := len(e.picks), 0
	picks := slices.Grow(e.picks, 64)[:count+64]
	for ; due != 0; due &= due - 1 {
		index := bits.TrailingZeros64(due)
		s := &slots[index]
		sent := s.sent << 1
		held := (s.held<<1 | sent&arrived) & kept
		if s.steadyIn != now || held&both != both || all[s.source].head == 0 {
			break
		}
		s.sent = sent | 1
		s.held = held
		s.visited = now
		s.steadyIn = now + 1
		p, body := &picks[count], &all[s.source]
		p.body = encoding{head: body.head & (1<<headBits - 1), tail: body.tail, length: int32(body.head >> headBits)}
		p.head = head
		p.slot = uint16(block*64 + index)
		p.lateness = 0
		p.waited = 0
		total += int(body.head >> headBits)
		count++
	}
	e.demand[age] += count - len(e.picks)
	e.picks = picks[:count]
	g.bits += total
	return due
}

func (v *Viewer) gatherSlot(e *Encoder, g *gathering, index int) {
	t, s := v.table, &v.slots[index]
	if s.state != shown || t.summaries[s.source].gone {
		v.gatherRemoval(e, g, index)
		return
	}
	elapsed := uint32(t.snapshot) - s.visited
	if s.held<<elapsed&g.kept == 0 && s.held != 0 {
		s.firstEvents = t.sources[s.source].events.countBy(v.snapshotOf(s, s.held))
	}
	s.visited = uint32(t.snapshot)
	s.sent <<= elapsed
	s.held = (s.held<<elapsed | s.sent&g.arrived) & g.kept

	lateness, period := v.turnOf(index)
	switch {
	case s.held&v.current(s) == 0:
		v.pick(e, g, index, lateness)
		g.skipped += period - 1
	case t.quiet(s.source, s.audience) >= uint32(t.depth) && s.audience == Public:
		s.held |= 1
		s.state = asleep
		v.unwatch(index)
		return
	default:
		// This row equals the row that the client holds, and takes its place, so a baseline outlives any rest.
		s.held |= 1
	}
	if s.audience == Public && s.rung == 0 && !s.ramping {
		s.steadyIn = uint32(t.snapshot) + 1
	}
	v.schedule(index, nextTurn(t.snapshot, s.source, period))
}

// current returns a mask of the snapshots in which a slot's entity had the same row as now.
func (v *Viewer) current(s *slot) uint64 { return uint64(2)<<v.table.quiet(s.source, s.audience) - 1 }

// isRepeat reports whether an unacknowledged snapshot is already carrying the entry just picked for a slot.
func (v *Viewer) isRepeat(s *slot) bool {
	onItsWay := s.sent & (uint64(1)<<uint64(v.table.snapshot-v.ledger.settled) - 1) &^ 1
	return onItsWay != 0 && (s.state == owed || onItsWay&v.current(s) != 0)
}

// baselines returns a mask of the held rows to code against. It prefers rows from snapshots that
// the client has received, since other entries are likeliest to have the same ages.
func (s *slot) baselines(arrived uint64) uint64 {
	if usual := s.held & arrived; usual != 0 || s.held == 0 {
		return usual
	}
	// The client drops every row that is older than a baseline, so the slot must forget them too.
	s.held &= -s.held
	s.sent &= s.held - 1
	return s.held
}

// pick adds a shown slot's entry, coded against the newest two rows that the client holds.
func (v *Viewer) pick(e *Encoder, g *gathering, index, lateness int) {
	s := &v.slots[index]
	key := reference{audience: s.audience}
	if held := s.baselines(g.arrived); held == 0 {
		key.firstEvents = s.firstEvents
	} else {
		key.newer = uint8(bits.TrailingZeros64(held))
		key.older = uint8(bits.TrailingZeros64(held&(held-1))) % 64
	}
	e.picks = append(e.picks, pick{head: headOf(key, s), slot: uint16(index), lateness: uint16(lateness), waited: s.waited})
	s.sent |= 1
	s.waited = 0
	entry := pendingEntry{pick: int32(len(e.picks) - 1), source: s.source, key: key, isRepeat: v.isRepeat(s)}
	if body, found := e.findPrepared(s.source, key); found {
		e.give(&entry, body, g)
	} else {
		e.postpone(entry)
	}
}

// gatherRemoval is gatherSlot for a slot that is hidden, or whose entity has been removed.
func (v *Viewer) gatherRemoval(e *Encoder, g *gathering, index int) {
	s, now := &v.slots[index], v.table.snapshot
	if s.state == shown {
		v.dismiss(index)
	}
	if s.state != owed {
		return // the wheel remembers an earlier use of the slot
	}
	s.sent <<= uint32(now) - s.visited
	s.visited = uint32(now)
	if s.sent&g.arrived != 0 {
		v.vacate(index)
		return
	}
	body := v.removal(index, e)
	e.picks = append(e.picks, pick{body: body, head: goneHead, slot: uint16(index), waited: s.waited})
	s.sent |= 1
	g.bits += int(body.length)
	v.schedule(index, now+1)
}
