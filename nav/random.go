package nav

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Random returns a random point that can be reached from a start, and is within a horizontal radius of the start. A
// radius of zero sets no limit. Equal areas are equally likely. It reports false if from is not near the mesh.
func (q *Query) Random(rng *rand.Rand, from mgl64.Vec3, radius float64) (mgl64.Vec3, bool) {
	const tries = 24
	q.begin()
	centre := q.point(from)
	start, ok := q.locateStart(centre)
	if !ok || !(radius >= 0) {
		return from, false
	}
	q.spread(q.island(start.ref), noIsland)
	if radius == 0 {
		return q.anywhere(rng).Vec3(), true
	}
	// The first way suits a disc that is mostly reachable, and the second a disc that holds most of what is.
	for range tries {
		if p, ok := q.inDisc(rng, centre, radius); ok {
			return p.Vec3(), true
		}
	}
	for range tries {
		if p := q.anywhere(rng); p.Sub(centre).Flat().Len() <= radius {
			return p.Vec3(), true
		}
	}
	return start.Vec3(), true
}

// inDisc draws a point of a disc, and returns one of the reached floors there, if there is any.
func (q *Query) inDisc(rng *rand.Rand, centre geom.Vec, radius float64) (p geom.Vec, found bool) {
	sin, cos := exact.SinCos(360 * rng.Float64())
	p = centre.AddScaled(geom.Vec{X: cos, Z: sin}, radius*math.Sqrt(rng.Float64()))
	if q.walker.Strip {
		p = centre.AddScaled(geom.Vec{X: radius}, float64(2*float64(rng.Float64()))-1)
	}
	floors := 0
	for at := range q.floorsAt(p) {
		if q.islandMarks[q.island(at.ref)] == q.mark {
			if floors++; rng.IntN(floors) == 0 {
				p.Y = at.Y
			}
		}
	}
	return p, floors > 0
}

// anywhere draws a point of the reached islands.
func (q *Query) anywhere(rng *rand.Rand) geom.Vec {
	total := 0.0
	// wins makes a choice among items that are seen one by one, in proportion to their weights.
	wins := func(weight float64) bool {
		total += weight
		return rng.Float64()*total <= weight
	}
	var sheet sheetRef
	for _, i := range q.reached {
		for _, s := range q.islands[i].sheets {
			if wins(q.wiring[s.tile].areas[s.index]) {
				sheet = s
			}
		}
	}
	var a, b, c geom.Vec
	total = 0
	for i := sheet.First; i < sheet.End; i++ {
		p := &q.ground[sheet.tile].Polygons[i]
		for k := 2; k < len(p.Vertices); k++ {
			if wins(max(fanArea(p, k), 0)) {
				a, b, c = p.Vertices[0].Vec, p.Vertices[k-1].Vec, p.Vertices[k].Vec
			}
		}
	}
	u, v := float64(rng.Float64()), float64(rng.Float64())
	if u+v > 1 {
		u, v = 1-u, 1-v
	}
	p := q.point(a.AddScaled(b.Sub(a), u).AddScaled(c.Sub(a), v).Vec3())
	p.Y = sheet.Height(p.X, p.Z)
	return p
}
