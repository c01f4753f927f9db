package replica

import "math/bits"

// pick is an entry that is due.
type pick struct {
	body encoding
	head entryHead
	slot uint16
	// lateness is in steps.
	lateness uint16
	// waited is its slot's before this snapshot. repeat says that the same row is already on its way.
	waited uint8
	repeat bool
	// chosen is set by neediest.
	chosen bool
}

// gathering is what one viewer's due entries come to.
type gathering struct {
	// bits is that of their bodies, and repeats that of the repeated ones.
	bits, repeats int
	// skipped counts the snapshots that those which take turns will sit out.
	skipped int
}

// stir makes due the slots that are not being looked at, and whose entities have woken or departed.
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

// gather looks at each slot that is due, and lists in the encoder's picks the
// entries that the client lacks. It takes them as sent.
func (v *Viewer) gather(e *Encoder) (g gathering) {
	t := v.table
	e.picks = e.picks[:0]
	unsettled := uint64(t.snapshot - v.ledger.settled)
	arrived, onItsWay := v.ledger.arrived<<unsettled, uint64(1)<<unsettled-1
	kept := uint64(1)<<t.depth - 1
	now, next := t.snapshot&(wheelSize-1), (t.snapshot+1)&(wheelSize-1)
	for block := range v.wheel {
		due, again := v.wheel[block][now], uint64(0)
		for ; due != 0; due &= due - 1 {
			index := block*64 + bits.TrailingZeros64(due)
			s := &v.slots[index]
			if s.state != shown || t.summaries[s.source].gone {
				v.gatherRemoval(index, e, arrived, &g)
				continue
			}
			elapsed := uint32(t.snapshot) - s.visited
			if s.held<<elapsed&kept == 0 && s.held != 0 {
				s.firstEvents = t.sources[s.source].events.countBy(v.snapshotOf(s, s.held))
			}
			s.visited = uint32(t.snapshot)
			s.sent <<= elapsed
			s.held = (s.held<<elapsed | s.sent&arrived) & kept

			lateness, period := 0, 1
			if s.rung > 0 || s.ramping {
				lateness, period = v.turnOf(index)
			}
			quiet := t.quiet(s.source, s.audience)
			current := uint64(2)<<quiet - 1 // the snapshots whose rows equal this one's
			if s.held&current != 0 {
				// This row stands in for the one that the client holds, so a baseline outlives any rest.
				s.held |= 1
				if quiet >= uint32(t.depth) && s.audience == Public {
					s.state = asleep
					v.unwatch(index)
					continue
				}
			} else {
				g.add(e, index, s, s.baselines(arrived), lateness, s.sent&onItsWay&current != 0)
				g.skipped += period - 1
			}
			if period == 1 {
				again |= due & -due
			} else {
				v.schedule(index, nextTurn(t.snapshot, s.source, period))
			}
		}
		v.wheel[block][now] = 0
		v.wheel[block][next] |= again
	}
	return g
}

// baselines returns the held rows to code against. Those of snapshots that have
// arrived are the likeliest to be shared with other entries.
func (s *slot) baselines(arrived uint64) uint64 {
	if usual := s.held & arrived; usual != 0 || s.held == 0 {
		return usual
	}
	// The client forgets all that is older than a baseline, so the slot must too.
	s.held &= -s.held
	s.sent &= s.held - 1
	return s.held
}

// add picks a shown slot's entry, against the newest two of some rows that the client holds.
func (g *gathering) add(e *Encoder, index int, s *slot, held uint64, lateness int, repeat bool) {
	key := reference{audience: s.audience}
	if held == 0 {
		key.firstEvents = s.firstEvents
	} else {
		key.newer = uint8(bits.TrailingZeros64(held))
		key.older = uint8(bits.TrailingZeros64(held&(held-1))) % 64
	}
	body := e.find(s.source, key)
	e.picks = append(e.picks, pick{})
	p := &e.picks[len(e.picks)-1]
	p.body = *body
	p.head = headOf(key, s)
	p.slot = uint16(index)
	p.lateness = uint16(lateness)
	p.waited = s.waited
	p.repeat = repeat
	s.sent |= 1
	s.waited = 0
	g.bits += int(body.length)
	if repeat {
		g.repeats += int(body.length)
	}
}

// gatherRemoval is gather for a slot that shows nothing, or something that has departed.
func (v *Viewer) gatherRemoval(index int, e *Encoder, arrived uint64, g *gathering) {
	s, now := &v.slots[index], v.table.snapshot
	if s.state == shown {
		v.dismiss(index)
	}
	if s.state != owed {
		return // the wheel remembers an earlier use of the slot
	}
	s.sent <<= uint32(now) - s.visited
	s.visited = uint32(now)
	if s.sent&arrived != 0 {
		v.vacate(index)
		return
	}
	body := v.removal(index, e)
	e.picks = append(e.picks, pick{body: body, head: goneHead, slot: uint16(index), waited: s.waited, repeat: s.sent != 0})
	s.sent |= 1
	g.bits += int(body.length)
	v.schedule(index, now+1)
}
