package systems

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/internal/schema"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

const (
	// largeEvery spaces out the copies of a correction that needs the reliable channel.
	largeEvery = time.Second
	// switchShadow is how long after a door's switch a mismatch is put down to it.
	switchShadow = time.Second
)

func (s *Server) hashOf(m *Move) uint32 {
	m.save(s.packed)
	return schema.Hash(s.packed)
}

// noticeWrites finds out whether the game has written to the character since
// its last move. That is allowed, and should not pass for a desync.
func (s *Server) noticeWrites(p *pilot, m *Move) {
	if p.hashKnown && s.hashOf(m) != p.hash {
		p.cause, p.disturbed = p.cause|CauseServerWrite, true
	}
}

// check compares the move that has just run with the owner's result.
func (s *Server) check(n *netEntity, m *Move, check *wire.Check) {
	p, hooks := n.pilot, &s.core.hooks
	claim := Claim{Now: s.now}
	for axis, v := range check.Claim {
		claim.Position[axis] = float64(v) / wire.ClaimsPerMetre
	}
	p.hash, p.hashKnown = s.hashOf(m), true
	if p.hash != check.Hash && check.Teleports == m.State.Teleports && len(hooks.claim.Ordered()) > 0 {
		s.hearClaim(n, m, claim)
	}

	// Moves that left before the owner had the last correction raise no other.
	if p.echoed = check.Echo; p.echoed != p.correction {
		return
	}
	forced := false
	for _, wrong := range hooks.check.Ordered() {
		m.between(func(m *Move) { forced = wrong(m, claim) || forced })
		s.publish(n, m)
	}
	switch {
	case forced:
		p.cause, p.disturbed = p.cause|CauseCheck, true
	case p.hash == check.Hash:
		p.cause, p.disturbed, p.events = 0, false, p.events[:0]
	default:
		if p.disturbed = true; s.switchedAt > 0 && s.now-s.switchedAt < switchShadow {
			p.cause |= CauseWorld
		}
	}
}

func (s *Server) hearClaim(n *netEntity, m *Move, claim Claim) {
	p := n.pilot
	for _, hook := range s.core.hooks.claim.Ordered() {
		m.between(func(m *Move) { hook(m, claim) })
	}
	s.publish(n, m)
	if hash := s.hashOf(m); hash != p.hash {
		p.hash, p.cause = hash, p.cause|CauseClaim
	}
}

// correct tells each owner what it lacks: its character, effects, the true state.
func (s *Server) correct(time.Duration) error {
	s.removeDead()
	s.core.lockWorld()
	defer s.core.unlockWorld()
	var failures error
	for _, peer := range s.peers {
		if n := peer.character; n != nil && (peer.controlDue || n.pilot.owesCorrection()) {
			failures = errors.Join(failures, s.mendState(n))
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
	return failures
}

// owesCorrection is false while the owner is silent. The idle moves cover time
// that its unsent moves cover too, and it would replay those on top of them.
func (p *pilot) owesCorrection() bool {
	return p.done > 0 && !p.balance.Idling() && (p.disturbed || p.echoed != p.correction)
}

// mendState resets floats that a plugin has made NaN or infinite, which a client
// would refuse for ever.
func (s *Server) mendState(n *netEntity) (err error) {
	m, types := s.core.move, &s.core.types
	m.bind(n.entity, n.id)
	m.save(s.packed)
	for field := types.State.NotFinite(s.packed); field != nil; field = types.State.NotFinite(s.packed) {
		err = errors.Join(err, fmt.Errorf("character %d: %s became %s, and was reset", n.id, field.Path, field.Format(s.packed)))
		copy(field.In(s.packed), field.In(types.Spawn))
		n.pilot.hashKnown = false
	}
	m.restore(s.packed)
	return err
}

// sendCorrection sends the newest state, every tick until the owner echoes its number.
func (s *Server) sendCorrection(n *netEntity) {
	p, c, m := n.pilot, s.core, s.core.move
	if p.disturbed {
		p.correction++
		p.peer.stats.Corrections++
		p.disturbed = false
	}
	m.bind(n.entity, n.id)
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
