package systems

import (
	"errors"
	"slices"

	"github.com/surefoot-go/surefoot/internal/wire"
)

var errMoveNumber = errors.New("a report holds moves from before the first")

// readReport queues a client's new moves. Nothing is kept unless all of it is sound.
func (s *Server) readReport(w *worker, p *peer, length int) error {
	var report wire.Report
	report.Read(&w.reader, length)
	var newest int64
	fresh := 0
	if p.character != nil && report.Moves > 0 && report.Epoch == p.epoch && !p.controlDue {
		received := p.character.pilot.received
		newest = wire.Unwrap(report.Newest, wire.MoveBits, received)
		fresh = int(min(max(newest-received, 0), int64(report.Moves)))
		if newest < int64(report.Moves) {
			w.reader.Fail(errMoveNumber)
		}
	}
	width := len(s.core.moves.zero)
	w.lanes = slices.Grow(w.lanes[:0], (fresh+1)*width)[:(fresh+1)*width]
	w.coder.Restart()
	for i := 0; i < fresh && w.reader.Err() == nil; i++ {
		move := w.lanes[i*width:][:width]
		w.coder.Read(&w.reader, move)
		w.reader.Fail(w.move.checkCodecs(move))
	}
	if fresh == report.Moves {
		_ = w.reader.End()
	}
	if err := w.reader.Err(); err != nil {
		return err
	}

	for i := fresh - 1; i >= 0; i-- {
		p.character.pilot.enqueue(queuedMove{newest - int64(i), i == 0, report.Check}, w.lanes[i*width:][:width])
	}
	if report.HasAck {
		s.acknowledge(p, wire.Unwrap(report.Ack, wire.SnapshotBits, s.snapshot))
	}
	return nil
}

func (p *pilot) enqueue(move queuedMove, lanes []uint32) {
	if len(p.queue.moves) == maxQueuedMoves {
		p.queue.drop(maxQueuedMoves / 2)
	}
	p.queue.push(move, lanes)
	p.received = move.number
	p.peer.clock.Moved(wire.Duration(lanes))
}
