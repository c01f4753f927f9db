package proxy

import (
	"cmp"
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/pieces"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/net"
)

// shownPiece is the entity of the piece of scenery in one slot. The zero value is none.
type shownPiece struct {
	id     components.NetID
	entity ecs.Entity
	// format is that of the game's own components on it, or nil.
	format *replica.Format
	// extras came with the piece's last record. They bring back a piece whose removal the server has refused.
	extras pieces.Extras
}

// sceneryCode is a resource. Only the plugin fills it in, so no other game links that code.
type sceneryCode struct {
	read  func(rc *pieces.Receiver, r *net.BitReader, newestSnapshot int64, now time.Duration) (bool, error)
	show  func(s *Set, worldTime time.Duration)
	ease  func(s *world.Scenery, smooth bool)
	clear func(s *Set)
}

// UseScenery lets an app's client receive and show scenery.
func UseScenery(app *ecs.App) {
	*ecs.Resource[sceneryCode](app) = sceneryCode{(*pieces.Receiver).Read, (*Set).showScenery, (*world.Scenery).EaseLoose, (*Set).clearScenery}
}

var errNoScenery = errors.New("the server sends scenery, and the app has no scenery.Plugin")

// ReadScenery reads a chunk of scenery, and reports whether the chunk is new.
func (s *Set) ReadScenery(r *net.BitReader) (bool, error) {
	if s.world.Scenery == nil {
		return false, errNoScenery
	}
	return s.sceneryCode.read(&s.Scenery, r, s.Snapshot(), s.serverTime)
}

func (s *Set) clearScenery() {
	for slot := range s.pieces {
		s.removePiece(slot)
	}
	s.Scenery.News = nil
	s.world.Scenery.Clear()
}

// showScenery makes, changes and removes the entities of the pieces that have been updated.
// Moves collide with a piece as soon as it has come, so it does not wait for the proxy time.
func (s *Set) showScenery(worldTime time.Duration) {
	s.world.Scenery.Advance(worldTime)
	edits := s.ownEdits()
	for i := range s.Scenery.News {
		s.showEdited(&s.Scenery.News[i], edits)
	}
	s.showEdits(edits)
	clear(s.Scenery.News)
	s.Scenery.News = s.Scenery.News[:0]
}

// showEdited shows a record as the client's own edits leave it.
func (s *Set) showEdited(r *pieces.Record, edits *world.Edits) {
	s.pieces = append(s.pieces, make([]shownPiece, max(0, r.Slot+1-len(s.pieces)))...)
	if s.pieces[r.Slot].id != r.ID {
		s.removePiece(r.Slot)
		s.takeOver(r)
	}
	if _, removal := edits.Find(world.Remove, uint32(r.ID)); removal != nil {
		s.removePiece(r.Slot)
	} else if r.ID != 0 {
		if _, steer := edits.Find(world.Steer, uint32(r.ID)); steer != nil {
			r.Motion = components.Motion(steer.Motion())
			// If the server has placed the piece, the cut comes when the edit goes.
			if shown := ecs.Get[components.Scenery](s.app, s.pieces[r.Slot].entity); shown != nil {
				r.Places = shown.Places
			}
		}
		s.showPiece(r)
	}
	s.pieces[r.Slot].extras = r.Extras
}

func (s *Set) showPiece(r *pieces.Record) {
	p := &s.pieces[r.Slot]
	s.world.Scenery.Note(r.ID, &r.Scenery, !s.Smoother.Off)
	if !ecs.Alive(s.app, p.entity) {
		*p = shownPiece{id: r.ID, entity: s.newEntity(r.ID)}
		s.pieceByID[r.ID] = p.entity
	}
	ecs.Set(s.app, p.entity, r.Scenery)
	var owner components.Owner
	if r.Owned {
		owner.Client = s.client
	}
	ecs.Set(s.app, p.entity, owner)
	if r.Format != nil || p.format != nil {
		format := cmp.Or(r.Format, s.store.Catalog.Family.Root(replica.Thing))
		s.showParts(p.entity, p.format, format, replica.Span{From: r.Row, To: r.Row})
		p.format = r.Format
	}
}

func (s *Set) removePiece(slot int) {
	p := s.pieces[slot]
	s.pieces[slot] = shownPiece{}
	s.world.Scenery.Erase(world.NumberOf(slot))
	delete(s.pieceByID, p.id)
	if ecs.Alive(s.app, p.entity) {
		s.Notices = append(s.Notices, Notice{Entity: p.entity, Kind: Despawned})
		s.removedPieces = append(s.removedPieces, p.entity)
	}
}

// lacksDeck reports whether a character that is about to be drawn for the first time stands on a piece that has yet to come.
func (s *Set) lacksDeck(rp *replica.Replica, t time.Duration) bool {
	row := rp.RowAt(t)
	if rp.Format().Kind == replica.Thing || row == nil {
		return false
	}
	deck := int(row[s.kindOf(rp).Rows.Deck.At])
	return deck != 0 && s.world.Level.Body(deck-1) == nil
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
