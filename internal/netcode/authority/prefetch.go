package authority

import (
	"unsafe"

	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// Prefetch loads the memory of the next few characters into the CPU cache. Each stage follows pointers
// that the stage before has loaded.
func Prefetch(store *mover.Store, after []*Character) {
	if !store.Runner.World.IsFixed() || !store.Runner.World.Everyone.Unused() {
		prefetchKnownWorld(after)
	} else {
		prefetchOwners(after)
	}
	if len(after) > 1 {
		after[1].cache.Prefetch()
	}
	if len(after) == 0 {
		return
	}
	next := after[0]
	o := next.Owner
	// With no packets to handle in between, a small level tends to stay in the cache.
	if o == nil && next.cache.IsSmall() {
		return
	}
	next.cache.PrefetchTriangles()
	if !store.ECS.Alive(next.Entity) {
		return
	}
	if o == nil {
		prefetch.Bytes(store.Part(next.Entity, next.Kind.Input.Component), 1)
		return
	}
	prefetch.Slice(o.last)
	prefetch.Slice(o.queue.moves)
	prefetch.Slice(o.queue.lanes)
	prefetch.Value(o.Seat)
	for _, state := range next.Kind.States {
		prefetch.Bytes(store.Part(next.Entity, state.Component), uintptr(state.Layout.HotSize()))
	}
}

// prefetchOwners loads the owner of the character after the next.
func prefetchOwners(after []*Character) {
	if len(after) > 2 {
		prefetch.Value(after[2])
	}
	if len(after) > 1 && after[1].Owner != nil {
		prefetch.Bytes(unsafe.Pointer(after[1].Owner), unsafe.Offsetof(after[1].Owner.room))
	}
}

// prefetchKnownWorld is prefetchOwners from further ahead, and goes on to the sets and views that moves name.
func prefetchKnownWorld(after []*Character) {
	const stages = 4
	prefetchOwners(after[min(len(after), stages-1):])
	for before, c := range after[:min(len(after), stages)] {
		switch {
		case c.Owner == nil:
		case before == 3:
			prefetch.Value(c.Owner.Seat)
		case before == 2:
			prefetch.Value(c.Owner.Seat.Sets)
			prefetch.Value(c.Owner.Seat.Views)
		case before == 1:
			c.Owner.Seat.Sets.Prefetch(false)
			c.Owner.Seat.Views.Prefetch()
		default:
			c.Owner.Seat.Sets.Prefetch(true)
		}
	}
}

// Prefetch loads the memory that ReadMoves needs into the CPU cache. before is how many seats will be read
// first.
func (s *Seat) Prefetch(before int) {
	c := s.Character
	switch {
	case c == nil:
	case before == 2:
		prefetch.Value(&c.Owner)
	case before == 1:
		prefetch.Bytes(unsafe.Add(unsafe.Pointer(c.Owner), unsafe.Offsetof(c.Owner.queue)), unsafe.Offsetof(c.Owner.last)-unsafe.Offsetof(c.Owner.queue))
	case before == 0:
		queue := &c.Owner.queue
		prefetch.Slice(queue.moves[:min(1, cap(queue.moves))])
		prefetch.Slice(queue.lanes[:min(1, cap(queue.lanes))])
	}
}

// PrefetchSettle loads the memory that Settle needs into the CPU cache, for the next character and the one after.
func PrefetchSettle(next, after *Character) {
	if o := next.Owner; o != nil && o.Seat != nil {
		prefetch.Value(o.Seat)
	}
	if after.Owner != nil {
		prefetch.Bytes(unsafe.Pointer(after.Owner), unsafe.Offsetof(after.Owner.room))
	}
}
