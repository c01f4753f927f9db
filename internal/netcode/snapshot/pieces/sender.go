package pieces

import (
	"cmp"
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// Sender keeps one client's scenery up to date. A slot that is neither queued nor owed
// is settled: the client has its newest piece if that is wanted, and nothing otherwise.
type Sender struct {
	source *Source
	client components.ClientID
	focus  Focus
	region region
	round  round
	era    uint8

	wanted slotSet
	// queued are wanted slots of which the client has nothing, and has been sent nothing.
	// backlog ranks them by their clearance from backlogCentre, and may hold others too.
	queued        slotSet
	backlog       queue
	backlogCentre geom.Vec

	// owed are the slots of which the client may have something else than it should.
	owed debts

	chunks chunks
	offers offers
}

// NewSender returns a sender for a client that has no scenery. It adds the views that it offers to views.
func NewSender(source *Source, client components.ClientID, views *world.Views) *Sender {
	return &Sender{source: source, client: client, era: source.era, offers: offers{views: views}}
}

// forgetAll is for a client that is about to be told that all its pieces have gone.
func (s *Sender) forgetAll() {
	fresh := NewSender(s.source, s.client, s.offers.views)
	fresh.chunks.last = s.chunks.last
	fresh.offers.void = true
	*s = *fresh
}

// newest returns a slot's piece as of the snapshot that the client is being sent, or nil.
func (s *Sender) newest(slot int) *world.Piece {
	return s.source.scenery.PieceAsOf(slot, s.round.asOf)
}

// around finds the box round a slot's newest piece, and reports false if there is none.
func (s *Sender) around(slot int, box *geom.Box) bool {
	return s.source.scenery.AroundAsOf(slot, s.round.asOf, s.source.now, box)
}

// PrefetchLists loads what the sender points to into the CPU cache. Call it a while after prefetching the sender itself.
func (s *Sender) PrefetchLists() {
	s.prefetchDebts()
	prefetch.Slice(s.wanted[:min(len(s.wanted), 4*mostPrefetched)])
}

const mostPrefetched = 48

func (s *Sender) prefetchDebts() {
	const most = mostPrefetched
	prefetch.Slice(s.owed.all[:min(len(s.owed.all), most)])
	prefetch.Slice(s.owed.places[:min(len(s.owed.places), 4*most)])
	prefetch.Slice(s.chunks.sent[:min(len(s.chunks.sent), most)])
	prefetch.Slice(s.chunks.slots[:min(len(s.chunks.slots), 4*most)])
	prefetch.Slice(s.offers.unconfirmed[:min(len(s.offers.unconfirmed), most)])
}

// target returns what the client should have in a slot.
func (s *Sender) target(slot int) *world.Piece {
	if s.wanted.has(slot) {
		return s.newest(slot)
	}
	return nil
}

func (s *Sender) want(slot int) {
	if s.wanted.has(slot) {
		return
	}
	s.wanted.add(slot)
	var around geom.Box
	s.around(slot, &around)
	s.noteNews(&around)
	if s.owed.find(slot) != nil {
		s.owe(slot, nil)
	} else {
		s.enqueue(slot)
	}
}

func (s *Sender) enqueue(slot int) {
	if len(s.backlog) == 0 {
		s.backlogCentre = s.focus.Centre
	}
	s.queued.add(slot)
	// Rounded down, since the known box reaches as far as the first rank.
	rank := float32(s.clearanceOfNewest(slot, s.backlogCentre))
	s.backlog.push(queued{math.Nextafter32(rank, -1), uint16(slot)})
}

// revise follows a change to a wanted slot.
func (s *Sender) revise(c *world.Change) {
	s.noteNews(&c.Touched)
	if len(s.backlog) > 0 && s.queued.has(c.Slot) {
		s.enqueue(c.Slot)
	} else {
		s.owe(c.Slot, c.Before).unseen = c.Touched.Clearance(s.focus.Centre) > s.focus.horizon()
	}
}

// drop takes a wanted slot, which held before, away from the client. around is the box round that piece.
func (s *Sender) drop(slot int, before *world.Piece, around *geom.Box) {
	s.wanted.remove(slot)
	s.noteNews(around)
	if s.queued.has(slot) {
		s.queued.remove(slot)
	} else {
		s.owe(slot, before)
	}
}

// owe notes that a slot has a new piece, or none. If it was settled, the client has before.
func (s *Sender) owe(slot int, before *world.Piece) *debt {
	d := s.oweRecord(slot, before)
	d.movedIn = s.source.snapshot
	return d
}

// oweRecord is owe for any change to a record.
func (s *Sender) oweRecord(slot int, before *world.Piece) *debt {
	now, d := s.source.snapshot, s.owed.find(slot)
	if d == nil {
		d = s.owed.add(slot)
		d.had, d.waitsSince = before, now-1
	}
	d.changedIn, d.inFlight, d.unseen = now, false, false
	return d
}

// noteSent records that one of this snapshot's chunks has a slot's record.
func (s *Sender) noteSent(d *debt, chunk int) {
	d.sentFrom = cmp.Or(d.sentFrom, s.round.asOf)
	d.inFlight, d.waitsSince, d.chunk = true, s.source.snapshot, uint8(chunk)
}

// noteArrived records that the client has a slot's record from a chunk.
func (s *Sender) noteArrived(slot uint16, chunk *sentChunk) {
	switch d := s.owed.find(int(slot)); {
	case d == nil:
	case d.changedIn <= chunk.snapshot:
		d.paid = true
	case d.movedIn <= chunk.snapshot:
		d.had, d.movedIn, d.sentFrom = s.target(int(slot)), 0, 0
	case d.sentFrom != 0 && d.sentFrom <= chunk.asOf:
		d.had, d.sentFrom = s.source.scenery.PieceAsOf(int(slot), chunk.asOf), chunk.asOf
		if d.waitsSince <= chunk.snapshot {
			d.sentFrom = 0
		}
	}
}

// noteLost records that the client will never have a slot's record from a snapshot.
func (s *Sender) noteLost(slot uint16, snapshot int64) {
	if d := s.owed.find(int(slot)); d != nil && d.waitsSince == snapshot {
		d.inFlight = false
	}
}

// tidy forgets the settled slots. A newcomer's lists are not worth their memory for the rest of the match.
func (s *Sender) tidy() {
	const mostSpare = 1024
	s.owed.dropPaid()
	if len(s.backlog) > 0 {
		return
	}
	s.owed.shrink()
	if cap(s.backlog) > mostSpare {
		s.backlog = nil
	}
}

// clearance returns how far a cube about a point can reach without touching a piece, which may be nil.
func (s *Sender) clearance(piece *world.Piece, from geom.Vec) float64 {
	if piece == nil {
		return math.Inf(1)
	}
	around := piece.Around(s.source.now)
	return max(0, around.Clearance(from))
}

// clearanceOfNewest is clearance for a slot's newest piece.
func (s *Sender) clearanceOfNewest(slot int, from geom.Vec) float64 {
	var around geom.Box
	if !s.around(slot, &around) {
		return math.Inf(1)
	}
	return max(0, around.Clearance(from))
}

// limitOf returns how far from the focus the client's scenery is right for all that a debt says.
// It is infinite if only the game's own components have changed.
func (s *Sender) limitOf(d *debt) float64 {
	if d.movedIn == 0 {
		return math.Inf(1)
	}
	centre, newest := s.focus.Centre, s.newest(int(d.slot))
	limit := s.clearanceOfNewest(int(d.slot), centre)
	allowFor := func(piece *world.Piece) {
		if piece != newest {
			limit = min(limit, s.clearance(piece, centre))
		}
	}
	if allowFor(d.had); d.sentFrom != 0 && !s.source.scenery.EachSince(int(d.slot), d.sentFrom, allowFor) {
		return 0 // the client may have anything
	}
	return limit
}

// firstQueued returns the rank of the nearest queued slot from the focus, or infinity.
func (s *Sender) firstQueued() float64 {
	for len(s.backlog) > 0 && !s.queued.has(int(s.backlog[0].slot)) {
		s.backlog.pop()
	}
	if len(s.backlog) == 0 {
		return math.Inf(1)
	}
	return max(0, float64(s.backlog[0].rank)-s.drift())
}

// drift returns how far the focus has gone since the backlog was ranked.
func (s *Sender) drift() float64 {
	centre := geom.Cube(s.backlogCentre, 0)
	return centre.Clearance(s.focus.Centre)
}

// rerankIfDue ranks the backlog again once the focus has gone far, compared with the nearest in it.
func (s *Sender) rerankIfDue() {
	if first := s.firstQueued(); s.drift() > max(first/4, 1) {
		s.backlog = s.backlog[:0]
		for slot := range s.queued.all {
			s.enqueue(slot)
		}
	}
}
