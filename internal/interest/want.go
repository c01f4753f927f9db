package interest

import (
	"cmp"
	"math"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/grid"
	"github.com/surefoot-go/surefoot/internal/replica"
)

const (
	// keepShown shrinks the distance of what is in sight, so that nothing flickers at the edge.
	keepShown = 1 / 1.1
	// halfWeightAt is the distance at which an entity is sent half as often as one at hand.
	halfWeightAt = 30
)

func (r *Review) want(index int32, weight float32) {
	if m := &r.marks[index]; weight > 0 && m.wanted != r.serial && len(r.wanted) < replica.MaxSlots {
		m.wanted = r.serial
		m.weight = weight
		r.wanted = append(r.wanted, index)
	}
}

func (r *Review) priority(index int32) float32 {
	if r.Rules.Priority == nil {
		return 1
	}
	if priority := r.Rules.Priority(r.viewer.Client, r.Roster.Listings[index].Entity); priority > 0 {
		return float32(min(max(priority, 1/ownWeight), ownWeight))
	}
	return 0
}

func nearness(distanceSquared float32) float32 {
	const far = 1e8
	if distanceSquared > far {
		distanceSquared = far
	}
	return halfWeightAt / (halfWeightAt + float32(math.Sqrt(float64(distanceSquared))))
}

func (r *Review) wantArrivals() {
	for _, index := range r.Roster.arrivals {
		l := &r.Roster.Listings[index]
		switch distance := exact.Distance(l.Position, r.viewer.Viewpoint); {
		case r.audienceOf(index) != replica.Public:
			r.want(index, ownWeight)
		case !l.Placed:
			r.want(index, r.priority(index))
		case distance <= r.viewer.reach:
			r.want(index, r.priority(index)*nearness(float32(distance*distance)))
		}
	}
}

func (r *Review) wantAll() {
	if r.character >= 0 {
		r.want(r.character, ownWeight)
	}
	for _, index := range r.Roster.owned[r.viewer.Client] {
		r.want(index, ownWeight)
	}
	for _, index := range r.Roster.unplaced {
		r.want(index, r.priority(index))
	}
	for _, near := range r.nearest() {
		r.want(near.Index, r.marks[near.Index].weight*nearness(near.DistanceSquared))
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
		r.near = r.Roster.grid.Within(r.near[:0], v.Viewpoint, radius/keepShown)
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
		m.weight = r.priority(near.Index)
		if m.weight > 0 {
			kept = append(kept, near)
		}
	}
	r.near = kept
}
