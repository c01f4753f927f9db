package systems

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// largeEvery spaces out the copies of a correction that needs the reliable channel.
	largeEvery = time.Second
	// repeatWhileHeard keeps copies of a correction from burying a client that has stopped.
	repeatWhileHeard = 60 * time.Millisecond
	// switchShadow is how long after a door's switch a mismatch is put down to it.
	switchShadow = time.Second
)

// hash digests the state of the character that the worker's move is bound to.
func (w *worker) hash() uint32 {
	var h schema.Hash
	for i, state := range w.move.core.states {
		if p := w.move.states[i]; !h.AddIfUsual(&state.usual, p) {
			h.AddValue(state.layout, p, w.packed)
		}
	}
	return h.Sum()
}

// noticeWrites finds out whether the game has written to the character since
// its last move. That is allowed, and should not pass for a desync.
func (w *worker) noticeWrites(p *pilot) {
	if p.hashKnown && w.hash() != p.hash {
		p.cause, p.disturbed = p.cause|CauseServerWrite, true
	}
}

// check compares the move that has just run with the owner's result. It returns
// true, with nothing decided, where the game's hooks must run first.
func (s *Server) check(w *worker, p *pilot, check *wire.Check) (hooks bool) {
	p.hash, p.hashKnown, p.echoed = w.hash(), true, check.Echo
	if len(s.core.hooks.check.Ordered()) > 0 || p.hash != check.Hash && len(s.core.hooks.claim.Ordered()) > 0 {
		p.check = *check
		return true
	}
	s.judge(p, check.Hash, false)
	return false
}

func (s *Server) checkWithHooks(n *netEntity, m *Move) {
	p, claim := n.pilot, Claim{Now: s.now}
	for axis, v := range p.check.Claim {
		claim.Position[axis] = float64(v) / wire.ClaimsPerMetre
	}
	if p.hash != p.check.Hash && p.check.Teleports == m.State.Teleports {
		for _, hook := range s.core.hooks.claim.Ordered() {
			m.between(func(m *Move) { hook(m, claim) })
		}
		if hash := s.crew[0].hash(); hash != p.hash {
			p.hash, p.cause = hash, p.cause|CauseClaim
		}
	}
	forced := false
	for _, wrong := range s.core.hooks.check.Ordered() {
		if p.echoed == p.correction {
			m.between(func(m *Move) { forced = wrong(m, claim) || forced })
		}
	}
	s.publish(n, m)
	s.judge(p, p.check.Hash, forced)
}

func (s *Server) judge(p *pilot, ownerHash uint32, forced bool) {
	switch {
	case p.echoed != p.correction:
		// Moves that left before the owner had the last correction raise no other.
	case forced:
		p.cause, p.disturbed = p.cause|CauseCheck, true
	case p.hash == ownerHash:
		p.cause, p.disturbed, p.events = 0, false, p.events[:0]
	default:
		if p.disturbed = true; s.switchedAt > 0 && s.now-s.switchedAt < switchShadow {
			p.cause |= CauseWorld
		}
	}
}

// correct tells each owner what it lacks: its character, effects, the true state.
func (s *Server) correct(time.Duration) error {
	s.removeDead()
	s.core.lockWorld()
	defer s.core.unlockWorld()
	for _, peer := range s.peers {
		if n := peer.character; n != nil && (peer.controlDue || n.pilot.owesCorrection()) {
			s.mendState(n)
		}
		if peer.controlDue {
			s.sendControl(peer)
		}
		if peer.character == nil {
			continue
		}
		p := peer.character.pilot
		if p.owesCorrection() {
			s.sendCorrection(peer.character)
		}
		s.sendAnnouncement(p)
	}
	return nil
}

// owesCorrection is false while the owner is silent. The idle moves cover time
// that its unsent moves cover too, and it would replay those on top of them.
func (p *pilot) owesCorrection() bool {
	return p.done > 0 && !p.balance.Idling() && (p.disturbed || p.echoed != p.correction && p.peer.silence < repeatWhileHeard)
}

// mendState resets floats that the game has made NaN or infinite since the last
// move, which a client would refuse for ever.
func (s *Server) mendState(n *netEntity) {
	m := s.core.move
	m.bind(n.entity, n.id, n.cache)
	m.mend(n.lastPlace)
	if m.fault != nil {
		n.pilot.hashKnown = false
		s.faults = errors.Join(s.faults, m.takeFault())
	}
}

// sendCorrection sends the newest state, every tick until the owner echoes its number.
func (s *Server) sendCorrection(n *netEntity) {
	p, c, m := n.pilot, s.core, s.core.move
	if p.disturbed {
		p.correction++
		p.peer.stats.Corrections++
		p.disturbed = false
	}
	m.bind(n.entity, n.id, n.cache)
	responses := s.correction.Responses[:0]
	for _, response := range c.responses {
		responses = append(responses, wire.Payload{})
		m.between(func(m *Move) { response.fill(m, &responses[len(responses)-1]) })
	}
	m.save(s.packed)
	s.correction = wire.Correction{
		Epoch: p.peer.epoch, Number: p.correction, Move: p.done, Cause: uint8(p.cause),
		State: s.packed, Events: p.events, Responses: responses,
	}
	s.correction.Write(&s.writer, &c.types)
	if len(s.writer.Data()) <= net.MaxDatagram {
		p.peer.send(&s.writer, Unreliable)
	} else if s.now >= p.nextLarge {
		p.peer.send(&s.writer, Reliable)
		p.nextLarge = s.now + min(2*p.peer.stats.RTT+s.interval, largeEvery)
	}
}
