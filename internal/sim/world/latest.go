package world

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// latest is a slot's newest version. Most pieces seldom change, so moves and senders can read
// one entry of a dense table, and need not follow the pointers from a track to its piece.
type latest struct {
	piece *Piece
	// box is the piece's own, if still.
	box geom.Box
	// snapshot has the low bits of the snapshot that made the version.
	snapshot   uint32
	still, off bool
}

func (s *Scenery) noteLatest(slot int, piece *Piece, snapshot int64) {
	s.latest = append(s.latest, make([]latest, max(0, slot+1-len(s.latest)))...)
	s.latest[slot] = latest{piece: piece, snapshot: uint32(snapshot)}
	if l := &s.latest[slot]; piece != nil {
		l.box, l.still, l.off = piece.box, !piece.moves, piece.off
	}
}

// latestBy returns a slot's newest version, or nil if it has none that is as old as a snapshot.
func (s *Scenery) latestBy(slot int, snapshot int64) *latest {
	if uint(slot) < uint(len(s.latest)) && int32(uint32(snapshot)-s.latest[slot].snapshot) >= 0 {
		return &s.latest[slot]
	}
	return nil
}

// PieceAsOf returns what a slot held in a snapshot, or nil.
func (s *Scenery) PieceAsOf(slot int, snapshot int64) *Piece {
	if l := s.latestBy(slot, snapshot); l != nil {
		return l.piece
	}
	return s.InSlot(slot).AsOf(snapshot)
}

// AroundAsOf is Around for the piece that PieceAsOf returns. It reports false if there is none.
func (s *Scenery) AroundAsOf(slot int, snapshot int64, now time.Duration, around *geom.Box) bool {
	if l := s.latestBy(slot, snapshot); l != nil && l.still {
		*around = l.box
		return true
	}
	piece := s.PieceAsOf(slot, snapshot)
	*around = piece.Around(now)
	return piece != nil
}

// EachSince visits every piece that a slot has held from a snapshot on. It reports false if some may have been forgotten.
func (s *Scenery) EachSince(slot int, snapshot int64, visit func(*Piece)) bool {
	if l := s.latestBy(slot, snapshot); l != nil {
		visit(l.piece)
		return true
	}
	k := s.InSlot(slot)
	if k == nil || snapshot < s.keptFrom {
		return false
	}
	for i := len(k.versions) - 1; i >= 0; i-- {
		if visit(k.versions[i].piece); k.versions[i].snapshot <= snapshot {
			break
		}
	}
	return true
}

// Prefetch loads the tables that so many moves are about to read into the CPU cache. Loading a
// whole table in order is cheaper than loading a tenth of it an entry at a time.
func (w *World) Prefetch(moves int) {
	const entriesEach, usualSets = 32, 5
	if w.Scenery != nil && len(w.Scenery.latest) < entriesEach*moves {
		prefetch.Table(w.Scenery.latest)
	}
	for age := range int64(usualSets) {
		prefetch.Table(w.Everyone.numbered(w.Everyone.newest - age).made)
	}
}
