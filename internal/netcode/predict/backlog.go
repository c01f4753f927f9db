package predict

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// ackSlack is how much later than expected an acknowledgement may be before the owner suspects a stall.
	ackSlack = 150 * time.Millisecond
	// backlogEvery is the shortest time between two copies of the backlog.
	backlogEvery = 30 * time.Millisecond
)

// backlog is the unacknowledged moves that are too old for an ordinary report. After a stall that
// lost packets, the server waits for those moves, so the owner sends them until they are acknowledged.
type backlog struct {
	// wait is the time until the next copy may go.
	wait time.Duration
	// parts is memory for the reports of one copy, newest first.
	parts []backlogPart
}

type backlogPart struct {
	report wire.Report
	moves  net.BitWriter
}

// Stalled reports whether the acknowledgement of the owner's moves is overdue.
func (s *Sender) Stalled(to *link.Link, o *Owner) bool {
	return s.overdue(to, o.unacknowledged()) >= ackSlack
}

// overdue returns by how much the moves in flight outlast the wait for an acknowledgement.
func (s *Sender) overdue(to *link.Link, inFlight []components.SavedMove) time.Duration {
	return duration(inFlight) - to.Stats.RTT - s.SnapshotInterval
}

// unacknowledged returns the saved moves that the server has not acknowledged.
func (o *Owner) unacknowledged() []components.SavedMove {
	saved := o.saved()
	return saved.Moves[max(0, saved.Acknowledged+1-saved.Moves[0].Number):]
}

// sendBacklog sends the unacknowledged moves up to a number, if their acknowledgement is overdue.
func (s *Sender) sendBacklog(to *link.Link, o *Owner, upTo int64) {
	b, saved := &s.backlog, o.saved()
	if upTo <= saved.Acknowledged || b.wait > 0 || o.serverIdling {
		return
	}
	moves := o.unacknowledged()
	overdue := s.overdue(to, moves)
	if overdue < ackSlack || overdue > pace.LongestStall(pace.MaxPatience) || moves[0].Number != saved.Acknowledged+1 {
		return
	}

	count := 0
	for moves = moves[:upTo-saved.Acknowledged]; len(moves) > 0; count++ {
		if count == len(b.parts) {
			b.parts = append(b.parts, backlogPart{})
		}
		moves = o.writePart(&b.parts[count], moves)
	}
	// The oldest goes first, since the server takes no moves that leave a gap.
	before := s.allowance
	for i := count - 1; i >= 0; i-- {
		s.send(to, &b.parts[i].report, &b.parts[i].moves)
	}
	// The backlog takes at most a quarter of the server's packet rate, and leaves ordinary reports theirs.
	b.wait = max(backlogEvery, time.Duration(before-s.allowance)*4*time.Second/time.Duration(max(s.PacketRate, 1)))
	s.allowance = before
}

// writePart fills one report with the newest of some moves, and returns the moves that did not fit.
func (o *Owner) writePart(part *backlogPart, moves []components.SavedMove) []components.SavedMove {
	last := &moves[len(moves)-1]
	part.report = wire.Report{Epoch: o.epoch, Newest: last.Number, Check: o.checkOf(last)}
	part.moves.Reset()
	coder := o.Kind.Moves.Coder()
	for _, move := range slices.Backward(moves) {
		start := part.moves.Len()
		coder.Write(&part.moves, move.Input)
		if part.report.Moves == wire.MaxMovesPerReport || part.report.Moves > 0 && part.moves.Len() > newBits {
			part.moves.Truncate(start)
			break
		}
		part.report.Moves++
	}
	return moves[:len(moves)-part.report.Moves]
}

func duration(moves []components.SavedMove) (total time.Duration) {
	for i := range moves {
		total += wire.Duration(moves[i].Input)
	}
	return total
}
