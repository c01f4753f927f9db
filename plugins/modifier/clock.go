package modifier

import "time"

const (
	minPeriod = 10 * time.Millisecond
	// oldest is the age past which an endless slot's age is wound back by whole periods, so that it fits its field.
	oldest = 30 * time.Hour
)

// age returns how many ticks a slot of a kind with a Behaviour has lasted.
func (s *slot) age() uint32 {
	if s.Left == endless {
		return s.Clock
	}
	return s.Duration - min(s.Left, s.Duration)
}

// phase returns the time since the slot's last period ended. It is exact, so a third of a second fits three times into a second.
func (s *slot) phase(k *kind) time.Duration { return time.Duration(s.age()) * tick % k.Period }

// untilDue returns the ticks until the slot ends or its period does.
func (s *slot) untilDue(k *kind) uint32 {
	if k.has(onTick) {
		return min(s.Left, ticksOf(k.Period-s.phase(k)))
	}
	return s.Left
}

// pass ages the slot by some ticks, which end at the world time now.
func (s *slot) pass(k *kind, ticks uint32, now time.Duration) {
	if s.Left != endless {
		if s.Left -= min(s.Left, ticks); s.Left > 0 && s.iconIsStale(now) {
			s.show(k, now)
		}
		return
	}
	age := (time.Duration(s.Clock) + time.Duration(ticks)) * tick
	if period := max(k.Period, minPeriod); age > oldest {
		age -= maxDuration / period * period
	}
	s.Clock = uint32(age / tick)
}

// behaving returns the slots whose kinds have a Behaviour.
func (p *pool) behaving() (found slotSet) {
	for set := p.used(); set != 0; set = set.rest() {
		if p.kindIn(set.first()).behaviour != nil {
			found |= 1 << set.first()
		}
	}
	return found
}

// runClocks runs the timers of the kinds with a Behaviour for some ticks, which end at the world time end. It stops
// at each instant when something is due, so that Tick and End see the same instances however the time is cut into moves.
func (p *pool) runClocks(ticks uint32, end time.Duration) {
	for ticks > 0 {
		running, due := p.behaving(), uint32(endless)
		for set := running; set != 0; set = set.rest() {
			due = min(due, max(p.slots[set.first()].untilDue(p.kindIn(set.first())), 1))
		}
		span := min(due, ticks)
		ticks -= span
		for set := running; set != 0; set = set.rest() {
			p.slots[set.first()].pass(p.kindIn(set.first()), span, end-time.Duration(ticks)*tick)
		}
		if span == due {
			p.runDue(running)
		}
	}
}

// runDue calls Tick for each slot whose period has just ended, and then ends the slots that have run out.
func (p *pool) runDue(running slotSet) {
	for set := running; set != 0; set = set.rest() & p.used() {
		// A slot that an earlier Tick has filled again has no age.
		if s, k := &p.slots[set.first()], p.kindIn(set.first()); k.has(onTick) && s.age() > 0 && s.phase(k) < tick {
			p.call(k, onTick, s)
		}
	}
	running &= p.used()
	left, _ := p.outlasting(running, 0)
	p.end(running &^ left)
}

// outlasting is pool.age that changes nothing: it returns the slots that would be left after some
// ticks, and how long the last instance to end would last, or zero.
func (p *pool) outlasting(own slotSet, ticks uint32) (left slotSet, lasted uint32) {
	for ; own != 0; own = own.rest() {
		if s := &p.slots[own.first()]; s.Left > ticks {
			left |= 1 << own.first()
		} else {
			lasted = max(lasted, s.Left, 1)
		}
	}
	return left, lasted
}
