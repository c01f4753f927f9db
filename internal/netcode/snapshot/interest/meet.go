package interest

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// hiddenWithin is how near a character that the game hides must be heading, to be
// sent all the same. One that was not sent could be walked through.
const hiddenWithin = 1.5

// listCharacters makes the snapshot's whole set, of all who can be met.
func (r *Roster) listCharacters() {
	w, number, now := r.World, r.Cadence.Number, r.Cadence.Taken()
	var set *world.Set
	for index := range r.Listings {
		l := &r.Listings[index]
		if !l.meetable {
			continue
		}
		if set == nil {
			set = w.Everyone.Next(number, now)
		}
		c := set.New()
		picture.Describe(c, &r.Store.Catalog.KindFor(l.Source.Format()).Rows, components.NetID(l.Source.ID()), set.Keep(l.Source.Newest()), l.Source.Stamp(), l.pace)
		c.Index = int32(index)
	}
	if set == nil {
		w.Everyone.Skip(number, now)
		set = w.Everyone.Newest()
	} else {
		set.Sort()
	}
	w.Crowd.Index(set, w.Level, now, r.Cadence.Interval)
}

// choose lists in a viewer's marks what its character is to meet.
func (r *Review) choose(own *replica.Source, roundTrip time.Duration) {
	if own == nil {
		return
	}
	// Its moves meet this set from a round trip on, and for longer if the next are lost.
	ahead := min(roundTrip+4*r.Roster.Cadence.Interval, world.MaxStale)
	if len(r.Roster.World.Everyone.Newest().Characters) > 0 {
		r.chooseCharacters(own, ahead)
	}
}

func (r *Review) chooseCharacters(own *replica.Source, ahead time.Duration) {
	w := r.Roster.World
	whole := w.Everyone.Newest()
	self := whole.Find(components.NetID(own.ID()))
	if self == nil || r.Roster.Listings[self.Index].Entity.IsZero() {
		return
	}
	e, store := r.Roster.Listings[self.Index].Entity, r.Roster.Store
	settings, kept := store.Settings(e), store.Clock(e).Meeting.Carrier
	seeker := world.Seeker{ID: self.ID, Settings: settings, Ahead: ahead, Kept: kept}
	seeker.Position, seeker.Velocity = self.InWorld(w.Level, r.Roster.Cadence.Taken())
	for _, found := range r.search.Choose(&w.Crowd, whole, &seeker) {
		c, l := found.Character, &r.Roster.Listings[found.Character.Index]
		touches := c.BlockedBy(settings) && found.Gap <= hiddenWithin
		if c.ID == kept || touches || r.priority(c.Index) > 0 {
			r.viewer.marks = append(r.viewer.marks, replica.Mark{Source: l.Source, Pace: l.pace})
		}
	}
}

// showMarked sends the viewer all that it is to meet, whatever the rules say.
func (r *Review) showMarked() {
	sent := &r.viewer.sent
	for i := range r.viewer.marks {
		if source := r.viewer.marks[i].Source; !sent.Shows(source) {
			sent.Show(source, r.audienceOf(source.Index), 1, r.earlierEvents(source.Index))
		}
	}
}

// keepSet remembers the set that a snapshot has given the viewer.
func (v *Viewer) keepSet(now time.Duration) {
	number, marks := v.roster.Cadence.Number, v.marks
	if len(marks) == 0 {
		v.Sets.Skip(number, now)
		return
	}
	set, whole := v.Sets.Next(number, now), v.roster.World.Everyone.Newest()
	for i := range marks {
		if marks[i].Sent {
			set.Characters = append(set.Characters, whole.Find(components.NetID(marks[i].Source.ID())))
		}
	}
	set.Sort()
}
