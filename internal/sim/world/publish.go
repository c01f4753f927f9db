package world

import (
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// publishing is the part of a Scenery that only the server uses.
type publishing struct {
	publishes bool
	// unpublished have changed since the last snapshot, and moved have gone on to new ground.
	unpublished, moved []*Track
	// published is the last snapshot, and lastChange the last that had any change.
	published, lastChange int64
	// vacant are free slots, oldest first, and searched is where the last search for another ended.
	vacant   []int
	searched int
}

// Change is an update of a slot. Before and After are the same piece if it has only gone on along its path.
type Change struct {
	Slot          int
	Before, After *Piece
	// Around is that of After, and Touched holds both.
	Around, Touched geom.Box
}

// Serve makes this the server's scenery, whose changes wait for Publish.
func (s *Scenery) Serve() { s.publishes = true }

func (s *Scenery) touch(k *Track) {
	if s.publishes && !k.unpublished {
		k.unpublished = true
		s.unpublished = append(s.unpublished, k)
	}
}

// Publish gives each piece that has changed a version for a snapshot, and appends the changes.
func (s *Scenery) Publish(snapshot int64, news []Change) []Change {
	for _, k := range s.moved {
		if !k.unpublished {
			news = append(news, s.ChangeOf(k.Slot, k.Newest(), k.Newest()))
		}
	}
	for _, k := range s.unpublished {
		var after *Piece
		if k.IsLive() {
			after = newPiece(k.Shape, k.ID, k.motions[len(k.motions)-1].rounded(), k.places)
		}
		news = append(news, s.ChangeOf(k.Slot, k.Newest(), after))
		k.unpublished = false
		s.addVersion(k, after, snapshot)
		s.lastChange = snapshot
	}
	s.published = snapshot
	s.moved = s.moved[:0]
	s.unpublished = s.unpublished[:0]
	return news
}

// ChangeOf describes the change of a slot from one piece to another. Either may be nil.
func (s *Scenery) ChangeOf(slot int, before, after *Piece) Change {
	from, to := before.Around(s.now), after.Around(s.now)
	return Change{slot, before, after, to, from.Union(&to)}
}

// Awaited returns the snapshot that a character must wait for, who has been put in a box by a
// server whose client has a view. It is zero unless a piece there has been made, placed or removed since.
func (s *Scenery) Awaited(b *geom.Box, view *View) int64 {
	differs := func(slot int) bool {
		k := s.tracks[slot]
		known := k.AsOf(view.Snapshot)
		if k.loose != nil {
			return false
		}
		return k.IsLive() != (known != nil) || known != nil && (known.ID != k.ID || known.Places != k.places)
	}
	if !slices.ContainsFunc(s.Within(nil, b), differs) {
		return 0
	}
	if len(s.unpublished) > 0 {
		return s.published + 1
	}
	return s.lastChange
}

// Receive is Publish for a client, one piece at a time. Check has passed the piece. An id of zero empties its number.
func (s *Scenery) Receive(snapshot int64, id components.NetID, c *components.Scenery) {
	slot := SlotOf(c.Number)
	switch old := s.InSlot(slot).Newest(); {
	case id == 0 && old != nil:
		s.addVersion(s.tracks[slot], nil, snapshot)
	case id != 0 && (old == nil || old.ID != id || old.form != c.Form || old.Motion != Motion(c.Motion) || old.Places != c.Places):
		s.addVersion(s.trackFor(slot), newPiece(s.shapes.of(s, &c.Form), id, Motion(c.Motion), c.Places), snapshot)
		s.noteSlot(id, slot)
		s.hasWater = s.hasWater || c.Form.Water
	}
}

func (s *Scenery) addVersion(k *Track, piece *Piece, snapshot int64) {
	k.versions = append(k.versions, version{piece, snapshot, s.now})
	s.noteLatest(k.Slot, piece, snapshot)
	bounds := k.filed
	if from, to := s.window(k); piece != nil {
		bounds = piece.Bounds(from, to)
	}
	s.widen(k, bounds)
}
