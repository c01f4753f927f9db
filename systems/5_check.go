package systems

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/authority"
	"github.com/surefoot-go/surefoot/internal/netcode/spans"
)

// check settles each character that has moved, and gives the game its events.
// It goes in order on one goroutine, since it runs the game's hooks.
func (s *Server) check(time.Duration) error {
	s.core.store.Lock()
	defer s.core.store.Unlock()
	for _, b := range s.unchecked {
		start := 0
		for _, m := range b.moved {
			s.deliver(b.outbox.Events[start:m.eventsEnd])
			start = m.eventsEnd
			if m.unsettled && m.character.Owner != nil && s.alive(m.character.Entity) {
				m.character.Settle(&s.authority)
				s.emptyOutbox()
			}
		}
		s.faults = errors.Join(s.faults, b.outbox.Faults)
	}
	s.unchecked = nil
	return nil
}

// deliverUnchecked gives the game the tick's events early, for a system that changes a character
// between ServerMove and ServerCheck.
func (s *Server) deliverUnchecked() {
	for _, b := range s.unchecked {
		s.deliver(b.outbox.Events)
		b.outbox.Events = b.outbox.Events[:0]
		for i := range b.moved {
			b.moved[i].eventsEnd = 0
		}
	}
}

// correct tells each owner what it lacks: its character, the true state, effects.
func (s *Server) correct(time.Duration) error {
	s.removeDespawned()
	s.core.store.Lock()
	defer s.core.store.Unlock()
	for _, c := range s.connections {
		if given := c.seat.SendUpdates(&s.authority); given {
			c.viewer.NoteGiven(c.seat.Character.Source())
		}
	}
	s.emptyOutbox()
	return nil
}

// emptyOutbox passes on what the last call into package authority has left.
func (s *Server) emptyOutbox() {
	out := &s.outbox
	if len(out.Events) > 0 || out.Faults != nil {
		s.deliver(out.Events)
		s.faults = errors.Join(s.faults, out.Faults)
		*out = authority.Outbox{Events: out.Events[:0]}
	}
}

func (s *Server) deliver(events []authority.Event) {
	for i := range events {
		s.core.deliver(events[i].Entity, &events[i].Payload, spans.Server)
	}
}
