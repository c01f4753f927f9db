package predict

import (
	"slices"

	"github.com/surefoot-go/surefoot/components"
)

const (
	maxSavedMoves = 1024
	// The newest keepAcknowledged of the acknowledged moves stay saved, since the acknowledgement of later
	// moves can overtake a correction.
	keepAcknowledged = 64
)

// savedMoves are the moves that the owner may have to send or run again.
type savedMoves struct {
	// Moves has consecutive numbers, oldest first, and is never empty. It starts
	// as a move 0 that holds the state which the server gave. Moves that were
	// acknowledged long ago are dropped, and their memory is used again.
	Moves []components.SavedMove
	// Sent and Acknowledged are the numbers of the newest move sent, and the newest that has arrived.
	Sent, Acknowledged int64
}

// addSavedMove adds a move, reusing the memory of a move that is no longer needed.
func (o *Owner) addSavedMove(saved *savedMoves) {
	number := newest(saved).Number + 1
	if len(saved.Moves) == cap(saved.Moves) {
		makeRoom(saved)
	}
	saved.Moves = saved.Moves[:len(saved.Moves)+1]
	move := newest(saved)
	move.Number = number
	if move.After == nil {
		move.Input = make([]uint32, len(o.next.input))
		move.After = make([]byte, len(o.next.state))
	}
}

// makeRoom drops the oldest moves if enough of them are spent, or else grows the list.
func makeRoom(saved *savedMoves) {
	moves := saved.Moves
	spent := max(int(saved.Acknowledged-keepAcknowledged-moves[0].Number), 0)
	if len(moves) >= maxSavedMoves {
		spent = max(spent, maxSavedMoves/8)
	}
	if spent == 0 || spent < len(moves)/8 {
		saved.Moves = append(make([]components.SavedMove, 0, min(2*len(moves), maxSavedMoves)), moves...)
		return
	}
	// Rotating leaves the spent moves' memory just past the end.
	slices.Reverse(moves[:spent])
	slices.Reverse(moves[spent:])
	slices.Reverse(moves)
	saved.Moves = moves[:len(moves)-spent]
}
