package world

import (
	"maps"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// editing is the part of a Scenery that only a game whose steps make edits uses. Its maps are otherwise nil.
type editing struct {
	// slots has the slot of every piece that any track still knows, and of some that are long gone.
	slots map[components.NetID]uint16
	// These are the server's. standing counts pieces by their builder, and due and scratch are spare memory.
	ledgers  map[components.NetID]*ledger
	standing map[Builder]int
	due      []Settled
	scratch  []int
}

// AllowEdits readies the scenery for edits, before it has any piece.
func (s *Scenery) AllowEdits() {
	s.editing = editing{slots: map[components.NetID]uint16{}, ledgers: map[components.NetID]*ledger{}, standing: map[Builder]int{}}
}

// AllowsEdits reports whether AllowEdits has been called. The scenery may be nil.
func (s *Scenery) AllowsEdits() bool { return s != nil && s.slots != nil }

// reservedSlots counts the slots that the server leaves empty. Until a piece that a character has
// built is in the character's view, the piece's slot is its edit's place in the list.
func (s *Scenery) reservedSlots() int {
	if s.AllowsEdits() {
		return MaxEdits
	}
	return 0
}

// IsProvisional reports whether a number means something only to the character that has it as a deck.
func (s *Scenery) IsProvisional(number uint16) bool {
	return uint(SlotOf(number)) < uint(s.reservedSlots())
}

// BuiltID returns the ID of the piece that a character's edit builds, from a hash of the two. The builder
// knows it at once, and the server gives the piece the same. It is in the upper half, far from the
// server's own IDs. If it is taken, which in a full world befalls one edit in 35,000, the edit is refused.
func BuiltID(hash uint64) components.NetID { return components.NetID(hash>>33) | 1<<31 }

// noteSlot lets a piece be found by its ID.
func (s *Scenery) noteSlot(id components.NetID, slot int) {
	if !s.AllowsEdits() || slot < MaxEdits {
		return
	}
	if len(s.slots) > 2*len(s.tracks)+MaxPieces/16 {
		maps.DeleteFunc(s.slots, func(id components.NetID, slot uint16) bool { return !s.InSlot(int(slot)).remembers(id) })
	}
	s.slots[id] = uint16(slot)
}

func (k *Track) remembers(id components.NetID) bool {
	return k != nil && (k.ID == id || slices.ContainsFunc(k.versions, func(v version) bool { return v.piece != nil && v.piece.ID == id }))
}

// TrackOf returns the track that has or lately had the server's piece with an ID, or nil.
func (s *Scenery) TrackOf(id components.NetID) *Track {
	if slot, known := s.slots[id]; known {
		return s.InSlot(int(slot))
	}
	return nil
}

// Live returns the track of the server's piece with an ID, if that piece is in play.
func (s *Scenery) Live(id components.NetID) *Track {
	if k := s.TrackOf(id); k.IsLive() && k.ID == id {
		return k
	}
	return nil
}

// SharedDeck returns a character's deck by the number that others know it by, or zero if it has none.
func (s *Scenery) SharedDeck(state *components.Movement, clock *components.Clock) uint16 {
	if !s.IsProvisional(state.Deck) {
		return state.Deck
	}
	if k := s.Live(clock.Riding.ID); k != nil {
		return NumberOf(k.Slot)
	}
	return 0
}

// IsTaken reports whether a body is in the spot where another would be built.
func (s *Scenery) IsTaken(form *components.Form, motion *Motion) bool {
	return isTaken(s, s.shapes.of(s, form), motion.At(s.now), s.now, &s.scratch)
}

// isTaken is IsTaken among some pieces. Two bodies are in one spot if their boxes share over a quarter of the
// larger. So walls can cross, a wall can stand against a ramp, and a crate can be built in a ship.
func isTaken(pieces source, h *Shape, pose collision.Pose, t time.Duration, scratch *[]int) bool {
	const sameSpot, leastThickness = 0.25, 0.1
	if !h.form.Solid || h.form.Loose != 0 {
		return false
	}
	own := h.local
	own.Grow(leastThickness / 2)
	*scratch = pieces.Near((*scratch)[:0], volumeOf(h.at(pose)), t, t)
	return slices.ContainsFunc(*scratch, func(index int) bool {
		other, exists := pieces.sample(index)
		if !exists || !other.form.Solid || other.form.Loose != 0 {
			return false
		}
		at := other.Motion.At(t)
		box := other.at(collision.Pose{Position: pose.ToLocal(at.Position), Yaw: at.Yaw - pose.Yaw})
		box.Grow(leastThickness / 2)
		return capacity(own.Overlap(&box)) > float64(sameSpot*max(capacity(own), capacity(box)))
	})
}

func capacity(b geom.Box) float64 {
	size := b.Hi.Sub(b.Lo)
	return float64(float64(max(size.X, 0)*max(size.Y, 0)) * max(size.Z, 0))
}
