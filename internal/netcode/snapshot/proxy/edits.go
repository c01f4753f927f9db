package proxy

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/pieces"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// This file shows the client's own edits to the world before the server has judged them.

// ownEdits returns nil unless the client has a character that can make edits.
func (s *Set) ownEdits() *world.Edits {
	if s.own == nil || !s.world.Scenery.AllowsEdits() {
		return nil
	}
	return ecs.Get[world.Edits](s.app, s.own.entity)
}

// showEdits shows again each piece whose edits differ from the last frame's.
func (s *Set) showEdits(edits *world.Edits) {
	s.world.ShowSwitches(edits)
	if edits.IsEmpty() && s.shownEdits.IsEmpty() {
		return
	}
	if s.shownEdits == nil {
		s.shownEdits = new(world.Edits)
	}
	// Showing a piece can move the character's components, so it goes by a copy.
	before, now := *s.shownEdits, s.shownEdits
	if *now = (world.Edits{}); edits != nil {
		*now = *edits
	}
	for _, list := range [...]*world.Edits{&before, now} {
		for place, e := range list.All {
			if e.ID() != 0 && before.List[place] != now.List[place] {
				s.showAgain(e.ID(), now)
			}
		}
	}
}

// showAgain shows a piece by the server's newest record, or else by the edit that builds it, or not at all.
func (s *Set) showAgain(id components.NetID, edits *world.Edits) {
	r := pieces.Record{ID: id}
	track := s.world.Scenery.TrackOf(id)
	place, build := edits.Find(world.Build, uint32(id))
	switch piece := track.Newest(); {
	case piece != nil && piece.ID == id:
		r.Slot, r.Extras = track.Slot, s.pieces[track.Slot].extras
		r.Form, r.Motion, r.Places = *piece.Form(), components.Motion(piece.Motion), piece.Places
	case build != nil:
		r.Slot, r.Form, r.Motion = place, build.Form(), components.Motion(build.Motion())
	default:
		if slot, shown := s.provisionalSlot(id); shown {
			s.removePiece(slot)
		}
		return
	}
	r.Number = world.NumberOf(r.Slot)
	// An edit can come in a correction, which nothing else has validated.
	if s.world.Scenery.Check(&r.Scenery) == nil {
		s.showEdited(&r, edits)
	}
}

// takeOver gives a record the entity that the client has made for the same piece, if it has made one.
func (s *Set) takeOver(r *pieces.Record) {
	if slot, shown := s.provisionalSlot(r.ID); shown {
		s.pieces[r.Slot], s.pieces[slot] = s.pieces[slot], shownPiece{}
		s.world.Scenery.Erase(world.NumberOf(slot))
	}
}

func (s *Set) provisionalSlot(id components.NetID) (slot int, shown bool) {
	for slot = 0; id != 0 && slot < len(s.pieces) && s.world.Scenery.IsProvisional(world.NumberOf(slot)); slot++ {
		if s.pieces[slot].id == id {
			return slot, true
		}
	}
	return 0, false
}
