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

// pilot is the server's side of one client controlling one character.
type pilot struct {
	peer *peer
	// A character stands still from the moment it is handed over until its first
	// move arrives, so that the owner starts with no correction. held is that wait.
	held    time.Duration
	started bool
	balance pace.Balance

	queue moveQueue
	// received is the newest move to arrive, and done the newest run or skipped.
	received, done int64
	// last is the last move that ran, whose held input idle moves keep.
	last []uint32
	// lead is how far the character's world time was ahead after it.
	lead time.Duration

	// correction numbers the newest, which is pending until the owner echoes it.
	correction, echoed uint16
	// disturbed asks for a new correction at the end of the tick.
	disturbed bool
	// cause and events are all that has happened since the two last agreed.
	cause  Cause
	events []wire.Payload
	// hash is that of the state as the framework last left it.
	hash      uint32
	hashKnown bool
	// check is one that awaits the hooks.
	check wire.Check
	// nextLarge is when a correction too large for a datagram may be sent again.
	nextLarge time.Duration

	effects   effectLog
	deadlines []time.Duration
}

// maxHold is how long, on top of the round trip, a character waits for its first move.
const maxHold = 750 * time.Millisecond

// Character returns the character that a client controls.
func (s *Server) Character(client components.ClientID) (ecs.Entity, bool) {
	if p := s.byClient[client]; p != nil && p.character != nil && s.alive(p.character) {
		return p.entity(), true
	}
	return ecs.Entity{}, false
}

// Possess gives a character to a client, taking it from any other. The one that
// the client had before is released.
func (s *Server) Possess(client components.ClientID, e ecs.Entity) error {
	p, noPeer := s.peer(client)
	n, noCharacter := s.character(e)
	if err := errors.Join(noPeer, noCharacter); err != nil {
		return fmt.Errorf("possessing: %w", err)
	}
	if p.character != n {
		s.possess(p, n)
	}
	return nil
}

// Release puts a character under the server's control, with its input cleared.
// Its client becomes a spectator.
func (s *Server) Release(e ecs.Entity) error {
	n, err := s.character(e)
	if err != nil {
		return fmt.Errorf("releasing: %w", err)
	}
	s.release(n)
	return nil
}

func (s *Server) possess(p *peer, n *netEntity) {
	s.release(n)
	if p.character != nil {
		s.release(p.character)
	}
	p.character, n.pilot = n, &pilot{peer: p}
	n.pilot.effects.newest = s.core.clockOf(n.entity).Effects
	s.restart(n.pilot)
	s.setOwner(n, p.stats.Client)
}

func (s *Server) release(n *netEntity) {
	n.abandoned = false
	p := n.pilot
	if p == nil {
		return
	}
	if s.alive(n) {
		s.forceEffects(n, p.effects.newest)
		state := s.core.movementOf(n.entity)
		s.core.resetInput(n.entity, state.ViewYaw, state.ViewPitch)
		s.setOwner(n, 0)
		if p.peer.told == n {
			counts := ecs.Get[components.EventCounts](s.core.app, n.entity).OfType[:len(s.core.events)]
			p.peer.told, p.peer.parting = nil, wire.Parting{Counts: slices.Clone(counts), Events: p.events}
			p.peer.released, p.peer.releasedEvents = n, n.source.EventCount()
		}
	}
	n.pilot, p.peer.character = nil, nil
	p.peer.nextEpoch()
}

func (s *Server) setOwner(n *netEntity, client components.ClientID) {
	if owner := ecs.Get[components.Owner](s.core.app, n.entity); owner != nil {
		owner.Client = client
	}
}

// restart makes the owner begin again from the server's state.
func (s *Server) restart(p *pilot) {
	s.forceEffects(p.peer.character, p.effects.newest)
	*p = pilot{peer: p.peer, events: p.events, effects: p.effects}
	p.peer.nextEpoch()
}

func (p *peer) nextEpoch() {
	if !p.controlDue {
		p.epoch++
	}
	p.controlDue, p.stale = true, true
}

func (s *Server) sendControl(p *peer) {
	control := wire.Control{Epoch: p.epoch, Parting: p.parting}
	p.told, p.parting = p.character, wire.Parting{}
	if n := p.character; n != nil {
		m := s.core.move
		m.bind(n.entity, n.id, n.cache)
		// Its first move will arrive a round trip from now.
		m.skipWorldTo(s.Time() + min(p.stats.RTT, maxHold).Truncate(wire.Unit))
		m.save(s.packed)
		control.Entity, control.State, control.Events = uint32(n.id), s.packed, n.pilot.events

		p.controlled = append(p.controlled, n)
		pilot := n.pilot
		pilot.last = append(pilot.last[:0], s.core.moves.zero...)
		*m.Input = components.Input{Yaw: m.State.ViewYaw, Pitch: m.State.ViewPitch}
		m.encodeInput(pilot.last, s.core.input.input)
		pilot.events, pilot.cause, pilot.disturbed, pilot.hashKnown = pilot.events[:0], 0, false, false
	}
	control.Write(&s.writer, &s.core.types)
	p.send(&s.writer, Reliable)
	p.controlDue = false
}
