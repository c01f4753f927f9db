package authority

import (
	"errors"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

// MaxQueuedMoves bounds a backlog. It is as many moves as a client keeps.
const MaxQueuedMoves = 1024

var errMoveNumber = errors.New("a report holds moves from before the first")

// ReadMoves queues the new moves that follow a report's header, and returns their total duration. A
// malformed packet changes nothing.
func (s *Seat) ReadMoves(w *Worker, r *net.BitReader, report *wire.Report) (time.Duration, error) {
	var newest int64
	fresh, kind := 0, w.Runner.Store.Catalog
	if s.Character != nil && report.Moves > 0 && report.Epoch == s.epoch && !s.controlDue {
		kind = s.Character.Kind
		received := s.Character.Owner.received
		newest = wire.Unwrap(report.Newest, wire.MoveBits, received)
		fresh = int(min(max(newest-received, 0), int64(report.Moves)))
		if newest < int64(report.Moves) {
			r.Fail(errMoveNumber)
		}
	}
	format := &kind.Moves
	width := len(format.Zero)
	w.lanes = slices.Grow(w.lanes[:0], fresh*width)[:fresh*width]
	w.coder = format.Coder()
	for i := 0; i < fresh && r.Err() == nil; i++ {
		move := w.lanes[i*width:][:width]
		w.coder.Read(r, move)
		r.Fail(w.Runner.CheckCodecs(kind, move))
	}
	// Repeated moves at the end of the packet are not decoded, so only a packet without any can be checked
	// for trailing bytes.
	if fresh == report.Moves {
		_ = r.End()
	}
	if err := r.Err(); err != nil {
		return 0, err
	}

	if fresh == 0 {
		return 0, nil
	}
	o := s.Character.Owner
	o.reported = max(o.reported, newest)
	// The owner will send the missing moves again, and these moves with them.
	if leavesGap := newest-int64(fresh) > o.received; leavesGap && o.mayWait(w.Tick) {
		return 0, nil
	}
	var total time.Duration
	for i := fresh - 1; i >= 0; i-- {
		move := w.lanes[i*width:][:width]
		o.enqueue(queuedMove{number: newest - int64(i), checked: i == 0, check: report.Check}, move)
		total += wire.Duration(move)
	}
	return total, nil
}

func (o *Owner) enqueue(move queuedMove, lanes []uint32) {
	if len(o.queue.moves) == MaxQueuedMoves {
		o.queue.drop(MaxQueuedMoves / 2)
	}
	o.queue.moves = append(o.queue.moves, move)
	o.queue.lanes = append(o.queue.lanes, lanes...)
	o.received = move.number
}

// moveQueue holds the moves that have arrived and not yet run, oldest first.
type moveQueue struct {
	moves []queuedMove
	lanes []uint32
}

type queuedMove struct {
	number int64
	// checked says that check is the owner's result after this move.
	checked bool
	check   wire.Check
}

func (q *moveQueue) input(i int) []uint32 {
	width := len(q.lanes) / len(q.moves)
	return q.lanes[i*width:][:width]
}

func (q *moveQueue) duration() (total time.Duration) {
	for i := range q.moves {
		total += wire.Duration(q.input(i))
	}
	return total
}

// drop removes the oldest n moves. The queue must not be empty.
func (q *moveQueue) drop(n int) {
	width := len(q.lanes) / len(q.moves)
	q.moves = slices.Delete(q.moves, 0, n)
	q.lanes = slices.Delete(q.lanes, 0, n*width)
	// A stall's backlog is not worth its memory for the rest of the match.
	if len(q.moves) == 0 && cap(q.moves) > 64 {
		*q = moveQueue{}
	}
}
