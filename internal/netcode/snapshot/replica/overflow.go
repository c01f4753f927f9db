package replica

// A plan keeps a viewer within its budget on the whole. This file is for the
// snapshot that is over it all the same.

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

// neediest returns the picks of lowest rank that take about so many bits, and at least one. It takes only those as sent.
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
	// What is left goes to those of the next rank, starting somewhere new each time.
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

// putBack has the picks that were not chosen tried again, and counts those of them that were news.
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
		// On the top rung there is no room to be had, so trying sooner would only cost time.
		if int(s.rung) < top {
			v.schedule(int(p.slot), v.written+1)
		}
	}
	return starved
}
