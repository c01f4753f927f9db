package pieces

import (
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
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

// maxHeld bounds the memory of a client that acknowledges nothing.
const maxHeld = 64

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
	return s.source.scenery.InSlot(slot).AsOf(s.round.asOf)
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
	s.noteNews(s.newest(slot).Around(s.source.now))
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
	rank := float32(s.clearance(s.newest(slot), s.backlogCentre))
	s.backlog.push(queued{math.Nextafter32(rank, -1), uint16(slot)})
}

// revise follows a change to a wanted slot.
func (s *Sender) revise(c *world.Change) {
	s.noteNews(c.Touched)
	if s.queued.has(c.Slot) {
		s.enqueue(c.Slot)
	} else {
		s.owe(c.Slot, c.Before)
	}
}

// drop takes a wanted slot, which held before, away from the client.
func (s *Sender) drop(slot int, before *world.Piece) {
	s.wanted.remove(slot)
	s.noteNews(before.Around(s.source.now))
	if s.queued.has(slot) {
		s.queued.remove(slot)
	} else {
		s.owe(slot, before)
	}
}

// owe notes that a slot has a new record. If it was settled, the client has before.
func (s *Sender) owe(slot int, before *world.Piece) *debt {
	now, d := s.source.snapshot, s.owed.find(slot)
	if d == nil {
		d = s.owed.add(slot)
		d.held, d.waitsSince = append(d.held, held{before, now - 1}), now-1
	}
	d.changedIn = now
	d.inFlight = false
	return d
}

// noteSent records that one of this snapshot's chunks has a slot's record.
func (s *Sender) noteSent(d *debt, chunk int) {
	now, piece := s.source.snapshot, s.target(d.slot)
	switch last := &d.held[len(d.held)-1]; {
	case last.piece == piece:
		last.sentIn = now
	case len(d.held) == maxHeld:
		d.forgotten = true
		*last = held{piece, now}
	default:
		d.held = append(d.held, held{piece, now})
	}
	d.inFlight = true
	d.waitsSince = now
	d.chunk = int32(chunk)
}

// noteArrived records that the client has a slot's record from a snapshot.
func (s *Sender) noteArrived(slot uint16, snapshot int64) {
	switch d := s.owed.find(int(slot)); {
	case d == nil:
	case d.changedIn <= snapshot:
		d.paid = true
	case d.held[len(d.held)-1].sentIn >= snapshot:
		d.held = slices.DeleteFunc(d.held, func(h held) bool { return h.sentIn < snapshot })
		d.forgotten = d.forgotten && len(d.held) == 1 && d.held[0].sentIn > snapshot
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

// limitOf returns how far from the focus the client's scenery is right for all that a debt says.
// It is infinite if only the game's own components have changed.
func (s *Sender) limitOf(d *debt) float64 {
	if d.forgotten {
		return 0
	}
	limit, newest := math.Inf(1), s.newest(d.slot)
	for _, h := range d.held {
		if h.piece != newest || !s.wanted.has(d.slot) {
			limit = min(limit, s.clearance(h.piece, s.focus.Centre), s.clearance(newest, s.focus.Centre))
		}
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
