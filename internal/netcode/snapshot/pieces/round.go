package pieces

import "time"

// round is which snapshot's pieces a client is being sent. That is usually the last snapshot. But where
// more changes than a snapshot holds, a view could never be whole: by when the last piece had been sent,
// the first would have changed again. The sender then holds on to one snapshot until the client has all of it,
// so the client gets fewer views, and each is whole.
type round struct {
	asOf int64
	// held says that the round has been going on since heldAt. offers counts its whole views.
	held   bool
	heldAt time.Duration
	offers int
	// deferred are the slots that have changed after asOf.
	deferred slotSet
}

const (
	// longestRound is how long a client may go on with an outdated view while a newer is on its
	// way. After that its view shrinks, and its character may have to wait.
	longestRound = 1500 * time.Millisecond
	// roundOffers is how often a held round's view is offered, since the next comes too late to stand in for it.
	roundOffers = 3
)

// takeChanges follows the last snapshot's changes, or puts them off until the round is over.
func (s *Sender) takeChanges(f *Focus) {
	r, changes := &s.round, s.source.changes
	if f.Awaited > r.asOf || !s.offerIsDue() {
		r.held = false
	}
	before := r.asOf
	if !r.held {
		r.asOf = s.source.snapshot
	}
	if before == s.source.snapshot-1 && !r.held {
		for i := range changes {
			s.takeChange(&changes[i], f)
		}
		return
	}
	for i := range changes {
		r.deferred.add(changes[i].Slot)
	}
	if r.held {
		return
	}
	scenery := s.source.scenery
	for slot := range r.deferred.all {
		change := scenery.ChangeOf(slot, scenery.PieceAsOf(slot, before), s.newest(slot))
		s.takeChange(&change, f)
	}
	clear(r.deferred)
}

// goOnWith decides whether the next snapshot sends the same pieces. behind says that the client
// lacks a change within its reach, and offered that this snapshot has a view for it all the same.
func (r *round) goOnWith(behind, offered bool, now time.Duration) {
	switch {
	case !r.held:
		r.held, r.heldAt, r.offers = behind, now, 0
	case !behind && offered:
		r.offers++
		r.held = r.offers < roundOffers
	case now-r.heldAt >= longestRound:
		r.held = false
	}
}
