package interest

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// listScenery reads each piece as the snapshot has it.
func (r *Roster) listScenery() {
	scenery := r.World.Scenery
	for index := 0; scenery != nil && index < len(r.Listings); index++ {
		l := &r.Listings[index]
		if l.Entity.IsZero() || l.isCharacter() || l.read && l.readAt == l.Source.Stamp() {
			continue
		}
		l.read = true
		l.readAt = l.Source.Stamp()
		l.piece = nil
		if c, ok := r.Store.SceneryIn(l.Source.Format(), l.Source.Newest()); ok && scenery.Track(c.Number) != nil {
			l.piece = scenery.Piece(components.NetID(l.Source.ID()), c)
			scenery.Track(c.Number).Listing = int32(index)
		}
	}
}

// choosePieces lists in a viewer's marks the scenery that its character is to meet.
func (r *Review) choosePieces(own *replica.Source, ahead time.Duration) {
	e := r.Roster.Listings[own.Index].Entity
	if e.IsZero() {
		return
	}
	state := r.Roster.Store.Movement(e)
	place := geom.From(r.Roster.World.OnDeck(state, r.Roster.Store.Clock(e)).Position)
	speed := exact.Len(state.Velocity) + exact.Len(r.Roster.World.Level.Pose(int(state.Deck)-1, r.Roster.Cadence.Taken()).Velocity)
	within := world.MetWithin + state.Capsule.Height + float64(speed*ahead.Seconds())
	for _, k := range r.around.Find(r.Roster.World.Scenery, place, within, ahead, world.MaxMetPieces) {
		if l := &r.Roster.Listings[k.Listing]; l.piece == k.Sent && !l.Entity.IsZero() {
			r.viewer.marks = append(r.viewer.marks, replica.Mark{Source: l.Source})
		}
	}
}

// wantScenery adds the pieces whose edges are in sight, and some further, so that no rider is sent without its deck.
func (r *Review) wantScenery() {
	scenery, reach := r.Roster.World.Scenery, r.viewer.reach
	if scenery == nil || math.IsInf(reach, 1) {
		return
	}
	ahead := reviewEvery * r.Roster.Cadence.Interval
	for _, k := range r.around.Find(scenery, geom.From(r.viewer.sent.Viewpoint), reach/keepShown+cell, ahead, replica.MaxSlots) {
		if r.Roster.Listings[k.Listing].piece == k.Sent {
			r.want(k.Listing, r.priority(k.Listing))
		}
	}
}
