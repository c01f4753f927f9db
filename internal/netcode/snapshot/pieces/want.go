package pieces

import (
	"math"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// slack is how far, in metres, a client can go before its pieces are chosen again.
const slack = 16

// lead is how far beyond its reach, in metres, a client's pieces are kept up to date in every snapshot.
const lead = 2

// Focus says what one client needs in one snapshot.
type Focus struct {
	Centre geom.Vec
	// Stride is how far its character can get before it hears more, and Reach how far it must know.
	Stride, Reach float64
	// Sight is how far it sees, which may be infinite.
	Sight float64
	// Decks are the numbers of the pieces under the characters that it is sent.
	Decks []uint16
	// Awaited is the snapshot that its character waits for, or zero.
	Awaited int64
	// Character is the client's own, or zero.
	Character components.NetID
	// Shows, unless it is nil, is asked about each piece that is out of reach. Reconsider asks it again about all.
	Shows      func(piece arche.Entity) bool
	Reconsider bool
}

// horizon returns how far from the centre the client collides with pieces, sees them or shoots at them.
func (f *Focus) horizon() float64 { return max(f.Reach+lead, f.Sight) }

// region is where a client's pieces were last chosen.
type region struct {
	chosen bool
	centre geom.Vec
	sight  float64
	// The client is sent every piece in whole, and those within sight that the game shows it.
	whole geom.Box
}

// Follow brings the list of what a client lacks up to date with the last snapshot. Call it before each Write.
func (s *Sender) Follow(f *Focus, w *Writer) {
	if s.era != s.source.era {
		s.forgetAll()
	}
	s.focus = *f
	s.focus.Decks, s.focus.Shows = nil, nil
	if s.region.chosen {
		s.takeChanges(f)
		s.takeExtras()
	} else {
		s.round.asOf = s.source.snapshot
	}
	s.offers.noteVerdicts(s.source.scenery.VerdictsAsOf(f.Character, s.round.asOf))
	if s.hasOutgrown(f) {
		s.choose(f, w)
	}
	for _, deck := range f.Decks {
		slot := world.SlotOf(deck)
		if d := s.owed.find(slot); d != nil {
			d.ridden = true
		}
		if (!s.wanted.has(slot) || s.queued.has(slot)) && s.newest(slot) != nil {
			s.want(slot)
			s.backlog.push(queued{0, uint16(slot)})
		}
	}
}

func (s *Sender) takeChange(c *world.Change, f *Focus) {
	switch wasWanted := s.wanted.has(c.Slot); {
	case !wasWanted && c.After != nil && s.wants(c.Slot, &c.Around, f):
		s.want(c.Slot)
	case !wasWanted || c.Before == c.After:
	case c.After != nil && c.Before != nil && (c.Before.ID == c.After.ID || s.wants(c.Slot, &c.Around, f)):
		s.revise(c)
	default:
		around := c.Before.Around(s.source.now)
		s.drop(c.Slot, c.Before, &around)
	}
}

// takeExtras follows the changes to the game's own components.
func (s *Sender) takeExtras() {
	for _, slot := range s.source.redressed {
		if piece := s.newest(slot); s.wanted.has(slot) && !s.queued.has(slot) && s.source.scenery.InSlot(slot).Newest() != nil {
			s.oweRecord(slot, piece)
		}
	}
}

// wants reports whether the client should have a slot's piece, which is Around a box.
func (s *Sender) wants(slot int, around *geom.Box, f *Focus) bool {
	r := &s.region
	if around.Meets(&r.whole) {
		return true
	}
	if around.Gap(r.centre) > r.sight {
		return false
	}
	e := s.source.entities[slot]
	if f.Shows != nil && !s.source.store.ECS.Alive(e) {
		return s.wanted.has(slot) // it has gone since the snapshot, so the game cannot be asked
	}
	return f.Shows == nil || f.Shows(e)
}

func (s *Sender) hasOutgrown(f *Focus) bool {
	r := &s.region
	if !r.chosen || f.Reconsider || -r.whole.Clearance(f.Centre) < f.Reach+2*lead {
		return true
	}
	if math.IsInf(f.Sight, 1) || math.IsInf(r.sight, 1) {
		return f.Sight != r.sight || f.Shows != nil && r.whole == geom.Everywhere()
	}
	return f.Sight+f.Centre.Sub(r.centre).Len() > r.sight || f.Sight+3*slack < r.sight
}

// choose picks a client's pieces afresh.
func (s *Sender) choose(f *Focus, w *Writer) {
	r, before := &s.region, s.region.whole
	*r = region{chosen: true, centre: f.Centre, sight: f.Sight + slack, whole: geom.Cube(f.Centre, f.Reach+slack)}
	switch {
	case f.Shows != nil && -before.Clearance(f.Centre) >= f.Reach+2*lead && before != geom.Everywhere() && before.Hi.X-before.Lo.X < 2*(f.Reach+3*slack):
		r.whole = before // it is only being reconsidered
	case f.Shows != nil:
	case math.IsInf(f.Sight, 1):
		r.whole = geom.Everywhere()
	default:
		r.whole = geom.Cube(f.Centre, max(f.Reach+slack, r.sight/math.Sqrt(3)))
	}
	if r.whole != before {
		s.offers.due = true
	}

	w.kept = w.kept[:0]
	for _, deck := range f.Decks {
		w.kept.add(world.SlotOf(deck))
	}
	search := geom.Cube(f.Centre, min(r.sight, math.MaxFloat32))
	search = search.Union(&r.whole)
	var around geom.Box
	for block, bounds := range s.source.blocks {
		if s.wanted.block(block)|s.round.deferred.block(block) == 0 && !bounds.Meets(&search) {
			continue
		}
		for slot := block * 64; slot < block*64+64; slot++ {
			switch exists := s.around(slot, &around); {
			case exists && around.Meets(&search) && s.wants(slot, &around, f):
				s.want(slot)
			case s.wanted.has(slot) && !w.kept.has(slot) && (!exists || !s.lingers(slot, &around, f)):
				s.drop(slot, s.newest(slot), &around)
			}
		}
	}
}

// lingers reports whether a piece that is no longer wanted is kept, so that nothing flickers at the edge.
func (s *Sender) lingers(slot int, around *geom.Box, f *Focus) bool {
	if f.Shows != nil || s.queued.has(slot) {
		return false
	}
	near := *around
	near.Grow(slack)
	return near.Meets(&s.region.whole) || around.Gap(f.Centre) <= s.region.sight+slack
}
