package systems

import (
	"fmt"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
)

// Pieces of scenery have network ids, but snapshots do not carry them. A piece costs a tick nothing until it changes.

func (s *Server) registerPiece(e ecs.Entity, piece components.Scenery) (components.NetID, error) {
	scenery := s.core.world.Scenery
	if err := scenery.Check(&piece); err != nil {
		return 0, fmt.Errorf("replicating scenery: %w", err)
	}
	if scenery.Track(piece.Number).IsLive() {
		return 0, fmt.Errorf("replicating scenery: number %d is taken: make pieces with package scenery", piece.Number)
	}
	// A piece that a step has built comes with the id that its builder gave it.
	id := IDOf(s.core.app, e)
	if id == 0 || s.byID[id] != nil {
		id = nextID(&s.lastID, s.byID)
	}
	n := s.name(e, s.core.catalog, id)
	n.piece = piece.Number
	s.roster.Pieces.Add(e, piece.Number)
	scenery.Note(n.ID, &piece, false)
	return n.ID, nil
}

// eachPiece visits those that are in play.
func (s *Server) eachPiece(visit func(n *netEntity)) {
	for slot, e := range s.roster.Pieces.Entities() {
		if s.core.world.Scenery.InSlot(slot).IsLive() {
			visit(s.byEntity[e])
		}
	}
}

// despawnAllPieces takes them out of the level at once, and despawns their entities.
func (s *Server) despawnAllPieces() {
	if s.roster.Pieces != nil {
		s.roster.Pieces.NoteCleared()
		s.eachPiece(func(n *netEntity) {
			s.core.world.Scenery.Erase(n.piece)
			s.despawn(n)
		})
	}
}

func (s *Server) removeDespawnedPieces() {
	for _, n := range s.despawnedPieces {
		s.removePiece(n)
		s.unname(n)
	}
	s.despawnedPieces = nil
	s.noticeRemovedPieces()
}

func (s *Server) removePiece(n *netEntity) {
	// After a change of level, a new piece may have its number already.
	if k := s.core.world.Scenery.Track(n.piece); k != nil && k.ID == n.ID {
		s.core.world.Scenery.SetTime(s.Time())
		s.core.world.Scenery.Remove(n.piece)
	}
}

// noticeRemovedPieces allows for a game that removes a piece's entity, or its components.Scenery, by itself.
func (s *Server) noticeRemovedPieces() {
	if s.roster.Pieces == nil || s.roster.Pieces.Count() == s.core.world.Scenery.Len() {
		return
	}
	s.eachPiece(func(n *netEntity) {
		if ecs.Get[components.Scenery](s.core.app, n.Entity) == nil {
			s.removePiece(n)
			delete(s.byID, n.ID)
			delete(s.byEntity, n.Entity)
			ecs.Remove[components.NetID](s.core.app, n.Entity)
		}
	})
}
