package motor

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// A one-way floor is never among the triangles that near returns, so nothing is
// stuck in one or pushed out of it. Only sweeps and drops ask for them, and take
// no contact that cannot be stood on.

// isOver reports whether the character is clear of a one-way floor, and on its upper side.
func (m *Motor) isOver(t *geom.Tri) bool {
	centre, least := m.pos.Raised(m.radius), m.radius-geom.OneWaySlack
	height := t.Height(centre)
	if height >= least {
		return true
	}
	if t.GapToPoint(centre).Len2() < least*least {
		return false
	}
	if m.Settings.FlatFoot {
		point, _ := t.NearestFromAbove(m.pos)
		return height > 0 && point.Y <= m.pos.Y+geom.OneWaySlack
	}
	// The round foot may have rolled over its edge.
	return height >= m.radius*m.slope.cos
}

// isOneWay reports whether a triangle from the last call of near is a one-way floor.
func (m *Motor) isOneWay(t *geom.Tri) bool {
	for _, floor := range m.world.floors {
		if floor == t {
			return true
		}
	}
	return false
}

// sweepFloors shortens a sweep at the first of the one-way floors that near has just found.
// treads are those of a flat foot.
func (m *Motor) sweepFloors(c *geom.Capsule, d vec, treads []*geom.Tri, hit *geom.Contact) {
	foot := *c
	foot.Length = 0
	for i := range m.world.floors {
		var met geom.Contact
		if !foot.Sweep(m.world.floors[i:i+1], d, &met) || met.Share >= hit.Share || !m.walkable(met.Normal) {
			continue
		}
		if len(treads) > 0 && !isOnFace(&met) {
			// A flat foot that is under a ledge's height has missed it.
			if _, isLedge := m.ledgeOn(met.Tri, m.pos.AddScaled(d, met.Share), treads); isLedge {
				continue
			}
		}
		*hit = met
	}
}

// dropOnFloors is given what a ball's drop has found, and prefers a one-way floor that is higher.
func (m *Motor) dropOnFloors(centre vec, radius, reach, y float64, found bool, hit *geom.Contact) (float64, bool) {
	var met geom.Contact
	// A foot that is sunk by the slack is still held.
	rest, held := m.world.dropper.Drop(m.world.floors, centre.Raised(geom.OneWaySlack), radius, reach+geom.OneWaySlack, &met)
	if held && m.walkable(met.Normal) && (!found || rest > y) {
		*hit = met
		return rest, true
	}
	return y, found
}

// dropThrough acts on Input.Drop. It sinks the character just so far into the floor
// that it is no longer over it, so any floor below still holds.
func (m *Motor) dropThrough() bool {
	if !m.Input.Drop || m.State.Mode != components.Walking || m.Proposal.Rooted || m.topDown() {
		return false
	}
	start, sink := m.pos, 3*geom.OneWaySlack/geom.Max(m.State.Floor[1], m.slope.cos)
	passed := m.world.passesFloors
	m.world.passesFloors = true
	var f footing
	onSolid := m.settle(sink, 0, &f)
	m.pos = start
	if !onSolid {
		m.slide(vec{Y: -sink})
		m.leaveGround(components.Falling)
		m.State.JumpBufferLeft = 0
	}
	m.world.passesFloors = passed
	return !onSolid
}
