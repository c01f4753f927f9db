package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/authority"
)

// moved is a character that has moved in this tick, and has events or is yet to be settled.
type moved struct {
	character *authority.Character
	// eventsEnd is where its events end in its batch's outbox.
	eventsEnd int
	unsettled bool
}

// move runs every character's moves. What they leave is for check.
func (s *Server) move(time.Duration) error {
	s.noticeRemovedPieces()
	s.core.store.Lock()
	defer s.core.store.Unlock()
	s.stepping = true
	defer func() { s.stepping = false }()
	if len(s.byClient) > leastBatch {
		s.core.world.Prefetch(len(s.byClient))
	}
	s.unchecked = s.share(len(s.characters), s.moveJob)
	return nil
}

func (s *Server) moveBatch(worker, batch int) {
	b, w := s.batches[batch], &s.crew[worker].authority
	b.moved = b.moved[:0]
	b.outbox = authority.Outbox{Events: b.outbox.Events[:0]}
	w.Out = &b.outbox
	characters := itemsOf(s.characters, b)
	for i, character := range characters {
		w.Upcoming = characters[i+1:]
		if character.Despawned || !s.alive(character.Entity) {
			continue
		}
		before := len(b.outbox.Events)
		if unsettled := character.Move(w); unsettled || len(b.outbox.Events) > before {
			b.moved = append(b.moved, moved{character, len(b.outbox.Events), unsettled})
		}
	}
}
