package interest

import (
	"cmp"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// hiddenWithin is the gap, in metres, within which a blocker that the game hides is
// sent all the same. The owner would walk through a blocker that it was not sent.
const hiddenWithin = 1.5

// listCharacters makes the snapshot's whole set, of every character that moves can collide with or sense.
func (r *Roster) listCharacters() {
	w, number, now := r.World, r.Cadence.Number, r.Cadence.Taken()
	var set *world.Set
	for index := range r.Listings {
		l := &r.Listings[index]
		if l.sample = nil; !l.meetable {
			continue
		}
		if set == nil {
			set = w.Everyone.Next(number, now)
			set.Interval = r.Cadence.Interval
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
		for _, c := range set.Characters {
			r.Listings[c.Index].sample = c
		}
		r.addHeadsPace(set)
	}
	w.Crowd.Index(set, w.Level, now, r.Cadence.Interval)
}

// addHeadsPace adds a head's velocity to that of each character that stands on it.
func (r *Roster) addHeadsPace(set *world.Set) {
	r.onHeads = r.onHeads[:0]
	for _, c := range set.Characters {
		if c.Head != 0 {
			r.onHeads = append(r.onHeads, c)
		}
	}
	// A tower is summed from the bottom.
	slices.SortStableFunc(r.onHeads, func(a, b *world.Character) int { return cmp.Compare(a.Position.Y, b.Position.Y) })
	for _, c := range r.onHeads {
		head := set.Find(c.Head)
		if head == nil {
			continue
		}
		pace := &r.Listings[c.Index].pace
		picture.AddCarriers(pace, r.World.Level, c, head)
		pace.StopsIn = r.Listings[head.Index].pace.StopsIn
		picture.SetPace(c, *pace)
	}
}

// choose lists in a viewer's marks what its character's moves will collide with or sense.
func (r *Review) choose(own *replica.Source, roundTrip time.Duration, effects []wire.Payload) {
	if own == nil {
		return
	}
	// The owner's moves use this set a round trip from now, and for longer if the next snapshots are lost.
	ahead := min(roundTrip+4*r.Roster.Cadence.Interval, world.MaxStale)
	if len(r.Roster.World.Everyone.Newest().Characters) > 0 {
		r.chooseCharacters(own, ahead, effects)
	}
}

func (r *Review) chooseCharacters(own *replica.Source, ahead time.Duration, effects []wire.Payload) {
	w := r.Roster.World
	whole := w.Everyone.Newest()
	self := r.Roster.Listings[own.Index].sample
	if self == nil || r.Roster.Listings[self.Index].Entity.IsZero() {
		return
	}
	e, store := r.Roster.Listings[self.Index].Entity, r.Roster.Store
	r.named = r.named[:0]
	if w.Senses {
		r.named = store.AppendNamed(r.named, e, store.Catalog.Kinds[self.Kind])
		for i := range effects {
			r.named = store.AppendNamedBy(r.named, &effects[i])
		}
	}
	seeker := world.Seeker{ID: self.ID, Settings: store.Settings(e), Ahead: ahead, Named: r.named}
	seeker.Position, seeker.Velocity = self.InWorld(w.Level, r.Roster.Cadence.Taken())
	chosen, coverage := r.search.Choose(&w.Crowd, whole, w.Level, &seeker)
	r.viewer.sent.Coverage = coverage
	for _, found := range chosen {
		c, l := found.Character, &r.Roster.Listings[found.Character.Index]
		if found.Reason == world.Named || found.Reason == world.Blocking && found.Gap <= hiddenWithin || r.priority(c.Index) > 0 {
			r.viewer.marks = append(r.viewer.marks, replica.Mark{Source: l.Source, Pace: r.paceOf(c, &seeker), Distance: found.Distance, Optional: found.Reason == world.Sensed})
		}
	}
}

// paceOf returns the pace for a character's mark. The owner's moves have only the
// scenery around them, so a character on a deck that they may lack is placed in world space.
func (r *Review) paceOf(c *world.Character, seeker *world.Seeker) replica.Pace {
	w, now := r.Roster.World, r.Roster.Cadence.Taken()
	if w.IsPiece(c.Space.Deck) {
		position, _ := c.InWorld(w.Level, now)
		if position.Sub(seeker.Position).Len() > w.Scenery.Reach || !r.viewer.Views.AllHave(w.Scenery, c.Space.Deck, now) {
			return picture.PaceInWorld(w.Level, c, now)
		}
	}
	return r.Roster.Listings[c.Index].pace
}

// showMarked sends the viewer every marked entity, whatever the rules of interest say.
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
	if len(marks) == 0 && v.sent.Coverage.Radius() == 0 {
		v.Sets.Skip(number, now)
		return
	}
	set := v.Sets.Next(number, now)
	set.Coverage, set.Interval = v.sent.Coverage, v.roster.Cadence.Interval
	for i := range marks {
		switch mark := &marks[i]; {
		case !mark.Sent:
		case mark.Pace.InWorld:
			own := set.New()
			*own = *v.roster.Listings[mark.Source.Index].sample
			picture.SetPace(own, mark.Pace)
		default:
			set.Characters = append(set.Characters, v.roster.Listings[mark.Source.Index].sample)
		}
	}
	set.Sort()
}
