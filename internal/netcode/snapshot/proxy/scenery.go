package proxy

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// showScenery reports whether an entity is a body or a zone, and shows it if so. Moves
// meet it as soon as it is heard of, so it does not wait for the proxy time.
func (s *Set) showScenery(e *remote) bool {
	if s.world.Scenery == nil || e.replica == nil || e.replica.Format().Kind != replica.Thing {
		return false
	}
	if _, ok := s.store.SceneryIn(e.replica.Format(), e.replica.Newest()); !ok {
		return false
	}
	if e.next != nil {
		e.replica, e.next = e.next, nil
		e.lastSnapshot = 0
	}
	rp := e.replica
	if rp.Gone {
		s.despawn(e)
		return true
	}
	rp.At(s.Time()) // lets it drop old samples
	if c, ok := s.store.SceneryIn(rp.Format(), rp.Newest()); ok && s.world.Scenery.Check(c) == nil {
		s.world.Scenery.Note(e.id, c, !s.Smoother.Off)
	}
	s.spawn(e, nil)
	s.showReplicated(e, replica.Span{From: rp.Newest(), To: rp.Newest()})
	if !e.ownerShown {
		s.showOwner(e)
	}
	e.lastSnapshot = rp.Latest
	return true
}

// pieceOf returns an entity as its newest row has it, or nil unless it is scenery.
func (s *Set) pieceOf(rp *replica.Replica) *world.Piece {
	if s.world.Scenery == nil {
		return nil
	}
	if c, ok := s.store.SceneryIn(rp.Format(), rp.Newest()); ok {
		return s.world.Scenery.Piece(components.NetID(rp.ID), c)
	}
	return nil
}

// isSettled is a short cut for a piece that has been shown, and of which there is no news.
func (s *Set) isSettled(e *remote) bool {
	return e.isScenery && e.replica != nil && e.next == nil && !e.replica.Gone && e.ownerShown && !e.hasNewSample() && s.store.ECS.Alive(e.entity)
}

// deckShift is how far the client's own character is drawn from where it is, so as to be on its deck as drawn.
type deckShift struct {
	deck   uint16
	offset mgl64.Vec3
	yaw    float64
}

// shiftWithDeck hides the change where the character gets on or off, and returns the shift.
func (s *Set) shiftWithDeck(state *components.Movement, shown *components.Shown) deckShift {
	place := s.world.OnDeck(state, s.store.Clock(s.own.entity))
	last, shift := s.shift, deckShift{state.Deck, place.Position.Sub(state.Position), exact.Turn(state.Yaw, place.Yaw)}
	if shift.deck != last.deck {
		s.Smoother.HideJump(shown, last.offset.Sub(shift.offset), last.yaw-shift.yaw)
	}
	s.shift = shift
	return shift
}
