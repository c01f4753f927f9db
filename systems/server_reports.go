package systems

import (
	"errors"
	"slices"

	"github.com/surefoot-go/surefoot/internal/wire"
)

var errMoveNumber = errors.New("a report holds moves from before the first")

// readReport queues a client's new moves. Nothing is kept unless all of it is sound.
func (s *Server) readReport(p *peer, length int) error {
	var report wire.Report
	report.Read(&s.reader, length)
	var newest int64
	fresh := 0
	if p.character != nil && report.Moves > 0 && report.Epoch == p.epoch && !p.controlDue {
		received := p.character.pilot.received
		newest = wire.Unwrap(report.Newest, wire.MoveBits, received)
		fresh = int(min(max(newest-received, 0), int64(report.Moves)))
		if newest < int64(report.Moves) {
			s.reader.Fail(errMoveNumber)
		}
	}
	width := len(s.core.moves.zero)
	s.lanes = slices.Grow(s.lanes[:0], (fresh+1)*width)[:(fresh+1)*width]
	s.coder.Restart()
	for i := 0; i < fresh && s.reader.Err() == nil; i++ {
		move := s.lanes[i*width:][:width]
		s.coder.Read(&s.reader, move)
		s.reader.Fail(s.core.move.checkCodecs(move))
	}
	if fresh == report.Moves {
		_ = s.reader.End()
	}
	if err := s.reader.Err(); err != nil {
		return err
	}

	for i := fresh - 1; i >= 0; i-- {
		p.character.pilot.enqueue(queuedMove{newest - int64(i), i == 0, report.Check}, s.lanes[i*width:][:width])
	}
	if report.HasAck {
		s.acknowledge(p, wire.Unwrap(report.Ack, wire.SnapshotBits, s.snapshot))
	}
	return nil
}

func (p *pilot) enqueue(move queuedMove, lanes []uint32) {
	if len(p.queue.moves) == maxQueuedMoves {
		p.balance.Skip(p.queue.duration(maxQueuedMoves / 2))
		p.queue.drop(maxQueuedMoves / 2)
	}
	p.queue.push(move, lanes)
	p.received = move.number
}
