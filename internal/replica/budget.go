package replica

import (
	"cmp"
	"slices"

	"github.com/surefoot-go/surefoot/net"
)

// entryOverhead is a guess at the bits that come before an entry.
const entryOverhead = 12

// pick is an entry that is due.
type pick struct {
	slot int
	body encoding
}

// writeNeediest writes the due entries that fit, and at least one. They go in
// slot order, so cutting the packet short would always drop the same entities.
func (v *Viewer) writeNeediest(w *net.BitWriter, e *Encoder, budget int) int {
	picks := v.neediest(e, budget)
	for start := w.Len(); ; w.Truncate(start) {
		e.bySlot = append(e.bySlot[:0], picks...)
		slices.SortFunc(e.bySlot, func(a, b pick) int { return cmp.Compare(a.slot, b.slot) })
		list, fitting := entryList{w: w, e: e}, 0
		for i := range e.bySlot {
			p := &e.bySlot[i]
			if list.add(p.slot, &v.slots[p.slot], &p.body); w.Len()+2-start <= budget {
				fitting++
			}
		}
		if list.end(); fitting == len(picks) || len(picks) == 1 {
			break
		}
		picks = picks[:max(fitting, 1)]
	}
	for _, p := range picks {
		v.slots[p.slot].sent |= 1
		v.needs[p.slot].waited = 0
	}
	return len(picks)
}

// neediest takes back the entries that Write has marked as sent, and returns
// those that may fit, longest waiting first, so that none starves.
func (v *Viewer) neediest(e *Encoder, budget int) []pick {
	picks := e.picks[:0]
	for i := range v.slots {
		s, n := &v.slots[i], &v.needs[i]
		switch {
		case s.sent&1 == 0:
			continue
		case s.state == owed:
			picks, n.waited = append(picks, pick{i, *v.removal(i, e)}), 1<<30 // most removals cost next to nothing
		default:
			picks, n.waited = append(picks, pick{i, *e.find(s.source, s.reference)}), n.waited+n.weight
		}
		s.sent &^= 1
	}
	e.picks = picks
	slices.SortFunc(picks, func(a, b pick) int {
		return cmp.Or(cmp.Compare(v.needs[b.slot].waited, v.needs[a.slot].waited), cmp.Compare(a.slot, b.slot))
	})
	for kept := range picks {
		if budget -= int(picks[kept].body.length) + entryOverhead; budget < 0 && kept > 0 {
			return picks[:kept]
		}
	}
	return picks
}
