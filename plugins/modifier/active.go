package modifier

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"github.com/surefoot-go/surefoot/systems"
)

// Active is an instance as its kind's [Behaviour] sees it. It is valid until the function returns.
//
// Its Left is the time left as of the tick in Tick, and as of the move's start in Steer and Adjust. In End, Left is
// zero if the instance ran out. All of a character's holds of a kind are one instance, with no Left.
type Active struct {
	Instance
	// Stacks is how many instances of the kind the character has. It counts this
	// instance in Start, and no longer does in End.
	Stacks int
	// Resolved is the level that those instances resolve to.
	Resolved int

	stack Stack
	move  *systems.Move
}

// All yields each of the character's instances of the kind.
func (a Active) All() iter.Seq[Instance] {
	return func(yield func(Instance) bool) { a.stack.each(a.move, yield) }
}

// Remove ends the instance, unless it is a hold.
func (a Active) Remove() { a.stack.Remove(a.move, a.Handle) }

// Clear ends all of the character's instances of the kind, except holds.
func (a Active) Clear() { a.stack.Clear(a.move) }

func (s Stack) each(m *systems.Move, yield func(Instance) bool) {
	p := s.registry.open(m)
	for own := p.slotsOf(s.kind); own != 0; own = own.rest() & p.used() {
		// The loop's body may have put another kind in the slot.
		if next := &p.slots[own.first()]; next.Kind == s.kind.index && !yield(s.registry.describeSlot(m.ID, s.kind, next)) {
			return
		}
	}
}

// A Behaviour may add and remove instances, so the pool must be whole whenever one is called, and
// the caller must look at the pool again afterwards.

// call runs one of a kind's functions for a slot, if the kind has that function.
func (p *pool) call(k *kind, at moment, s *slot) {
	if !k.has(at) || !slices.Contains(systems.Provided[*behaviour](p.move), k.behaviour) {
		return
	}
	own := p.slotsOf(k)
	total, count := 0, 0
	for set := own; set != 0; set = set.rest() {
		total, count = p.slots[set.first()].combineInto(k, total, count)
	}
	k.behaviour[at](p.move, Active{
		Instance: p.registry.describeSlot(p.move.ID, k, s),
		Stacks:   bits.OnesCount64(uint64(own)), Resolved: k.levelOf(total, count),
		stack: Stack{p.registry, k}, move: p.move,
	})
}

// combineInto adds the slot to the total of count others. Unlike pool.resolve, it counts
// an instance that is at its last tick, and holds that have only just begun.
func (s *slot) combineInto(k *kind, total, count int) (int, int) {
	if s.IsHold {
		return k.combineHolds(total, count, cmp.Or(s.Held, s.Holding))
	}
	return k.combine(total, count, int(s.Level))
}

// withHook returns the slots, among some, whose kinds have a function.
func (p *pool) withHook(among slotSet, at moment) (found slotSet) {
	for ; p.registry.behaves && among != 0; among = among.rest() {
		if p.kindIn(among.first()).has(at) {
			found |= 1 << among.first()
		}
	}
	return found
}

// callKinds runs a function once for each kind that is on, in order of priority and name.
func (p *pool) callKinds(at moment) {
	waiting := p.withHook(p.used(), at)
	for waiting != 0 {
		k, own := p.firstKind(waiting)
		for others := waiting &^ own; others != 0; {
			other, its := p.firstKind(others)
			if others &^= its; other.Priority < k.Priority {
				k, own = other, its
			}
		}
		p.call(k, at, p.leader(k, p.slotsOf(k)))
		waiting = p.withHook(waiting&p.used()&^own&^p.slotsOf(k), at)
	}
}

// leader returns the strongest of a kind's slots, and of equals the newest.
func (p *pool) leader(k *kind, own slotSet) *slot {
	best := &p.slots[own.first()]
	for own = own.rest(); own != 0; own = own.rest() {
		s := &p.slots[own.first()]
		if cmp.Or(s.power(k, s.level(k)).compare(best.power(k, best.level(k))), cmp.Compare(best.age(), s.age())) >= 0 {
			best = s
		}
	}
	return best
}

// endEach frees slots one by one, and calls End after each. The game hears of a kind's level once.
func (p *pool) endEach(ending slotSet) {
	var ids [maxPool]identity
	for set := ending; set != 0; set = set.rest() {
		ids[set.first()] = p.slots[set.first()].ID
	}
	for ending != 0 {
		i := ending.first()
		k, gone := p.kindIn(i), p.slots[i]
		p.free(i)
		ending = ending.rest()
		if own := p.slotsOf(k); own&ending == 0 {
			p.settle(k, own, uint8(gone.Resolved))
		}
		p.call(k, onEnd, &gone)
		ending &= p.used()
		for set := ending; set != 0; set = set.rest() {
			if p.slots[set.first()].ID != ids[set.first()] {
				ending &^= 1 << set.first()
			}
		}
	}
}

// endBehaviours calls End for each instance that a respawn is about to drop. The respawn itself emits Removed.
func (r *registry) endBehaviours(m *systems.Move) {
	// An End may add instances, even without limit.
	const mostCalls = 4 * maxPool
	p := r.open(m)
	for range mostCalls {
		waiting := p.withHook(p.used(), onEnd)
		if waiting == 0 {
			return
		}
		k, gone := p.kindIn(waiting.first()), p.slots[waiting.first()]
		p.free(waiting.first())
		p.call(k, onEnd, &gone)
	}
}

// changeKind ends the instances whose Behaviour the next kind lacks, while End can still run. An instance
// that has changed Settings ends too, and starts again on the next kind's Settings with its time left.
func (r *registry) changeKind(m *systems.Move, next *systems.NextKind) {
	if !r.behaves || !r.state.Of(m).active {
		return
	}
	p := r.open(m)
	p.catchUp()
	var restarted []slot
	for waiting := p.withHook(p.used(), onEnd); waiting != 0; waiting = p.withHook(waiting&p.used(), onEnd) {
		k, _ := p.firstKind(waiting)
		own := p.slotsOf(k)
		waiting &^= own
		if slices.Contains(systems.ProvidedBy[*behaviour](next), k.behaviour) {
			if !next.WouldChangeSettings(func() { p.endEach(own) }) {
				continue
			}
			// A hold starts again by itself, in the next move that holds it.
			for set := own &^ p.holdsIn(own); set != 0; set = set.rest() {
				restarted = append(restarted, p.slots[set.first()])
			}
		}
		p.endEach(own)
	}
	for _, instance := range restarted {
		next.Afterwards(func(m *systems.Move) {
			p := r.open(m)
			p.insert(r.kinds[instance.Kind].of(m), &instance)
		})
	}
}

// endDisplaced ends the instance that a new one would displace, if that has an End to call. It
// reports false if End keeps filling the room again.
func (p *pool) endDisplaced(k *kind, instance *slot) bool {
	for range maxPool {
		at := p.placeFor(k, p.slotsOf(k), instance)
		if at < 0 || p.withHook(p.used()&(1<<at), onEnd) == 0 {
			return true
		}
		p.endEach(1 << at)
	}
	return false
}

// endLapsedHolds ends the holds that this move has not renewed, if they have an End to call.
func (p *pool) endLapsedHolds() {
	var lapsed slotSet
	for set := p.used(); set != 0; set = set.rest() {
		if s := &p.slots[set.first()]; s.IsHold && s.Holding.Count == 0 {
			lapsed |= 1 << set.first()
		}
	}
	if lapsed = p.withHook(lapsed, onEnd); lapsed != 0 {
		p.endEach(lapsed)
	}
}
