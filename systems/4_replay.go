package systems

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/pace"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// A character's world time may be this far from the server's before the server
// steers it, whatever its owner asks.
const maxWorldLead = 500 * time.Millisecond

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

// move is the server's tick: every character runs its moves.
func (s *Server) move(time.Duration) error {
	s.core.lockWorld()
	defer s.core.unlockWorld()
	var failures error
	m := s.core.move
	for _, n := range s.entities {
		if !n.isCharacter || !s.alive(n) {
			continue
		}
		m.bind(n.entity, n.id)
		if *m.Settings != n.settings {
			failures = errors.Join(failures, n.adoptSettings(m.Settings))
		}
		if n.pilot == nil {
			s.drive(n, m)
		} else {
			s.replay(n, m)
		}
	}
	return failures
}

func (n *netEntity) adoptSettings(settings *components.Settings) error {
	if err := settings.Validate(); err != nil {
		*settings = n.settings
		return fmt.Errorf("character %d keeps its last settings: %w", n.id, err)
	}
	n.settings = *settings
	return nil
}

// drive moves a character that the server controls, by the length of the tick.
func (s *Server) drive(n *netEntity, m *Move) {
	move := s.lanes[:len(s.core.moves.zero)]
	copy(move, s.core.moves.zero)
	for left := s.Time() - (s.now - s.tick).Truncate(wire.Unit); left > 0; left -= wire.MaxMove {
		m.takeInput(move)
		s.runOwnMove(n, m, move, left)
	}
}

// runOwnMove runs the first move of those that the server makes to fill the time left.
func (s *Server) runOwnMove(n *netEntity, m *Move, move []uint32, left time.Duration) {
	wire.SetDuration(move, min(left, wire.MaxMove))
	m.skipWorldTo(s.Time() - left - 2*maxWorldLead)
	move[wire.LaneSkew] = skewFor(m.clock.World + left - s.Time())
	m.run(move, nil)
	s.publish(n, m)
}

// replay runs what a client has sent, as far as the time balance lets it.
func (s *Server) replay(n *netEntity, m *Move) {
	p := n.pilot
	if !p.started && !s.await(p) {
		s.enforceDeadlines(n)
		return
	}
	p.balance.Elapse(s.tick)
	if len(p.queue.moves) > 0 {
		s.noticeWrites(p, m)
		s.runQueue(n, m, s.skipExcess(n))
	}
	if len(p.effects.list) > 0 {
		s.enforceDeadlines(n)
	}
	if len(p.queue.moves) == 0 {
		s.idle(n, m)
	}
}

// await reports whether a character that was just handed over can start.
func (s *Server) await(p *pilot) bool {
	if p.peer.controlDue {
		return false
	}
	if p.held += s.tick; len(p.queue.moves) > 0 {
		p.started, p.balance = true, pace.Start(min(p.queue.duration(len(p.queue.moves)), p.held+maxFrame)-s.tick)
	} else if p.held > min(p.peer.stats.RTT, maxHold)+maxHold {
		p.started = true
		p.balance.Silence()
		p.balance.Excuse(p.held)
	}
	return p.started
}

// skipExcess returns how many of the oldest queued moves there is no time for.
func (s *Server) skipExcess(n *netEntity) (skip int) {
	p := n.pilot
	wanted := p.queue.duration(len(p.queue.moves))
	for allowed := p.balance.Allow(wanted); wanted > allowed; skip++ {
		wanted -= wire.Duration(p.queue.input(skip))
	}
	if skip > 0 && p.balance.Skip(p.queue.duration(skip)) {
		ecs.Emit(s.core.app, n.entity, ClockAbuse{p.peer.stats.Client})
	}
	return skip
}

func (s *Server) runQueue(n *netEntity, m *Move, skip int) {
	p := n.pilot
	end := min(len(p.queue.moves), skip+s.limits.MovesPerTick)
	for i := skip; i < end; i++ {
		queued, move := &p.queue.moves[i], p.queue.input(i)
		p.passOver(queued.number - 1)
		s.boundWorldTime(p, m, move)
		m.run(move, &p.effects)
		s.publish(n, m)
		p.balance.Spend(m.Delta)
		n.stamper.Ran(m.Delta)
		p.done, p.hashKnown = queued.number, false
		p.peer.stats.Moves++
		if len(m.motor.Others) > 0 {
			p.cause |= CauseWorld
		}
		if queued.checked {
			s.check(n, m, &queued.check)
		}
	}
	if last := &p.queue.moves[end-1]; skip == end {
		p.passOver(last.number)
		s.check(n, m, &last.check)
	}
	copy(p.last, p.queue.input(end-1))
	p.queue.drop(end)
	p.lead = m.clock.World - s.now
	m.showInput(p.last)
}

// passOver gives up on the moves up to this one that have not run. A gap is
// never waited for.
func (p *pilot) passOver(number int64) {
	if number > p.done {
		p.peer.stats.SkippedMoves += uint64(number - p.done)
		p.done, p.cause = number, p.cause|CauseTiming
	}
}

// boundWorldTime keeps a client from meeting the level at a time of its choosing.
func (s *Server) boundWorldTime(p *pilot, m *Move, move []uint32) {
	if lead := m.clock.World - s.now; lead.Abs() > maxWorldLead {
		move[wire.LaneSkew], p.cause = skewFor(lead), p.cause|CauseTiming
		if lead < -2*maxWorldLead {
			m.skipWorldTo(s.Time() - wire.Duration(move))
		}
	}
}

// idle moves a character whose owner has fallen silent, so that nobody hangs in
// the air. It lets go of the stick, and keeps other held input, such as a stance.
func (s *Server) idle(n *netEntity, m *Move) {
	p := n.pilot
	left := p.balance.Idle(wire.Unit)
	if left == 0 {
		return
	}
	m.loadInput(p.last)
	m.Input.Stick, m.Input.Rise = [2]float64{}, 0
	for _, input := range s.core.inputs {
		input.release(m.inputs[input.index])
		m.encodeInput(p.last, input)
	}
	n.stamper.Ran(left)
	for ; left > 0; left -= wire.MaxMove {
		s.runOwnMove(n, m, p.last, left)
		p.peer.stats.IdleMoves++
	}
	p.cause, p.hashKnown, p.lead = p.cause|CauseTiming, false, m.clock.World-s.now
	m.showInput(p.last)
}

// publish hands the events of what has just run to the game, the owner and proxies.
func (s *Server) publish(n *netEntity, m *Move) {
	for i := range m.emitted {
		event := &m.emitted[i]
		s.core.deliver(n.entity, event)
		if s.core.events[event.Type].forProxies {
			n.source.Emit(event)
		}
		if p := n.pilot; p != nil {
			if len(p.events) == wire.MaxEvents {
				p.events = slices.Delete(p.events, 0, 1)
			}
			p.events = append(p.events, *event)
		}
	}
	m.emitted = m.emitted[:0]
}
