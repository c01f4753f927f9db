package tile

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/outline"
)

// Halo is how many cells round a tile are sampled with it, so that neighbouring tiles agree on their border.
const Halo = 7

// Walker is what a tile is baked for.
type Walker struct {
	Radius, Height, Step float64
	// SlopeCos and SlopeTan are of the steepest floor.
	SlopeCos, SlopeTan float64
	// Strip makes a tile one cell deep, for a character that keeps its Z.
	Strip bool
}

// Cell returns the side of a cell.
func (w *Walker) Cell() float64 { return float64(w.Radius / 2) }

// Face is a triangle of the level.
type Face struct {
	geom.Tri
	// Cost is the cost of walking on the face: at least 1, and infinite where that is forbidden.
	Cost   float32
	OneWay bool
}

// Area gives a cost to the ground in a part of space.
type Area struct {
	Box  geom.Box
	Cost float32
	// Holds reports whether a character that stands at a point is in the area.
	Holds func(feet geom.Vec) bool
}

// Builder is the scratch space of one goroutine.
type Builder struct {
	Walker
	// Spend is told of each piece of work, as an estimate of its time. It may pause the build.
	Spend func(time.Duration)

	cell float64
	// origin is the corner of the halo. Heights are kept relative to it.
	origin geom.Vec
	// width and depth count columns, with the halo. haloZ is zero in a strip.
	width, depth, haloZ int
	// lowestHit and firstFloor begin each column's lists.
	lowestHit, firstFloor []int32
	hits                  []hit
	floors                []floor
	// owner is the floor in each column that a sheet took last.
	owner []int32
	// members are the floors of the sheet that is growing, and sloped wait to join it.
	// lowest and highest are the range of its heights.
	members, sloped []int32
	lowest, highest float32
}

// Build bakes the tile with this lowest corner, from what is in the tile and its halo. It returns nil if nothing is walkable.
func (b *Builder) Build(corner geom.Vec, faces []Face, areas []Area) *Tile {
	if len(faces) == 0 {
		return nil
	}
	b.cell = b.Cell()
	b.width, b.depth, b.haloZ = Cells+2*Halo, Cells+2*Halo, Halo
	if b.Strip {
		b.depth, b.haloZ = 1, 0
	}
	b.origin = corner.Sub(geom.Vec{X: Halo, Z: float64(b.haloZ)}.Scale(b.cell))
	t := &Tile{x: corner.X, z: corner.Z, perBucket: bucketsAcross / (Cells * b.cell)}
	var regions []outline.Region
	if len(areas) == 0 {
		regions = b.plain(t, faces)
	}
	if regions == nil {
		b.sample(faces)
		b.findFloors()
		b.bridgeGaps()
		b.price(areas)
		b.connect()
		b.closeNearLedges()
		b.closeNearWalls(faces)
		regions = b.findSheets(t)
	}
	if len(regions) == 0 {
		return nil
	}
	if b.Strip {
		b.addPolygons(t, outline.ExactPolygons(regions))
	} else {
		b.addPolygons(t, outline.Polygons(regions))
	}
	t.index()
	b.Spend(time.Duration(len(t.Polygons)) * 3 * time.Microsecond)
	return t
}

// pace accounts for step i of a long loop, in batches.
func (b *Builder) pace(i int, each time.Duration) {
	const batch = 1024
	if i%batch == batch-1 {
		b.Spend(batch * each)
	}
}

func (b *Builder) addPolygons(t *Tile, polygons []outline.Polygon) {
	count := 0
	for _, p := range polygons {
		count += len(p.Vertices)
	}
	vertices := make([]Vertex, 0, count)
	t.Polygons = make([]Polygon, len(polygons))
	for i, from := range polygons {
		p, s, first := &t.Polygons[i], &t.Sheets[from.Region], len(vertices)
		*p = Polygon{Sheet: int32(from.Region), MinX: math.Inf(1), MinZ: math.Inf(1), MaxX: math.Inf(-1), MaxZ: math.Inf(-1)}
		for _, v := range from.Vertices {
			x, z := t.x+float64(float64(v.X)*b.cell/outline.Unit), t.z+float64(float64(v.Z)*b.cell/outline.Unit)
			vertices = append(vertices, Vertex{Vec: geom.Vec{X: x, Y: s.Height(x, z), Z: z}, Across: v.Across, OnWall: v.OnWall})
			p.MinX, p.MinZ, p.MaxX, p.MaxZ = min(p.MinX, x), min(p.MinZ, z), max(p.MaxX, x), max(p.MaxZ, z)
			s.Box.Include(vertices[len(vertices)-1].Vec)
		}
		p.Vertices = vertices[first:]
		for k := range p.Vertices {
			v := &p.Vertices[k]
			along := p.Next(k).Sub(v.Vec).Flat().Unit()
			v.InX, v.InZ = -along.Z, along.X
		}
		if s.End == 0 {
			s.First = int32(i)
		}
		s.End = int32(i) + 1
	}
}
