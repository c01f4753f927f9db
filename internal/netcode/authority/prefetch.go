package authority

import (
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// Prefetch loads the memory of the next few characters into the CPU cache. Each stage follows pointers
// that the stage before has loaded.
func Prefetch(store *mover.Store, after []*Character) {
	if len(after) > 2 {
		prefetch.Value(after[2])
	}
	if len(after) > 1 {
		after[1].cache.Prefetch()
		prefetch.Value(after[1].Owner)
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
	if o.Seat != nil {
		prefetch.Value(o.Seat)
	}
	for _, state := range next.Kind.States {
		prefetch.Bytes(store.Part(next.Entity, state.Component), uintptr(state.Layout.HotSize()))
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
		prefetch.Value(c.Owner)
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
		prefetch.Value(after.Owner)
	}
}
