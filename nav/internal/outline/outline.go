// Package outline turns the stepped outlines of regions on a grid into a few convex polygons.
//
// It simplifies the outlines without changing their topology (Douglas and Peucker's method, with
// Saalfeld's test), makes a constrained Delaunay triangulation, and merges the triangles as Hertel
// and Mehlhorn do. Coordinates are integers, so every predicate is exact.
package outline

// Unit is the side of a grid cell, in the units of a Point.
const Unit = 16

// What lies across an edge, if that is neither a region nor a polygon.
const (
	// Wall is ground that cannot be walked on.
	Wall = -1
	// Outside is walkable ground beyond the grid.
	Outside = -2
)

// Point is a place on the grid.
type Point struct{ X, Z int32 }

// Corner begins an edge of a Ring.
type Corner struct {
	Point
	// Across is the region on the other side of the edge, or Wall or Outside.
	Across int32

	keep bool
	// twin is the same corner in the ring of the region across.
	twin *Corner
	// chain and order place the corner in the run of edges that is being simplified.
	chain, order int32
}

// Ring is a closed outline with its region on the left: a turn from +X to +Z is a left turn.
// The rings of one region do not touch each other or themselves.
type Ring []Corner

// Region is one outer ring and its holes, in any order.
type Region []Ring

// Vertex begins an edge of a Polygon.
type Vertex struct {
	Point
	// Across is the index of the polygon on the other side of the edge, or Wall or Outside.
	Across int32
	// OnWall says that a wall ends at the vertex.
	OnWall bool
}

// Polygon is a convex part of a region, with its inside on the left of each edge.
type Polygon struct {
	Region   int
	Vertices []Vertex
}

// Polygons covers the regions with convex polygons, in the order of the regions. They may stray from the outlines by about a cell.
func Polygons(regions []Region) []Polygon {
	simplify(regions)
	if polygons, ok := cover(regions); ok {
		return polygons
	}
	return ExactPolygons(regions)
}

// ExactPolygons is Polygons for outlines that must be kept as they are.
func ExactPolygons(regions []Region) []Polygon {
	for _, region := range regions {
		for _, ring := range region {
			ring.keepAll()
		}
	}
	// Rings that touch nowhere can always be triangulated.
	polygons, _ := cover(regions)
	return polygons
}

func cover(regions []Region) (polygons []Polygon, ok bool) {
	type seam struct {
		region, across int32
		from, to       Point
	}
	type place struct{ polygon, vertex int }
	seams := map[seam]place{}
	ok = true
	var m mesh
	for r, region := range regions {
		if !m.triangulate(region) {
			ok = false
			continue
		}
		m.flip()
		m.retreat()
		m.merge()
		polygons = m.appendPolygons(polygons, r, func(polygon, vertex int, across int32, from, to Point) {
			seams[seam{int32(r), across, from, to}] = place{polygon, vertex}
		})
	}
	for s, at := range seams {
		if other, found := seams[seam{s.across, s.region, s.to, s.from}]; found {
			polygons[at.polygon].Vertices[at.vertex].Across = int32(other.polygon)
		}
	}
	return polygons, ok
}

// side is positive if c is left of the line from a to b. It is twice the area of the triangle.
func side(a, b, c Point) int64 {
	return int64(b.X-a.X)*int64(c.Z-a.Z) - int64(b.Z-a.Z)*int64(c.X-a.X)
}

func dot(a, b, c Point) int64 {
	return int64(b.X-a.X)*int64(c.X-a.X) + int64(b.Z-a.Z)*int64(c.Z-a.Z)
}

func distance2(a, b Point) int64 { return dot(a, b, b) }

func onSegment(a, b, p Point) bool { return side(a, b, p) == 0 && dot(p, a, b) <= 0 }
