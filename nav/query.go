package nav

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Query asks questions of a mesh. Each goroutine needs its own. It allocates only while its
// buffers grow, and each call sees one version of the mesh.
//
// Every position is the position of a character's feet. A position that is off the mesh counts as the
// nearest place on the mesh within 3.5 radii (and at least 1 m), or else as the ground straight below.
type Query struct {
	mesh *Mesh
	// graph is the version that the present call reads.
	*graph
	// mark tells the visits and islandMarks of the present search from older ones.
	mark        uint32
	visits      []visit
	islandMarks []uint32
	open        heap
	reached     []int32
	nearby      []ref
	// corridor is what the search has found. The others are for straightening it.
	corridor, rerouted, fan []*portal
	bends                   []bend
}

// NewQuery returns a Query for one goroutine.
func (m *Mesh) NewQuery() *Query { return &Query{mesh: m} }

// begin starts every public method.
func (q *Query) begin() {
	if g := q.mesh.current.Load(); g != q.graph {
		q.use(g)
	}
}

func (q *Query) use(g *graph) {
	q.graph = g
	if len(q.visits) < g.nodeCount {
		q.visits = make([]visit, g.nodeCount+g.nodeCount/4)
	}
	if len(q.islandMarks) < len(g.islands) {
		q.islandMarks = make([]uint32, 2*len(g.islands))
	}
}

// restart forgets the marks of the last search.
func (q *Query) restart() {
	if q.mark++; q.mark == 0 {
		clear(q.visits)
		clear(q.islandMarks)
		q.mark = 1
	}
}

// Nearest returns the nearest point of the mesh, if there is one within a reach.
func (q *Query) Nearest(p mgl64.Vec3, reach float64) (mgl64.Vec3, bool) {
	q.begin()
	target := q.point(p)
	if at, ok := q.under(target, min(reach, q.walker.Radius/2)); ok {
		return at.Vec3(), true
	}
	// A search that widens looks at few tiles, however great the reach.
	for within := q.snap; ; within *= 4 {
		if at, ok := q.nearest(target, min(within, reach)); ok || !(within < min(reach, 8*maxReach)) {
			return at.Vec3(), ok
		}
	}
}

// NearestReachable returns where Path would end and with what status, without the search for a path.
func (q *Query) NearestReachable(from, to mgl64.Vec3) (mgl64.Vec3, Status) {
	q.begin()
	_, end, status := q.ends(from, to)
	return end.Vec3(), status
}

// ends returns the places where a path begins and ends.
func (q *Query) ends(from, to mgl64.Vec3) (start, end place, status Status) {
	start, ok := q.locateStart(q.point(from))
	if !ok {
		return start, end, OffMesh
	}
	target := q.point(to)
	if !target.Within(math.MaxFloat32) {
		return start, start, Partial
	}
	goal := int32(noIsland)
	if end, ok = q.locate(target); ok {
		goal = q.island(end.ref)
	}
	if q.spread(q.island(start.ref), goal) {
		return start, end, Complete
	}
	return start, q.nearestReached(target), Partial
}

// Edge is a part of the mesh's boundary.
type Edge struct {
	A, B mgl64.Vec3
	// Inward is the unit (x, z) that points to the walkable side.
	Inward mgl64.Vec2
}

// Edges appends the boundary edges that are within a horizontal radius of p, on the ground that p can walk to
// within that radius. The mesh already allows for the capsule, so the edges are limits for the capsule's centre.
func (q *Query) Edges(dst []Edge, p mgl64.Vec3, radius float64) []Edge {
	q.begin()
	centre := q.point(p)
	start, ok := q.locate(centre)
	if !ok {
		return dst
	}
	q.nearby = append(q.nearby[:0], start.ref)
	for i := 0; i < len(q.nearby); i++ {
		n := q.node(q.nearby[i])
		for k := range n.Vertices {
			a, b := &n.Vertices[k], n.Next(k)
			if a.IsWall() && (!q.walker.Strip || a.InX != 0) && isWithin(centre, radius, a.Vec, b.Vec) {
				dst = append(dst, Edge{a.Vec3(), b.Vec3(), mgl64.Vec2{a.InX, a.InZ}})
			}
		}
		for k := range n.walks {
			if out := &n.portals[k]; isWithin(centre, radius, out.left, out.right) && !slices.Contains(q.nearby, out.to) {
				q.nearby = append(q.nearby, out.to)
			}
		}
	}
	return dst
}

// isWithin reports whether the segment from a to b comes within a radius of p, in plan.
func isWithin(p geom.Vec, radius float64, a, b geom.Vec) bool {
	along, to := b.Sub(a).Flat(), p.Sub(a).Flat()
	return to.AddScaled(along, -geom.Clamp(to.Dot(along)/along.Len2(), 0, 1)).Len2() <= radius*radius
}
