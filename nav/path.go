package nav

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Status says how far a path gets.
type Status uint8

const (
	// OffMesh is a start that is not near the mesh. The path has no corners.
	OffMesh Status = iota
	// Partial is a goal that cannot be reached. The path ends at the nearest point that can.
	Partial
	// Complete is a path to the goal.
	Complete
)

// String returns the status in lower case.
func (s Status) String() string {
	return [...]string{"off the mesh", "partial", "complete", "unknown"}[min(s, Complete+1)]
}

// Path is a way across a mesh.
type Path struct {
	// Corners begins with the start and ends with the goal, each put on the mesh.
	// They are the turns in plan: between two of them the ground may rise and fall.
	Corners []Corner
	Status  Status
	// Version is that of the mesh when the path was found.
	Version uint64
}

// Corner is a point of a path.
type Corner struct {
	Position mgl64.Vec3
	// Link leads to the next corner. If it is nil, the way there is a straight walk.
	Link *Link
}

// Length returns the sum of the distances from corner to corner.
func (p *Path) Length() (length float64) {
	for i := 1; i < len(p.Corners); i++ {
		length += p.Corners[i].Position.Sub(p.Corners[i-1].Position).Len()
	}
	return length
}

// Path finds a way between two points, and returns its status. It reuses the memory of dst.
// The way is close to the cheapest, but not always the cheapest.
func (q *Query) Path(dst *Path, from, to mgl64.Vec3) Status {
	q.begin()
	start, end, status := q.ends(from, to)
	dst.Corners, dst.Status, dst.Version = dst.Corners[:0], status, q.version
	if status == OffMesh {
		return status
	}
	if !q.search(start, end, true, math.Inf(1)) {
		dst.Status, end = Partial, start
	}
	walked := 0
	for i, p := range q.corridor {
		if p.link != nil {
			dst.Corners = q.appendWalk(dst.Corners, start, p.left, q.corridor[walked:i])
			dst.Corners[len(dst.Corners)-1].Link = p.link
			start, walked = place{p.right, p.to}, i+1
		}
	}
	dst.Corners = q.appendWalk(dst.Corners, start, end.Vec, q.corridor[walked:])
	return dst.Status
}

// bend is a corner of a walk.
type bend struct {
	place
	// free says that no wall forces it.
	free bool
}

// appendWalk appends the corners of a walk through portals, with both of its ends.
func (q *Query) appendWalk(dst []Corner, start place, end geom.Vec, portals []*portal) []Corner {
	q.pullString(start, end, portals)
	last := start
	dst = append(dst, Corner{Position: start.Vec3()})
	for i, b := range q.bends {
		// The corridor may pass on the wrong side of a vertex in the open, such as the corner of a tile.
		if b.free {
			if _, clear := q.walk(last, q.bends[i+1].Vec, true); clear {
				continue
			}
		}
		last, dst = b.place, append(dst, Corner{Position: b.Vec3()})
	}
	return dst
}

// pullString is the funnel algorithm. It leaves in q.bends the corners after the start of the shortest line through the portals.
func (q *Query) pullString(start place, end geom.Vec, portals []*portal) {
	const same = 1e-12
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
			b = bend{place{portals[i].left, portals[i].to}, portals[i].leftFree}
		case cross(right, l) < -same:
			i = rightAt
			b = bend{place{portals[i].right, portals[i].to}, portals[i].rightFree}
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
	q.bends = append(q.bends, bend{place: place{Vec: end}})
}
