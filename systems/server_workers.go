package systems

import (
	"github.com/surefoot-go/surefoot/internal/netcode/authority"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/interest"
	"github.com/surefoot-go/surefoot/internal/sys/pool"
	"github.com/surefoot-go/surefoot/net"
)

// A worker takes at least leastBatch characters or clients at a time. It prefetches only within its
// batch, so a crowd gets longer batches: just enough of them for the workers to finish together.
const leastBatch, batchesEach = 32, 8

// workers share out a tick. A worker touches only its batch's own characters or
// clients, and leaves in the batch whatever must reach the game. The goroutine
// that calls Update takes that in order, so the count of workers never changes a result.
type workers struct {
	pool    *pool.Pool
	crew    []*worker
	batches []*batch
	// These are method values, made once so that a tick allocates nothing.
	receiveJob, moveJob, recordJob, encodeJob func(worker, batch int)
}

// worker is one goroutine's tools. The first is that of the one that calls Update.
type worker struct {
	authority authority.Worker
	reader    net.BitReader
	recorder  interest.Recorder
	review    interest.Review
	// This keeps the next worker's fields off the same cache line.
	_ [128]byte
}

// batch is what one run of characters or clients left to be done in order.
type batch struct {
	// from and to bound its items.
	from, to int

	moved  []moved
	outbox authority.Outbox

	held []heldPacket
	// heldData is the memory of held.
	heldData   []byte
	fastClocks []*connection
	// ended says that one of its connections has ended.
	ended bool
}

func (b *batch) hold(from *connection, packet net.Packet) {
	b.heldData = append(b.heldData, packet.Data...)
	packet.Data = b.heldData[len(b.heldData)-len(packet.Data):]
	b.held = append(b.held, heldPacket{packet, from})
}

func (b *batch) clearHeld() {
	// Hellos are larger than this, and come once.
	const usualBytes = leastBatch * 256
	clear(b.held)
	b.held = b.held[:0]
	b.heldData = b.heldData[:0]
	if cap(b.heldData) > usualBytes {
		b.heldData = nil
	}
}

func (s *Server) startWorkers(count int) {
	s.pool = pool.New(count)
	for i := range count {
		move := s.core.move
		if i > 0 {
			move = newMove(s.core)
		}
		s.crew = append(s.crew, &worker{
			authority: authority.Worker{Runner: move.runner, Tick: &s.tick, Hooks: s.authority.Hooks},
			recorder:  interest.Recorder{Roster: &s.roster, Store: s.core.store, Encoder: s.roster.Table.NewEncoder()},
			review:    interest.Review{Roster: &s.roster, Rules: &s.Interest},
		})
	}
	s.receiveJob = s.receiveBatch
	s.moveJob = s.moveBatch
	s.recordJob = s.recordBatch
	s.encodeJob = s.encodeBatch
}

// share runs a job over so many items, and returns their batches.
func (w *workers) share(items int, job func(worker, batch int)) []*batch {
	size := max(leastBatch, (items+batchesEach*len(w.crew)-1)/(batchesEach*len(w.crew)))
	count := (items + size - 1) / size
	for len(w.batches) < count {
		w.batches = append(w.batches, &batch{})
	}
	for i, b := range w.batches[:count] {
		b.from, b.to = i*size, min(items, (i+1)*size)
	}
	w.pool.Run(count, job)
	return w.batches[:count]
}

func itemsOf[T any](items []T, b *batch) []T { return items[b.from:b.to] }
