package modifier

import (
	"time"

	"github.com/surefoot-go/surefoot/systems"
)

// restrictAll is the step that roots and stuns.
func (r *registry) restrictAll(m *systems.Move) {
	if !r.state.Of(m).active {
		return
	}
	p := r.open(m)
	p.catchUp()
	var waiting slotSet
	for set := p.used(); set != 0; set = set.rest() {
		if p.kindIn(set.first()).forbids {
			waiting |= 1 << set.first()
		}
	}
	for waiting != 0 {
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

// adjust is the step that scales the move and runs the timers.
func (r *registry) adjust(m *systems.Move) {
	state := r.state.Of(m)
	if state.active {
		p := r.open(m)
		p.markAged()
		if r.behaves {
			p.endLapsedHolds()
			r.runKinds(&p)
			p.callKinds(onAdjust)
			p.runClocks(ticksOf(m.Delta), m.Time+m.Delta)
		} else {
			r.runKinds(&p)
		}
		if state.active = p.Used != 0; !state.active {
			p.AgedTo = 0
		}
	}
	if state.carried {
		state.carried = carry(m)
	}
}

func (r *registry) runKinds(p *pool) {
	m := p.move
	speed := pace{1, 1, m.Seconds}
	var scratch [2]parameters
	for waiting := p.used(); waiting != 0; {
		k, own := p.firstKind(waiting)
		waiting &^= own
		r.run(p, k, own, &speed, &scratch)
	}
	speed.apply(m)
}

// run spends the move on one kind. It leaves the timers of a kind with a Behaviour to runClocks.
func (r *registry) run(p *pool, k *kind, own slotSet, speed *pace, scratch *[2]parameters) {
	from := p.heard(own)
	own = p.turnHolds(k, own)
	level := p.settle(k, own, from)
	before := p.parameters(k, own, level, &scratch[0])
	after, share := before, 1.0
	ticks := ticksOf(p.move.Delta)
	var left slotSet
	var lasted uint32
	if k.behaviour != nil {
		left, lasted = p.outlasting(own, ticks)
	} else if left, lasted = p.age(k, own, ticks, p.move.Time+p.move.Delta); lasted > 0 {
		p.settle(k, left, uint8(level))
	}
	if lasted > 0 && lasted < ticks {
		after, share = p.parameters(k, left, p.resolve(k, left, false, 0), &scratch[1]), float64(lasted)/float64(ticks)
	}
	r.spend(p.move, k, before, after, share, speed)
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
	p.slots[i].show(k, p.move.Time)
	return own
}

// age runs a kind's timers for some ticks, which end at the world time now. It returns the slots that are left, and how long the
// last instance to end lasted, or zero.
func (p *pool) age(k *kind, own slotSet, ticks uint32, now time.Duration) (left slotSet, lasted uint32) {
	for set := own; set != 0; set = set.rest() {
		i := set.first()
		switch s := &p.slots[i]; {
		case s.Left <= ticks:
			lasted = max(lasted, s.Left, 1)
			p.free(i)
			own &^= 1 << i
		case s.Left != endless:
			s.Left -= ticks
			if s.iconIsStale(now) {
				p.slots[i].show(k, now)
			}
		}
	}
	return own, lasted
}

// markAged notes that the timers are up to date until the end of this move. A move's world time
// can run up to 4% fast, which must not pass for a wait.
func (p *pool) markAged() { p.AgedTo = p.move.Time + p.move.Delta + p.move.Delta/25 }

// catchUp runs the timers over world time in which the character made no move. The server holds a
// character still for a round trip when its kind, level or owner changes, and the wait would
// otherwise lengthen a stun.
func (p *pool) catchUp() {
	if p.AgedTo == 0 || p.move.Time <= p.AgedTo {
		return
	}
	waited := ticksOf(min(p.move.Time-p.AgedTo, maxDuration))
	p.AgedTo = p.move.Time
	for waiting := p.used(); waiting != 0; {
		k, own := p.firstKind(waiting)
		waiting &^= own
		if k.behaviour == nil {
			from := p.heard(own)
			left, _ := p.age(k, own, waited, p.move.Time)
			p.settle(k, left, from)
		}
	}
	p.runClocks(waited, p.move.Time)
}
