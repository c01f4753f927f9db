package nav

import (
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// bend is a corner of a walk, at one end of one of its portals.
type bend struct {
	geom.Vec
	portal int
	onLeft bool
	// free says that no wall forces it.
	free bool
}

// same is the square of the distance within which two vertices are one.
const same = 1e-12

// appendWalk appends the corners of a walk through portals, with both of its ends.
func (q *Query) appendWalk(dst []Corner, start place, end geom.Vec, portals []*portal) []Corner {
	q.pullString(start, end, portals)
	if slices.ContainsFunc(q.bends, func(b bend) bool { return b.free }) && q.slipPastFreeBends(start.ref, portals) {
		portals = q.rerouted
		q.pullString(start, end, portals)
	}
	dst = append(dst, Corner{Position: start.Vec3()})
	q.bends = append(q.bends, bend{Vec: end})
	for i, b := range q.bends[:len(q.bends)-1] {
		// A long walk over open ground may still pass on the wrong side of some vertices.
		if b.free {
			if _, clear := q.walk(start, q.bends[i+1].Vec, true); clear {
				continue
			}
		}
		start, dst = place{b.Vec, portals[b.portal].to}, append(dst, Corner{Position: b.Vec3()})
	}
	return append(dst, Corner{Position: end.Vec3()})
}

// slipPastFreeBends leaves in q.rerouted the portals of a walk that passes on the other side of each vertex in the open,
// such as the corner of a tile, that it now bends round. It reports whether there was any.
func (q *Query) slipPastFreeBends(start ref, portals []*portal) (changed bool) {
	q.rerouted = q.rerouted[:0]
	bends := q.bends
	for i, p := range portals {
		q.pass(start, p)
		if len(bends) == 0 || bends[0].portal != i {
			continue
		}
		// A full turn round the vertex the other way undoes the part that was made, and leaves the rest.
		if bends[0].free && q.circle(p.to, &bends[0]) {
			for _, round := range q.fan {
				q.pass(start, round)
			}
			changed = true
		}
		bends = bends[1:]
	}
	return changed
}

// pass adds a portal to q.rerouted, or takes off the last one if this leads back through it.
func (q *Query) pass(start ref, p *portal) {
	n := len(q.rerouted)
	if n > 1 {
		start = q.rerouted[n-2].to
	}
	if n > 0 && p.to == start {
		q.rerouted = q.rerouted[:n-1]
	} else {
		q.rerouted = append(q.rerouted, p)
	}
}

// circle leaves in q.fan the portals of one turn round a bend's vertex, against the way that the walk turns.
// It reports false if a wall or dearer ground is in the way.
func (q *Query) circle(from ref, b *bend) bool {
	const mostPolygons = 32
	q.fan = q.fan[:0]
	for at := from; len(q.fan) < mostPolygons; {
		n, count := q.node(at), len(q.fan)
		for i := range n.walks {
			p := &n.portals[i]
			end := &p.left
			if b.onLeft {
				end = &p.right
			}
			if end.Sub(b.Vec).Flat().Len2() < same {
				at, q.fan = p.to, append(q.fan, p)
				break
			}
		}
		if len(q.fan) == count || q.node(at).cost != n.cost {
			return false
		}
		if at == from {
			return true
		}
	}
	return false
}

// pullString is the funnel algorithm. It leaves in q.bends the corners between the ends of the shortest line through the portals.
func (q *Query) pullString(start place, end geom.Vec, portals []*portal) {
	q.bends = q.bends[:0]
	// left and right are the sides of the funnel, from its apex. A side of zero is open.
	var left, right geom.Vec
	apex, leftAt, rightAt := start.Vec, 0, 0
	for i := 0; i <= len(portals); i++ {
		l, r := end.Sub(apex), end.Sub(apex)
		if i < len(portals) {
			l, r = portals[i].left.Sub(apex), portals[i].right.Sub(apex)
			if math.Abs(cross(l, r)) < 1e-7 && l.FlatDot(r) <= 1e-7 && i == leftAt && i == rightAt {
				leftAt, rightAt = i+1, i+1 // the apex is on this portal, so it is through already
				continue
			}
		}
		var b bend
		switch {
		case cross(left, r) > same:
			i = leftAt
			b = bend{portals[i].left, i, true, portals[i].leftFree}
		case cross(right, l) < -same:
			i = rightAt
			b = bend{portals[i].right, i, false, portals[i].rightFree}
		default:
			if cross(left, l) <= 0 {
				left, leftAt = l, i
			}
			if cross(right, r) >= 0 {
				right, rightAt = r, i
			}
			continue
		}
		q.bends = append(q.bends, b)
		apex, left, right, leftAt, rightAt = b.Vec, geom.Vec{}, geom.Vec{}, i+1, i+1
	}
	if n := len(q.bends); n > 0 && end.Sub(apex).Flat().Len2() < same {
		q.bends = q.bends[:n-1]
	}
}
