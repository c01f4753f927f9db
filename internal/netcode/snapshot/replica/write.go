package replica

import (
	"cmp"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Sender takes a viewer's datagrams.
type Sender interface{ Send(datagram []byte) }

// MaxBytes is the most that one snapshot can hold.
const MaxBytes = (wire.MaxParts - 1) * (net.MaxDatagram - 64)

// Room is the size that one snapshot may have, in bytes.
type Room struct {
	// Usual is what the link carries in the long run, and Now is the limit for this snapshot.
	Usual, Now int
	// Single, unless it is zero, limits the snapshot's entries to one datagram of this size.
	Single int
}

// Outcome describes one written snapshot.
type Outcome struct {
	Datagrams, Bytes int
	// Updates counts its entries. Deferred counts the entries that later snapshots will leave
	// out as entities take turns. Starved counts the entries that were due and had no room.
	Updates, Deferred, Starved int
}

// headBytes is about what a datagram takes besides its entries.
const headBytes = 16

// Write sends the client the updates that it lacks. It must be called once for
// every snapshot after the viewer's Start.
func (v *Viewer) Write(e *Encoder, head *wire.Snapshot, room Room, marks []Mark, to Sender) Outcome {
	e.catchUp()
	t, budget, bits := &v.turns, 8*max(room.Usual-headBytes, 1), 8*(room.Now-headBytes)
	v.stir()
	markBits := v.pinMarks(marks, min(budget, 8*cmp.Or(room.Single, room.Usual)))
	budget, bits = max(budget-markBits, budget/8), bits-markBits
	v.planIfDue(budget)
	if len(v.newcomers.queue) > 0 {
		v.admit(e, max(bits-t.load, int(newcomerShare*float64(budget))))
	}
	g := v.gather(e)
	v.written = v.table.snapshot

	perHead := shortHead
	if t.late > 0 {
		perHead = longHead
	}
	picks := e.picks
	if g.bits+perHead*len(picks) > bits {
		picks = v.neediest(e, bits, perHead)
	}
	v.writeMarks(&e.marks, marks)
	datagrams, fitted := e.lay(picks, head, room.Single)
	for fitted < len(picks) {
		bits = min(bits-1, sizeOf(picks[:fitted], perHead))
		picks = v.neediest(e, bits, perHead)
		v.writeMarks(&e.marks, marks)
		datagrams, fitted = e.lay(picks, head, room.Single)
	}

	e.fetchAhead()
	out := Outcome{Datagrams: len(datagrams), Updates: len(picks), Deferred: g.skipped + len(v.newcomers.queue)}
	out.Starved = v.putBack(e.picks, picks)
	for _, d := range datagrams {
		out.Bytes += len(d.data)
		to.Send(d.data)
	}
	v.ledger.note(v.written, datagrams, out.Bytes)
	t.learn(&out, e.marks.bits.Len(), g.bits-g.repeats+perHead*len(e.picks))
	return out
}

// learn records what a snapshot cost, for the next plan.
func (t *turns) learn(out *Outcome, markBits, load int) {
	t.load = load
	t.overflowed = t.overflowed || out.Starved > 0
	if out.Updates > 0 {
		cost := float64(8*max(out.Bytes-markBits/8-headBytes*out.Datagrams, out.Updates)) / float64(out.Updates)
		t.cost += float64((cost - t.cost) / 8)
	}
}

// A plan keeps a viewer within its budget on average. The rest of this file trims a
// single snapshot that is over the budget all the same.

// levelsPerWait is how much nearer an entity counts for each turn that it has missed, so that none starves.
const levelsPerWait = 8

// Ranks order the picks of a snapshot that overflows, lowest first.
const (
	markedRank = iota
	optionalRank
	unmarkedRank
	// repeatRank is for an entry that an earlier snapshot is already carrying.
	repeatRank = levels - 1
)

func (v *Viewer) rank(p *pick) uint8 {
	s := &v.slots[p.slot]
	switch marked := s.isPinned && s.pinnedIn == uint16(v.table.snapshot); {
	case marked && s.isOptional:
		return optionalRank
	case marked:
		return markedRank
	case v.isRepeat(s):
		return repeatRank
	case s.audience != Public || s.state == owed:
		return markedRank
	}
	return uint8(min(max(int(s.level)-levelsPerWait*int(p.waited), unmarkedRank), repeatRank-1))
}

func sizeOf(picks []pick, perHead int) (bits int) {
	for i := range picks {
		bits += int(picks[i].body.length) + perHead
	}
	return bits
}

// neediest returns the picks of lowest rank that fit in about so many bits, and at least
// one pick. Only the returned picks stay recorded as sent.
func (v *Viewer) neediest(e *Encoder, bits, perHead int) []pick {
	var byRank [levels]int
	for i := range e.picks {
		p := &e.picks[i]
		p.rank = v.rank(p)
		byRank[p.rank] += int(p.body.length) + perHead
	}
	cut, whole := 0, 0
	for cut < levels && (byRank[cut] == 0 || whole+byRank[cut] <= bits) {
		whole += byRank[cut]
		cut++
	}
	// The remaining bits go to picks of the next rank, starting at a different pick each time.
	left, needsOne := bits-whole, whole == 0
	start := int(uint32(v.written) * probeStep % uint32(max(len(e.picks), 1)))
	for n := range e.picks {
		p := &e.picks[(start+n)%len(e.picks)]
		rank, size := int(p.rank), int(p.body.length)+perHead
		p.chosen = rank < cut || rank == cut && (size <= left || needsOne)
		if p.chosen && rank == cut {
			left -= size
			needsOne = false
		}
	}
	e.chosen = e.chosen[:0]
	for i := range e.picks {
		s := &v.slots[e.picks[i].slot]
		s.sent &^= 1
		if e.picks[i].chosen {
			e.chosen = append(e.chosen, e.picks[i])
			s.sent |= 1
		}
	}
	return e.chosen
}

// putBack reschedules the picks that were not chosen. It returns how many of those were not repeats.
func (v *Viewer) putBack(all, chosen []pick) (starved int) {
	if len(chosen) == len(all) {
		return 0
	}
	top := v.table.topRung()
	for i := range all {
		p := &all[i]
		if p.chosen {
			continue
		}
		s := &v.slots[p.slot]
		if p.rank == repeatRank {
			continue
		}
		starved++
		s.steadyIn = s.visited
		s.waited = min(p.waited+1, levels/levelsPerWait)
		// If even the longest period has no room, trying sooner would only cost time.
		if int(s.rung) < top {
			v.schedule(int(p.slot), v.written+1)
		}
	}
	return starved
}
