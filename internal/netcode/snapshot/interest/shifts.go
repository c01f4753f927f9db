package interest

import (
	"cmp"
	"slices"
	"time"
)

// A large crowd is sent each snapshot in shifts, over several ticks. The later
// shifts go to the quickest links, so that nobody's proxies are much older for it.

const (
	// dealEvery is how many snapshots the shifts stand for.
	dealEvery = 64
	// Round trips count as equal within this, so that noise seldom moves a viewer.
	roundTripGrain = 16 * time.Millisecond
	// spread scatters the places of clients that have joined since the last deal.
	spread = 157
)

type ranked struct {
	viewer    *Viewer
	roundTrip time.Duration
}

// ShiftsDue reports whether to Rank every viewer and then DealShifts.
func (r *Roster) ShiftsDue() bool { return r.Cadence.shifts > 1 && r.Cadence.Number%dealEvery == 0 }

// Rank enters a viewer for the next deal.
func (r *Roster) Rank(v *Viewer, roundTrip time.Duration) {
	r.ranking = append(r.ranking, ranked{v, roundTrip / roundTripGrain})
}

// DealShifts shares the ranked viewers evenly among the shifts.
func (r *Roster) DealShifts() {
	slices.SortFunc(r.ranking, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(b.roundTrip, a.roundTrip), cmp.Compare(a.viewer.client, b.viewer.client))
	})
	for i, entry := range r.ranking {
		entry.viewer.place = uint8(i * 256 / len(r.ranking))
	}
	clear(r.ranking)
	r.ranking = r.ranking[:0]
}

// Due reports whether the viewer is to be sent the last snapshot in this tick.
// With all, the later shifts are brought forward.
func (v *Viewer) Due(all bool) bool {
	if v.roster == nil {
		return false
	}
	c := &v.roster.Cadence
	shift := int(v.place) * c.shifts / 256
	return (shift == c.ticks || all && shift > c.ticks) && v.sent.Written() != c.Number
}
