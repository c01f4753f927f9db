package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// A flat foot is the round one, plus a rule: a ledge under any part of the capsule
// holds it at full height. Slopes and their crests are no ledges, and feel no different.

// treads returns the floors, solid or one-way, that a capsule's foot may touch on its way along d.
func (m *Motor) treads(c *geom.Capsule, d vec) []*geom.Tri {
	var b geom.Box
	c.BoundWay(d, &b)
	b.Grow(float64(m.radius*m.slope.tan) + m.radius) // for the ground that goes on from one
	w := &m.world
	w.treads = w.treads[:0]
	for _, t := range m.near(&b) {
		if math.Abs(t.Normal.Y) >= m.slope.cos {
			w.treads = append(w.treads, t)
		}
	}
	w.treads = append(w.treads, w.floors...)
	return w.treads
}

// ledgeOn returns the point of a tread that would hold a flat foot, whatever its height.
func (m *Motor) ledgeOn(t *geom.Tri, foot vec, treads []*geom.Tri) (vec, bool) {
	// The margin keeps out the faces that are buried in a wall which the capsule touches.
	reach := m.radius - stepAllowance
	point, away2 := t.NearestFromAbove(foot)
	if away2 == 0 || away2 >= reach*reach {
		return point, false
	}
	for _, ground := range treads {
		under, away2 := ground.NearestFromAbove(foot)
		goesOn := away2 == 0 && math.Abs(under.Y-point.Y) <= m.radius*m.slope.tan && ground.PlaneAt(point) >= point.Y-stepAllowance
		if goesOn {
			return point, false
		}
	}
	return point, true
}

// settleFlat lowers the character by at most reach onto a ledge or any other
// footing. A ledge that the round foot has caught a little low lifts it.
func (m *Motor) settleFlat(reach, wander float64, f *footing) bool {
	start := m.pos
	highest := start.Y + float64(m.radius*(1-m.slope.cos)) + stepAllowance
	var ledge geom.Contact
	c := m.capsule()
	treads := m.treads(&c, vec{Y: -reach})
	for _, t := range treads {
		point, holds := m.ledgeOn(t, start, treads)
		if holds && point.Y <= highest && point.Y >= start.Y-reach-geom.Slack && (ledge.Tri == nil || point.Y > ledge.Point.Y) {
			ledge = geom.Contact{Tri: t, Normal: geom.Up, Point: point}
		}
	}
	if ledge.Tri == nil {
		return m.settleRound(reach, wander, f)
	}
	var held footing
	m.describe(&ledge, &held)
	if ledge.Point.Y > start.Y {
		m.rise(ledge.Point.Y - start.Y)
		if m.pos.Y < ledge.Point.Y-geom.Slack {
			m.pos = start // under a low roof
			return m.settleRound(reach, wander, f)
		}
	} else if m.settleRound(start.Y-ledge.Point.Y, wander, f) && m.pos.Y > ledge.Point.Y+geom.Slack {
		return true
	} else if m.isPropped(start, start.Y-ledge.Point.Y) {
		m.pos = start
		return m.settleRound(start.Y-ledge.Point.Y, wander, f)
	}
	m.pos, *f = start, held
	m.pos.Y = ledge.Point.Y
	return true
}

// isPropped reports whether something stops the round foot from coming straight down by a distance.
func (m *Motor) isPropped(from vec, distance float64) bool {
	if distance <= geom.Slop {
		return false
	}
	var hit geom.Contact
	y, found := m.drop(from.Raised(m.radius), m.radius, distance, &hit)
	return found && y-m.radius > from.Y-distance+stepAllowance
}

// sweepLedges shortens a downward sweep at the first ledge that the foot comes onto.
func (m *Motor) sweepLedges(treads []*geom.Tri, d vec, hit *geom.Contact) {
	for _, t := range treads {
		// On a tread that slopes, where the foot comes level with it depends on that very place.
		share := 0.0
		for range 3 {
			point, _ := t.NearestFromAbove(m.pos.AddScaled(d, share))
			share = geom.Clamp((point.Y-m.pos.Y)/d.Y, 0, 1)
		}
		if share >= hit.Share {
			continue
		}
		foot := m.pos.AddScaled(d, share)
		if point, holds := m.ledgeOn(t, foot, treads); holds && math.Abs(point.Y-foot.Y) <= stepAllowance && !isAlong(t, d) {
			*hit = geom.Contact{Tri: t, Normal: geom.Up, Point: point, Share: share}
		}
	}
}

// isAlong reports whether d goes down no faster than a tread does.
func isAlong(t *geom.Tri, d vec) bool {
	return d.Dot(t.Normal)*t.Normal.Y > -geom.Slop*geom.Slop
}
