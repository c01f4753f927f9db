package systems

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/wire"
)

// maxQueuedMoves bounds a backlog. The time balance would skip most of it anyway.
const maxQueuedMoves = 512

// moveQueue holds the moves that have arrived and not yet run, oldest first.
type moveQueue struct {
	moves []queuedMove
	lanes []uint32
}

type queuedMove struct {
	number  int64
	checked bool
	check   wire.Check
}

func (q *moveQueue) push(move queuedMove, lanes []uint32) {
	q.moves, q.lanes = append(q.moves, move), append(q.lanes, lanes...)
}

func (q *moveQueue) input(i int) []uint32 {
	width := len(q.lanes) / len(q.moves)
	return q.lanes[i*width:][:width]
}

// duration is that of the oldest n moves.
func (q *moveQueue) duration(n int) (total time.Duration) {
	for i := range n {
		total += wire.Duration(q.input(i))
	}
	return total
}

func (q *moveQueue) drop(n int) {
	if n == 0 {
		return
	}
	width := len(q.lanes) / len(q.moves)
	q.moves, q.lanes = slices.Delete(q.moves, 0, n), slices.Delete(q.lanes, 0, n*width)
	// A stall's backlog is not worth its memory for the rest of the match.
	if len(q.moves) == 0 && cap(q.moves) > 64 {
		*q = moveQueue{}
	}
}
