package modifier

import "github.com/surefoot-go/surefoot/systems"

func (st *poolStore) restrict(m *systems.Move, k *kind) {
	p := st.open(m)
	p.restrict(k, p.slotsOf(k))
}

func (st *poolStore) restrictAll(m *systems.Move) {
	p := st.open(m)
	for waiting := p.used(); waiting != 0; {
		k, own := p.firstKind(waiting)
		waiting &^= own
		p.restrict(k, own)
	}
}

func (p *pool) restrict(k *kind, own slotSet) {
	level := &k.levels[p.resolve(k, own, true, 0)]
	level.forbid(p.move)
	// A root that ends within the move is left to pace.
	if level.Root && k.levels[p.resolve(k, own, true, ticksOf(p.move.Delta)-1)].Root {
		p.move.Rooted = true
	}
}

func (st *poolStore) adjust(m *systems.Move) {
	p := st.open(m)
	speed := pace{1, 1, m.Seconds}
	type due struct{ kind, level uint16 }
	stepping := make([]due, 0, maxPool)
	for waiting := p.used(); waiting != 0; {
		k, own := p.firstKind(waiting)
		waiting &^= own
		if level := st.run(&p, k, own, &speed); level > 0 && k.Step != nil {
			stepping = append(stepping, due{k.index, uint16(level)})
		}
	}
	speed.apply(m)
	for _, step := range stepping {
		st.kinds[step.kind].Step(m, int(step.level))
	}
}

// run spends the move on one kind, and returns the level that it began at.
func (st *poolStore) run(p *pool, k *kind, own slotSet, speed *pace) int {
	from := p.heard(own)
	own = p.turnHolds(k, own)
	level := p.settle(k, own, from)
	var ownBefore, ownAfter figures
	before := p.figures(k, own, level, &ownBefore)
	after, share := before, 1.0
	ticks := ticksOf(p.move.Delta)
	if left, lasted := p.age(k, own, ticks); lasted > 0 {
		if next := p.settle(k, left, uint8(level)); lasted < ticks {
			after, share = p.figures(k, left, next, &ownAfter), float64(lasted)/float64(ticks)
		}
	}
	st.spend(p.move, k, before, after, share, speed)
	return level
}

// turnHolds makes this move's holds count, and returns the slots that the kind still has.
func (p *pool) turnHolds(k *kind, own slotSet) slotSet {
	held := p.holdsIn(own)
	if held == 0 {
		return own
	}
	i := held.first()
	s := &p.slots[i]
	if s.Holding.Count == 0 {
		p.free(i)
		return own &^ held
	}
	s.Held, s.Holding = s.Holding, tally{}
	p.icons[i].show(k, s, p.move.Time)
	return own
}

// age runs a kind's timers. It returns the slots that are left, and how long the
// last instance to end lasted, or zero.
func (p *pool) age(k *kind, own slotSet, ticks uint32) (left slotSet, lasted uint32) {
	now := p.move.Time + p.move.Delta
	for set := own; set != 0; set = set.rest() {
		i := set.first()
		switch s := &p.slots[i]; {
		case s.Left <= ticks:
			lasted = max(lasted, s.Left, 1)
			p.free(i)
			own &^= 1 << i
		case s.Left != endless:
			s.Left -= ticks
			if p.icons[i].stale(s, now) {
				p.icons[i].show(k, s, now)
			}
		}
	}
	return own, lasted
}
