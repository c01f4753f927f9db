package authority

import (
	"unsafe"

	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// While one character moves, the next few are loaded into the CPU cache, each a pointer further than the one behind
// it. A processor drops hints once about twenty are pending, so they are given at three points of the move.

// prefetchOwners begins a move.
func (w *Worker) prefetchOwners() {
	after := w.Upcoming
	if w.hasKnownWorld() {
		after = after[min(len(after), knownWorldStages-1):]
	}
	if len(after) > 2 {
		prefetch.Value(after[2])
	}
	if len(after) > 1 && after[1].Owner != nil {
		prefetch.Bytes(unsafe.Pointer(after[1].Owner), unsafe.Offsetof(after[1].Owner.room))
	}
	if len(w.Upcoming) > 1 {
		w.Upcoming[1].cache.Prefetch()
	}
}

// prefetchState comes before the steps.
func (w *Worker) prefetchState() {
	store := w.Runner.Store
	if len(w.Upcoming) == 0 || !store.ECS.Alive(w.Upcoming[0].Entity) {
		return
	}
	next := w.Upcoming[0]
	if next.Owner == nil {
		prefetch.Bytes(store.Part(next.Entity, next.Kind.Input.Component), 1)
		return
	}
	for _, state := range next.Kind.States {
		prefetch.Bytes(store.Part(next.Entity, state.Component), uintptr(state.Layout.HotSize()))
	}
}

// prefetchSurroundings comes after the steps.
func (w *Worker) prefetchSurroundings() {
	if len(w.Upcoming) == 0 {
		return
	}
	next := w.Upcoming[0]
	// With no packets to handle in between, a small level tends to stay in the cache.
	if next.Owner != nil || !next.cache.IsSmall() {
		next.cache.PrefetchTriangles()
	}
	if o := next.Owner; o != nil {
		prefetch.Slice(o.last)
		prefetch.Slice(o.queue.moves)
		prefetch.Slice(o.queue.lanes)
		prefetch.Value(o.Seat)
	}
}

func (w *Worker) hasKnownWorld() bool {
	return !w.Runner.World.IsFixed() || !w.Runner.World.Everyone.Unused()
}

const knownWorldStages = 4

// prefetchKnownWorld ends a move. It loads the sets and views that the next moves name.
func (w *Worker) prefetchKnownWorld() {
	if !w.hasKnownWorld() {
		return
	}
	for before, c := range w.Upcoming[:min(len(w.Upcoming), knownWorldStages)] {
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
