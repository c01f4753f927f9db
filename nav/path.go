package nav

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
)

// Status says how far a path gets.
type Status uint8

const (
	// OffMesh is a start that is not near the mesh. The path has no corners.
	OffMesh Status = iota
	// Partial is a goal that cannot be reached. The path ends at the nearest reachable point.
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
	// Corners begins with the start and ends with the goal, each put on the mesh. They are the turns as
	// seen from above: between two corners the ground may rise and fall.
	Corners []Corner
	Status  Status
	// Version is Mesh.Version when the path was found.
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
		length += exact.Len(p.Corners[i].Position.Sub(p.Corners[i-1].Position))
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
