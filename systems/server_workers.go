package systems

import (
	"github.com/surefoot-go/surefoot/internal/pool"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// batchSize is how many characters or clients a worker takes at a time.
const batchSize = 32

// workers share out a tick. A worker touches only its batch's own characters or
// clients, and leaves in the batch whatever must reach the game.
// The caller's goroutine takes that in order, so the count of workers never
// changes a result.
type workers struct {
	pool    *pool.Pool
	crew    []*worker
	batches []*batch
	// These are method values, made once so that a tick allocates nothing.
	receiveJob, moveJob, recordJob, encodeJob func(worker, batch int)
}

// worker is one goroutine's scratch. The first is the caller's.
type worker struct {
	move    *Move
	packed  []byte
	lanes   []uint32
	reader  net.BitReader
	coder   wire.MoveCoder
	encoder *replica.Encoder
	writer  net.BitWriter
	review  review
	// This keeps the next worker's fields off the same cache line.
	_ [128]byte
}

// batch is what one run of characters or clients left to be done in order.
type batch struct {
	followUps []followUp
	events    []wire.Payload
	held      []heldPacket
	// heldData is the memory of held.
	heldData []byte
	// ended says that one of its connections has.
	ended bool
}

func (s *Server) startWorkers(count int) {
	s.pool = pool.New(count)
	for i := range count {
		w := &worker{move: s.core.move, packed: make([]byte, len(s.core.types.Spawn)), coder: s.core.moves.coder(), encoder: s.roster.table.NewEncoder()}
		if i > 0 {
			w.move = newMove(s.core)
		}
		s.crew = append(s.crew, w)
	}
	s.receiveJob, s.moveJob, s.recordJob, s.encodeJob = s.receiveBatch, s.moveBatch, s.recordBatch, s.encodeBatch
}

// share runs a job over so many items, and returns their batches.
func (w *workers) share(items int, job func(worker, batch int)) []*batch {
	count := (items + batchSize - 1) / batchSize
	for len(w.batches) < count {
		w.batches = append(w.batches, &batch{})
	}
	w.pool.Run(count, job)
	return w.batches[:count]
}

func batchOf[T any](items []T, batch int) []T {
	return items[batch*batchSize : min(len(items), (batch+1)*batchSize)]
}
