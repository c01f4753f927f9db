package systems

import (
	"unsafe"

	"github.com/surefoot-go/surefoot/internal/prefetch"
)

// prefetch asks for what the characters after the one that is about to move
// will need. Each stage follows pointers that the stage before has fetched.
func (s *Server) prefetch(after []*netEntity) {
	if len(after) > 2 {
		prefetch.Value(after[2])
	}
	if len(after) > 1 && after[1].isCharacter {
		after[1].cache.Prefetch()
		prefetch.Value(after[1].pilot)
	}
	if len(after) == 0 || !after[0].isCharacter {
		return
	}
	next := after[0]
	next.cache.PrefetchTriangles()
	if p := next.pilot; p != nil && s.alive(next) {
		prefetch.Slice(p.last)
		prefetch.Slice(p.queue.moves)
		prefetch.Slice(p.queue.lanes)
		if p.peer != nil {
			prefetch.Value(&p.peer.stats)
		}
		for _, state := range s.core.states {
			prefetch.Bytes(s.core.partOf(next.entity, state.component), uintptr(state.layout.Size))
		}
	}
}

// prefetchPeers is prefetch for the clients whose packets are about to be read.
func prefetchPeers(after []*peer) {
	if len(after) > 3 {
		prefetch.Value(after[3])
	}
	if len(after) > 2 && after[2].character != nil {
		prefetch.Value(&after[2].character.pilot)
	}
	if len(after) > 1 && after[1].character != nil {
		prefetch.Value(after[1].character.pilot)
	}
	if len(after) > 0 && after[0].character != nil {
		queue := &after[0].character.pilot.queue
		prefetch.Value(unsafe.SliceData(queue.moves))
		prefetch.Value(unsafe.SliceData(queue.lanes))
	}
}
