// Package tile bakes one square of a level into convex polygons.
//
// It samples the level's floors on a grid of half the capsule's radius, joins neighbouring samples
// that a character can step between, and closes the samples that are too near a wall or a ledge.
// The open samples are grouped into sheets, which package outline covers with polygons.
package tile

import (
	"math"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/outline"
)

// Cells is the number of cells along a tile's side.
const Cells = 128

// What lies across an edge, if that is not a polygon of the same tile.
const (
	// Wall is ground that cannot be walked on.
	Wall = outline.Wall
	// Outside is walkable ground in the next tile.
	Outside = outline.Outside
)

// Tile is the walkable ground in one square. It never changes.
type Tile struct {
	Sheets   []Sheet
	Polygons []Polygon

	x, z, perBucket float64
	// buckets lists the polygons near each part of the tile, from starts[i] to starts[i+1].
	buckets, starts []int32
}

// Sheet is connected ground of one cost that nowhere lies over itself.
type Sheet struct {
	Box geom.Box
	// First and End are the range of its polygons.
	First, End int32
	Cost       float64
	OneWay     bool
	// Buried says that all of it seems to be inside a closed shape.
	Buried bool

	// heights is a grid from (x, z), in steps of rise above Box.Lo.Y. A flat sheet has none.
	heights       []uint16
	x, z, perCell float64
	rise          float64
	width, depth  int
}

const noHeight = math.MaxUint16

// Polygon is convex in plan, with its inside on the left of each edge: a turn from +X to +Z is a left turn.
type Polygon struct {
	Vertices               []Vertex
	MinX, MinZ, MaxX, MaxZ float64
	Sheet                  int32
}

// Vertex begins an edge of a Polygon.
type Vertex struct {
	geom.Vec
	// InX and InZ are the edge's unit normal, which points into the polygon.
	InX, InZ float64
	// Across is the polygon on the other side of the edge, or Wall or Outside.
	Across int32
	// OnWall says that a wall ends at the vertex.
	OnWall bool
}

// IsWall reports whether the edge is on the boundary of the mesh.
func (v *Vertex) IsWall() bool { return v.Across == Wall }

// Depth returns how far a point is on the inner side of the edge.
func (v *Vertex) Depth(x, z float64) float64 { return float64((x-v.X)*v.InX) + float64((z-v.Z)*v.InZ) }

// Next returns the vertex at which edge i ends.
func (p *Polygon) Next(i int) *Vertex {
	if i++; i == len(p.Vertices) {
		i = 0
	}
	return &p.Vertices[i]
}

// rounding is how far off an edge a point may be and still count as on it.
const rounding = 1e-6

// Contains reports whether a point is in the polygon or on its rim, in plan.
func (p *Polygon) Contains(x, z float64) bool {
	for i := range p.Vertices {
		if p.Vertices[i].Depth(x, z) < -rounding {
			return false
		}
	}
	return true
}

// Nearest returns the polygon's nearest point in plan.
func (p *Polygon) Nearest(x, z float64) (nearX, nearZ float64) {
	nearX, nearZ = x, z
	least := math.Inf(1)
	for i := range p.Vertices {
		// Of several edges in line, rounding must not leave out the nearest.
		if a := &p.Vertices[i]; a.Depth(x, z) < rounding {
			b := p.Next(i)
			along := geom.Clamp(float64((x-a.X)*a.InZ)-float64((z-a.Z)*a.InX), 0, float64((b.X-a.X)*a.InZ)-float64((b.Z-a.Z)*a.InX))
			px, pz := a.X+float64(along*a.InZ), a.Z-float64(along*a.InX)
			if d := float64((px-x)*(px-x)) + float64((pz-z)*(pz-z)); d < least {
				least, nearX, nearZ = d, px, pz
			}
		}
	}
	return nearX, nearZ
}

// Height returns the height of the ground at a point in one of the sheet's polygons.
func (s *Sheet) Height(x, z float64) float64 {
	if s.heights == nil {
		return s.Box.Lo.Y
	}
	column := min(max(int((x-s.x)*s.perCell), 0), s.width-1)
	row := min(max(int((z-s.z)*s.perCell), 0), s.depth-1)
	// A polygon may reach a little beyond the sheet's cells.
	for reach := 0; ; reach++ {
		for r := max(row-reach, 0); r <= min(row+reach, s.depth-1); r++ {
			for c := max(column-reach, 0); c <= min(column+reach, s.width-1); c++ {
				if h := s.heights[r*s.width+c]; h != noHeight {
					return s.Box.Lo.Y + float64(float64(h)*s.rise)
				}
			}
		}
	}
}

const bucketsAcross = 8

func (t *Tile) bucket(offset float64) int {
	return min(max(int(offset*t.perBucket), 0), bucketsAcross-1)
}

// Near returns at least the polygons that contain a point in plan.
func (t *Tile) Near(x, z float64) []int32 {
	if t.starts == nil {
		return t.buckets
	}
	i := t.bucket(z-t.z)*bucketsAcross + t.bucket(x-t.x)
	return t.buckets[t.starts[i]:t.starts[i+1]]
}

// index fills in the buckets.
func (t *Tile) index() {
	const few = 3
	if len(t.Polygons) <= few {
		t.buckets = []int32{0, 1, 2}[:len(t.Polygons)]
		return
	}
	var lists [bucketsAcross * bucketsAcross][]int32
	for i := range t.Polygons {
		p := &t.Polygons[i]
		for row := t.bucket(p.MinZ - t.z); row <= t.bucket(p.MaxZ-t.z); row++ {
			for column := t.bucket(p.MinX - t.x); column <= t.bucket(p.MaxX-t.x); column++ {
				lists[row*bucketsAcross+column] = append(lists[row*bucketsAcross+column], int32(i))
			}
		}
	}
	t.starts = make([]int32, 1, len(lists)+1)
	for _, list := range lists {
		t.buckets = append(t.buckets, list...)
		t.starts = append(t.starts, int32(len(t.buckets)))
	}
}
