package systems

import (
	"bytes"
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/pace"
	"github.com/surefoot-go/surefoot/internal/wire"
)

// A character's world time may be this far from the server's before the server
// steers it, whatever its owner asks.
const maxWorldLead = 500 * time.Millisecond

// followUp is what a character's moves left for the caller's goroutine.
type followUp struct {
	entity *netEntity
	// eventsEnd is where its events end in the batch's.
	eventsEnd int
	hooks     bool
	fault     error
}

// move is the server's tick: every character runs its moves.
func (s *Server) move(time.Duration) error {
	s.core.lockWorld()
	defer s.core.unlockWorld()
	s.stepping = true
	defer func() { s.stepping = false }()
	for _, b := range s.share(len(s.entities), s.moveJob) {
		events := 0
		for i := range b.followUps {
			f := &b.followUps[i]
			for ; events < f.eventsEnd; events++ {
				s.core.deliver(f.entity.entity, &b.events[events])
			}
			if s.faults = errors.Join(s.faults, f.fault); f.entity.pilot != nil {
				s.finishTick(f)
			}
		}
	}
	return nil
}

func (s *Server) moveBatch(worker, batch int) {
	w, b := s.crew[worker], s.batches[batch]
	b.followUps, b.events = b.followUps[:0], b.events[:0]
	entities := batchOf(s.entities, batch)
	for i, n := range entities {
		if n.pilot != nil { // with no packets to handle in between, NPCs tend to stay in the cache
			s.prefetch(entities[i+1:])
		}
		if !n.isCharacter || !s.alive(n) {
			continue
		}
		f, m := followUp{entity: n}, w.move
		if m.bind(n.entity, n.id, n.cache); !sameBits(m.Settings, &n.settings) {
			f.fault = n.adoptSettings(m.Settings)
		}
		if !finite(m.State.Position) {
			m.mend(n.lastPlace)
			n.noteWrite()
		}
		if n.pilot == nil {
			s.drive(w)
		} else {
			s.replay(w, &f)
		}
		n.lastPlace = m.State.Position
		if m.fault != nil {
			f.fault = errors.Join(f.fault, m.takeFault())
		}
		p := n.pilot
		if len(m.emitted) > 0 || f.fault != nil || f.hooks || p != nil && (len(p.effects.list) > 0 || p.balance.Behind()) {
			s.keepEvents(n, m)
			b.events = append(b.events, m.emitted...)
			f.eventsEnd = len(b.events)
			b.followUps = append(b.followUps, f)
		}
	}
}

// finishTick does the rare things that call the game's hooks or emit its events.
func (s *Server) finishTick(f *followUp) {
	n, m := f.entity, s.core.move
	if f.hooks {
		m.bind(n.entity, n.id, n.cache)
		s.checkWithHooks(n, m)
	}
	s.enforceDeadlines(n)
	// Even with moves waiting, or a backlog of tiny ones would save up time without end.
	m.bind(n.entity, n.id, n.cache)
	s.idle(n, m)
}

// noteWrite has the owner corrected for something that the server's game wrote.
func (n *netEntity) noteWrite() {
	if p := n.pilot; p != nil {
		p.cause, p.disturbed, p.hashKnown = p.cause|CauseServerWrite, true, false
	}
}

func sameBits[T any](a, b *T) bool {
	return bytes.Equal(unsafe.Slice((*byte)(unsafe.Pointer(a)), unsafe.Sizeof(*a)), unsafe.Slice((*byte)(unsafe.Pointer(b)), unsafe.Sizeof(*b)))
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
func (s *Server) drive(w *worker) {
	w.lanes = append(w.lanes[:0], s.core.moves.zero...)
	m, move := w.move, w.lanes
	for left := s.Time() - (s.now - s.tick).Truncate(wire.Unit); left > 0; left -= wire.MaxMove {
		m.takeInput(move)
		s.runOwnMove(m, move, left)
	}
}

// runOwnMove runs the first move of those that the server makes to fill the time left.
func (s *Server) runOwnMove(m *Move, move []uint32, left time.Duration) {
	wire.SetDuration(move, min(left, wire.MaxMove))
	m.skipWorldTo(s.Time() - left - 2*maxWorldLead)
	move[wire.LaneSkew] = skewFor(m.clock.World + left - s.Time())
	m.run(move, nil)
}

// replay runs what a client has sent, as far as the time balance lets it.
func (s *Server) replay(w *worker, f *followUp) {
	n, p := f.entity, f.entity.pilot
	if !p.started && !s.await(p) {
		return
	}
	if p.balance.Elapse(s.tick); len(p.queue.moves) == 0 {
		return
	}
	w.noticeWrites(p)
	last := s.runQueue(n, w.move, p.skipExcess())
	// Only the tick's last check matters: it covers all that went before.
	if last.checked {
		s.keepEvents(n, w.move)
		f.hooks = s.check(w, p, &last.check)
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
	}
	return p.started
}

// skipExcess returns how many of the oldest queued moves there is no time for.
func (p *pilot) skipExcess() (skip int) {
	wanted := p.queue.duration(len(p.queue.moves))
	for allowed := p.balance.Allow(wanted); wanted > allowed; skip++ {
		wanted -= wire.Duration(p.queue.input(skip))
	}
	return skip
}

// runQueue returns the last move that it has run or skipped.
func (s *Server) runQueue(n *netEntity, m *Move, skip int) queuedMove {
	p := n.pilot
	end := min(len(p.queue.moves), skip+s.limits.MovesPerTick)
	for i := skip; i < end; i++ {
		number, move := p.queue.moves[i].number, p.queue.input(i)
		p.passOver(number - 1)
		s.boundWorldTime(p, m, move)
		m.run(move, &p.effects)
		p.balance.Spend(m.Delta)
		n.stamper.Ran(m.Delta)
		p.done, p.hashKnown = number, false
		p.peer.stats.Moves++
		if len(m.motor.Others) > 0 {
			p.cause |= CauseWorld
		}
	}
	last := p.queue.moves[end-1]
	p.passOver(last.number)
	copy(p.last, p.queue.input(end-1))
	p.queue.drop(end)
	p.lead = m.clock.World - s.now
	if skip == end || m.blocked {
		m.loadInput(p.last)
	}
	m.showInput()
	return last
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
		s.runOwnMove(m, p.last, left)
		p.peer.stats.IdleMoves++
	}
	s.publish(n, m)
	p.cause, p.hashKnown, p.lead = p.cause|CauseTiming, false, m.clock.World-s.now
	m.loadInput(p.last)
	m.showInput()
}
