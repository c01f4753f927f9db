package pieces

import (
	"errors"
	"slices"
	"time"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// Source is the server's scenery as the last snapshot had it.
type Source struct {
	scenery *world.Scenery
	store   *mover.Store

	snapshot int64
	now      time.Duration
	changes  []world.Change
	// era counts the times that all pieces had been removed at once by the last snapshot, and nextEra by now.
	era, nextEra uint8
	// redressed are the slots whose extras have changed in the last snapshot.
	redressed []int

	// blocks each hold the pieces of 64 slots, so that a sender can pass over those that are far away.
	blocks []geom.Box

	// entities are by slot.
	entities []arche.Entity
	// extras are by slot, and dressed lists the slots that have any.
	extras  []*extras
	dressed []int
	// filters find the pieces with a component of the game's, and all finds every piece.
	filters   []arche.Mask
	all       arche.Mask
	component arche.ID
	row       []uint32
}

// extras are a piece's Extras for any client.
type extras struct {
	format *replica.Format
	row    []uint32
	owner  components.ClientID
	// had is the entity's components when format was fitted to them, and seenIn the last snapshot to find it.
	had    arche.Mask
	seenIn int64
}

// NewSource returns the source of a started app's scenery.
func NewSource(scenery *world.Scenery, store *mover.Store) *Source {
	s := &Source{scenery: scenery, store: store, component: arche.ComponentID[components.Scenery](store.ECS)}
	s.all = arche.All(s.component)
	s.filters = append(s.filters, arche.All(s.component, arche.ComponentID[components.Owner](store.ECS)))
	for _, group := range store.Catalog.Replicated {
		s.filters = append(s.filters, arche.All(s.component, group.Component))
	}
	return s
}

// Add says which entity a new piece is.
func (s *Source) Add(e arche.Entity, number uint16) {
	slot := world.SlotOf(number)
	s.entities = append(s.entities, make([]arche.Entity, max(0, slot+1-len(s.entities)))...)
	s.extras = append(s.extras, make([]*extras, len(s.entities)-len(s.extras))...)
	s.entities[slot] = e
}

// NoteCleared says that every piece has been removed, which clients are told in one word.
func (s *Source) NoteCleared() { s.nextEra = s.era + 1 }

// Entities returns the entity of each slot. That of an empty slot is no longer alive.
func (s *Source) Entities() []arche.Entity { return s.entities }

// Count counts the entities that have a components.Scenery.
func (s *Source) Count() int {
	query := s.store.ECS.Query(&s.all)
	defer query.Close()
	return query.Count()
}

// Take takes a snapshot. Only the pieces that have changed, and those with components of the game's, cost anything.
func (s *Source) Take(snapshot int64, now time.Duration) (err error) {
	s.snapshot, s.now, s.era = snapshot, now, s.nextEra
	s.changes = s.scenery.Publish(snapshot, s.changes[:0])
	s.fitBlocks()
	s.redressed = s.redressed[:0]
	for i := range s.filters {
		for query := s.store.ECS.Query(&s.filters[i]); query.Next(); {
			slot := world.SlotOf((*components.Scenery)(query.Get(s.component)).Number)
			if slot >= 0 && slot < len(s.entities) && s.entities[slot] == query.Entity() {
				err = errors.Join(err, s.record(slot, query.Mask()))
			}
		}
	}
	s.dressed = slices.DeleteFunc(s.dressed, func(slot int) bool {
		if s.extras[slot].seenIn == snapshot {
			return false
		}
		s.extras[slot] = nil
		s.redressed = append(s.redressed, slot)
		return true
	})
	return err
}

// fitBlocks follows the snapshot's changes. A block's box only grows, but for one block a snapshot, which is fitted afresh.
func (s *Source) fitBlocks() {
	for i := range s.changes {
		c := &s.changes[i]
		for c.Slot/64 >= len(s.blocks) {
			s.blocks = append(s.blocks, geom.Nowhere())
		}
		s.blocks[c.Slot/64] = s.blocks[c.Slot/64].Union(&c.Around)
	}
	if len(s.changes) == 0 {
		return
	}
	block, fitted := int(s.snapshot%int64(len(s.blocks))), geom.Nowhere()
	var around geom.Box
	for slot := block * 64; slot < block*64+64; slot++ {
		s.scenery.AroundAsOf(slot, s.snapshot, s.now, &around)
		fitted = fitted.Union(&around)
	}
	s.blocks[block] = fitted
}

// record quantizes the game's components on one piece.
func (s *Source) record(slot int, has arche.Mask) (err error) {
	x, e, all := s.extras[slot], s.entities[slot], s.store.Catalog
	if x == nil {
		x = new(extras)
		s.extras[slot] = x
		s.dressed = append(s.dressed, slot)
	} else if x.seenIn == s.snapshot {
		return nil
	}
	x.seenIn = s.snapshot
	format := x.format
	if has != x.had {
		x.had = has
		format, err = s.store.FormatFor(e, all, all.Family.Root(replica.Thing))
	}
	s.row = append(s.row[:0], format.Zero...)
	s.store.RecordReplicated(e, all, format, s.row)
	if owner := s.store.OwnerOf(e); format != x.format || owner != x.owner || !slices.Equal(s.row, x.row) {
		x.format, x.owner, x.row = format, owner, append(x.row[:0], s.row...)
		s.redressed = append(s.redressed, slot)
	}
	return err
}

// isBare reports whether a record has none of the game's own components.
func (s *Source) isBare(p sentPiece) bool {
	return len(s.dressed) == 0 || p.piece == nil || s.extras[p.slot] == nil
}

// fill makes the record that a client is sent of a piece.
func (s *Source) fill(r *Record, p sentPiece, client components.ClientID) {
	*r = Record{Slot: p.slot, ID: p.piece.ID}
	r.Form, r.Motion, r.Places = *p.piece.Form(), components.Motion(p.piece.Motion), p.piece.Places
	if !s.isBare(p) {
		x := s.extras[p.slot]
		r.Extras = Extras{Format: x.format, Row: x.row, Owned: x.owner == client}
	}
}
