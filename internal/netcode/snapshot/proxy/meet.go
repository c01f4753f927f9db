package proxy

import (
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/contact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// keptSets is how many snapshots' sets a client keeps, for running its moves again.
const keptSets = 128

// keepSet stores the newest snapshot's set, once every datagram of the snapshot has arrived.
func (s *Set) keepSet() {
	marks, isWhole := s.receiver.Marks()
	switch {
	case !isWhole:
		return
	case len(marks) == 0 && s.receiver.Coverage.Radius() == 0:
		s.Sets.Skip(s.Snapshot(), s.serverTime)
		return
	}
	set := s.Sets.Next(s.Snapshot(), s.serverTime)
	set.Coverage, set.Interval = s.receiver.Coverage, s.receiver.Interval
	for _, mark := range marks {
		if rp := mark.Replica; rp.Format().Kind != replica.Thing {
			sample := &rp.Samples[len(rp.Samples)-1]
			picture.Describe(set.New(), &s.kindOf(rp).Rows, components.NetID(rp.ID), set.Keep(sample.Values), sample.Time, mark.Pace)
		}
	}
	set.Sort()
}

// drawMet draws nearby blockers where the client's own character collides with them.
func (s *Set) drawMet() {
	if s.own == nil || !s.store.ECS.Alive(s.own.entity) {
		return
	}
	own, store := s.own.entity, s.store
	clock, meeting, settings := store.Clock(own), &store.Books(own).Meeting, store.Settings(own)
	met := contact.NewPicture(s.world, &s.Sets, store.Movement(own), settings, meeting, clock.World)
	if met.ID = s.own.id; !met.Moves() {
		return
	}
	// The others are on their decks as drawn, so the client's own character must be too.
	met.Position = geom.From(s.world.OnDeck(store.Movement(own), clock).Position)
	uses := s.Sets.Uses[len(s.Sets.Uses)-4:] // older ones have faded
	for i, use := range uses {
		for _, c := range s.Sets.Named(use.Name).Characters {
			if !c.BlockedBy(settings) && c.ID != meeting.Carrier ||
				slices.ContainsFunc(uses[i+1:], func(later world.SetUse) bool { return s.Sets.Named(later.Name).Find(c.ID) != nil }) {
				continue
			}
			e := s.byID[c.ID]
			if e == nil || e == s.own || !e.drawn || e.replica == nil || !store.ECS.Alive(e.entity) {
				continue
			}
			state, shown := store.Movement(e.entity), store.Shown(e.entity)
			// The shift starts from the smoothed position, or both would hide the same jump.
			smoothed := state.Position.Add(shown.Offset)
			shown.Position = smoothed.Add(met.Shift(c.ID, smoothed, state.Teleports))
		}
	}
}
