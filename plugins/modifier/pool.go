package modifier

import (
	"math/bits"

	"github.com/surefoot-go/surefoot/systems"
)

// slotSet has a bit for each of some slots.
type slotSet uint64

func (s slotSet) first() int    { return bits.TrailingZeros64(uint64(s)) }
func (s slotSet) rest() slotSet { return s & (s - 1) }

// pool is one character's slots, which all kinds share. An instance never moves from its slot, so
// proxies are sent only the instances that start and end.
type pool struct {
	poolParts
	kinds []*kind
	// registry is nil in a save.
	registry *registry
	// capacity is how many slots the character may use.
	capacity int
	// move is nil in a save, which has savedKind for the kind of its character.
	move      *systems.Move
	savedKind string
}

func (r *registry) open(m *systems.Move) pool {
	return pool{poolParts: r.inMove(m), kinds: r.kinds, registry: r, capacity: r.config.Of(m).Instances, move: m}
}

func (p poolParts) all() slotSet  { return 1<<len(p.slots) - 1 }
func (p poolParts) used() slotSet { return p.Used & p.all() }

// picked returns the slots that a selection picks.
func (p poolParts) picked(which *selection) (found slotSet) {
	for set := p.used(); set != 0; set = set.rest() {
		if which.picks(&p.slots[set.first()]) {
			found |= 1 << set.first()
		}
	}
	return found
}

// kindIn returns the character's own version of a slot's kind.
func (p *pool) kindIn(i int) *kind {
	k := p.kinds[min(int(p.slots[i].Kind), len(p.kinds)-1)]
	if p.move == nil {
		return k.forKind(p.savedKind)
	}
	return k.of(p.move)
}

// slotsOf returns the slots that a kind has.
func (p *pool) slotsOf(k *kind) (found slotSet) {
	for set := p.used(); set != 0; set = set.rest() {
		if p.slots[set.first()].Kind == k.index {
			found |= 1 << set.first()
		}
	}
	return found
}

// firstKind returns the kind that comes first by name among some slots, and the slots that the kind has.
func (p *pool) firstKind(among slotSet) (*kind, slotSet) {
	first, found := among.first(), slotSet(0)
	for set := among; set != 0; set = set.rest() {
		switch i := set.first(); {
		case p.slots[i].Kind < p.slots[first].Kind:
			first, found = i, 1<<i
		case p.slots[i].Kind == p.slots[first].Kind:
			found |= 1 << i
		}
	}
	return p.kindIn(first), found
}

// heard returns the level that the game last heard of for a kind's slots.
func (p *pool) heard(own slotSet) uint8 {
	if own == 0 {
		return 0
	}
	return uint8(p.slots[own.first()].Resolved)
}

// resolve returns the level of a kind's holds and of its instances with more than
// so many ticks left. The holds are this move's so far, or else the last's.
func (p *pool) resolve(k *kind, own slotSet, thisMove bool, outlasting uint32) int {
	total, count := 0, 0
	for ; own != 0; own = own.rest() {
		switch s := &p.slots[own.first()]; {
		case s.IsHold && thisMove:
			total, count = k.combineHolds(total, count, s.Holding)
		case s.IsHold:
			total, count = k.combineHolds(total, count, s.Held)
		case s.Left > outlasting:
			total, count = k.combine(total, count, int(s.Level))
		}
	}
	return k.levelOf(total, count)
}

func (k *kind) combineHolds(total, count int, holds tally) (int, int) {
	if holds.Count == 0 {
		return total, count
	}
	total, _ = k.combine(total, count, int(holds.Value))
	return total, count + int(holds.Count)
}

// settle brings the level that the game sees up to date, and returns it.
func (p *pool) settle(k *kind, own slotSet, from uint8) int {
	to := p.resolve(k, own, false, 0)
	p.noteResolved(own, to)
	if int(from) != to {
		p.registry.announce(p.move, k, from, uint8(to))
	}
	return to
}

func (p *pool) noteResolved(own slotSet, level int) {
	for ; own != 0; own = own.rest() {
		p.slots[own.first()].Resolved = uint16(level)
	}
}

func (p *pool) free(i int) {
	p.slots[i] = slot{}
	if p.Used &^= 1 << i; p.Used == 0 {
		p.AgedTo = 0
	}
}

// end frees some slots, and tells the game of each kind that changes.
func (p *pool) end(ending slotSet) {
	hooked := p.withHook(ending, onEnd)
	for ending &^= hooked; ending != 0; {
		k, gone := p.firstKind(ending)
		ending &^= gone
		from := p.heard(gone)
		for ; gone != 0; gone = gone.rest() {
			p.free(gone.first())
		}
		p.settle(k, p.slotsOf(k), from)
	}
	if hooked != 0 {
		p.endEach(hooked)
	}
}

func (p *pool) immuneTo(tags tagSet) bool {
	for set := p.used(); set != 0; set = set.rest() {
		if p.kindIn(set.first()).immune.overlaps(tags) {
			return true
		}
	}
	return false
}

// insert puts an instance in a free slot, or in a weaker instance's slot, and reports whether it could.
func (p *pool) insert(k *kind, instance *slot) bool {
	if p.registry.behaves && !p.endDisplaced(k, instance) {
		return false
	}
	own := p.slotsOf(k)
	from := p.heard(own)
	at := p.placeFor(k, own, instance)
	if at < 0 {
		return false
	}
	if own&(1<<at) == 0 {
		p.end(p.used() & (1 << at))
	}
	p.slots[at] = *instance
	p.Used |= 1 << at
	p.markAged()
	p.slots[at].show(k, p.move.Time)
	p.settle(k, own|1<<at, from)
	p.call(k, onStart, &p.slots[at])
	return true
}

// placeFor returns the slot that an instance should take, or -1.
func (p *pool) placeFor(k *kind, own slotSet, instance *slot) int {
	rivals := own &^ p.holdsIn(own)
	if instance.IsHold || !p.atLimit(k, own) {
		if free := p.all() &^ p.used(); free != 0 && bits.OnesCount64(uint64(p.used())) < p.capacity {
			return free.first()
		}
		rivals = p.used()
	}
	at, weakest := -1, claimOf(k, instance)
	for ; rivals != 0; rivals = rivals.rest() {
		i := rivals.first()
		if rival := claimOf(p.kindIn(i), &p.slots[i]); rival.compare(&weakest) < 0 {
			at, weakest = i, rival
		}
	}
	return at
}

// atLimit reports whether a kind's slots hold as many instances as the kind may have.
func (p *pool) atLimit(k *kind, own slotSet) bool {
	return bits.OnesCount64(uint64(own&^p.holdsIn(own))) >= k.limit()
}

func (p *pool) holdsIn(own slotSet) slotSet {
	for ; own != 0; own = own.rest() {
		if p.slots[own.first()].IsHold {
			return 1 << own.first()
		}
	}
	return 0
}

func (r *registry) add(m *systems.Move, k *kind, instance slot) bool {
	p := r.open(m)
	p.catchUp()
	// These are filled in here so that an effect need not carry them.
	instance.Duration = instance.Left
	instance.Tags = instance.Tags.with(k.tags)
	if p.immuneTo(instance.Tags) || !r.consultHooks(m, k, &instance) {
		r.resisted.Emit(m, Resisted{k.id, instance.Source})
		return false
	}
	r.state.Of(m).active = true
	if p.insert(k, &instance) {
		return true
	}
	if !p.atLimit(k, p.slotsOf(k)) {
		r.resisted.Emit(m, Resisted{k.id, instance.Source})
	}
	return false
}

func (r *registry) hold(m *systems.Move, k *kind, level int) {
	p := r.open(m)
	p.catchUp()
	if p.immuneTo(k.tags) {
		return
	}
	if held := p.holdsIn(p.slotsOf(k)); held != 0 {
		k.gather(&p.slots[held.first()].Holding, level)
	} else {
		holds := slot{Kind: k.index, IsHold: true, Left: endless, Strength: whole, Holding: tally{uint8(level), 1}}
		r.state.Of(m).active = true
		p.insert(k, &holds)
	}
	p.restrict(k, p.slotsOf(k))
}

func (r *registry) remove(m *systems.Move, which selection) {
	p := r.open(m)
	if r.behaves {
		p.catchUp() // ticks that are overdue come before the end
	}
	p.end(p.picked(&which))
}
