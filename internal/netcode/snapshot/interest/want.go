package interest

import (
	"cmp"
	"math"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/grid"
)

// keepShown shrinks the distance of what is in sight, so that nothing flickers at the edge.
const keepShown = 1 / 1.1

func (r *Review) want(index int32, priority float32) {
	if m := &r.marks[index]; priority > 0 && m.wanted != r.serial && len(r.wanted) < replica.MaxSlots {
		m.wanted = r.serial
		m.priority = priority
		r.wanted = append(r.wanted, index)
	}
}

func (r *Review) priority(index int32) float32 {
	if r.Rules.Priority == nil {
		return 1
	}
	return r.askPriority(index)
}

func (r *Review) askPriority(index int32) float32 {
	e := r.Roster.Listings[index].Entity
	if e.IsZero() {
		// It has been removed since the snapshot, so the game cannot be asked.
		if int(index) < len(r.marks) && r.marks[index].shown == r.serial {
			return 1
		}
		return 0
	}
	if priority := r.Rules.Priority(r.viewer.client, e); priority > 0 {
		return float32(min(max(priority, 1/topPriority), topPriority))
	}
	return 0
}

func (r *Review) wantArrivals() {
	for _, index := range r.Roster.arrivals {
		switch {
		case r.audienceOf(index) != replica.Public:
			r.want(index, topPriority)
		case !r.Roster.Listings[index].placed || exact.Distance(r.Roster.Table.Positions[index], r.viewer.sent.Viewpoint) <= r.viewer.reach:
			r.want(index, r.priority(index))
		}
	}
}

func (r *Review) wantAll() {
	if r.character >= 0 {
		r.want(r.character, topPriority)
	}
	for _, index := range r.Roster.owned[r.viewer.client] {
		r.want(index, topPriority)
	}
	for _, index := range r.Roster.unplaced {
		r.want(index, r.priority(index))
	}
	if r.Roster.showsAll {
		r.viewer.reach = math.Inf(1)
		for _, index := range r.Roster.placed {
			r.want(index, 1)
		}
		return
	}
	for _, near := range r.nearest() {
		r.want(near.Index, r.marks[near.Index].priority)
	}
	for i := range r.viewer.marks {
		r.want(r.viewer.marks[i].Source.Index, 1)
	}
}

// nearest returns the placed entities that the viewer should see, with the
// game's priority in their marks. The search starts from its last reach and widens.
func (r *Review) nearest() []grid.Near {
	v, placed := r.viewer, len(r.Roster.placed)
	limit := cmp.Or(r.Rules.Radius, math.Inf(1))
	count := r.Rules.Nearest
	if room := replica.MaxSlots - len(r.wanted); count > room || count == 0 && placed > room {
		count = room
	}
	radius := limit
	if count > 0 {
		radius = min(limit, max(float64(v.reach*1.08), cell/4))
	}
	for ; ; radius = min(limit, float64(radius*1.4)) {
		r.near = r.Roster.grid.Within(r.near[:0], v.sent.Viewpoint, radius/keepShown)
		if len(r.near) == placed {
			radius = limit
		}
		r.keepCandidates(float32(radius * radius))
		if count > 0 && len(r.near) >= count {
			found := grid.Nearest(r.near, count)
			v.reach = furthest(found)
			return found
		}
		if radius == limit {
			v.reach = limit
			return r.near
		}
	}
}

func furthest(found []grid.Near) float64 {
	var squared float32
	for _, near := range found {
		if near.DistanceSquared > squared {
			squared = near.DistanceSquared
		}
	}
	return math.Sqrt(float64(squared))
}

// keepCandidates drops what is too far, hidden or already wanted. It also turns
// the grid's indexes into the roster's.
func (r *Review) keepCandidates(radiusSquared float32) {
	kept := r.near[:0]
	for _, near := range r.near {
		near.Index = r.Roster.placed[near.Index]
		m := &r.marks[near.Index]
		// A table, since the processor could not predict a branch here.
		inSight := 0
		if m.shown == r.serial {
			inSight = 1
		}
		near.DistanceSquared *= [2]float32{1, keepShown * keepShown}[inSight]
		if near.DistanceSquared > radiusSquared || m.wanted == r.serial {
			continue
		}
		m.priority = r.priority(near.Index)
		if m.priority > 0 {
			kept = append(kept, near)
		}
	}
	r.near = kept
}
