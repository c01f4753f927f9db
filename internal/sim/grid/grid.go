// Package grid finds the points near a place, among points that are all
// replaced at once.
package grid

import (
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Near is a point that a search found.
type Near struct {
	Index           int32
	DistanceSquared float32
}

// Grid hashes points into square columns. Set Cell before use.
type Grid struct {
	// Cell is a column's width in metres.
	Cell   float64
	points []point // by bucket
	starts []int32
}

type point struct {
	x, y, z      float64
	cellX, cellZ int32
	index        int32
}

func (g *Grid) cell(v float64) int32 {
	const limit = 1 << 30
	if v /= g.Cell; v > -limit {
		return int32(math.Floor(min(v, limit)))
	}
	return -limit
}

func (g *Grid) bucket(cellX, cellZ int32) int {
	return int((uint32(cellX) + uint32(cellZ)*0x9e3779b1) & uint32(len(g.starts)-2))
}

// Fill replaces the points.
func (g *Grid) Fill(positions []mgl64.Vec3) {
	buckets := 4 << bits.Len(uint(len(positions)))
	g.starts = slices.Grow(g.starts[:0], buckets+1)[:buckets+1]
	g.points = slices.Grow(g.points[:0], len(positions))[:len(positions)]
	clear(g.starts)
	for _, p := range positions {
		g.starts[g.bucket(g.cell(p[0]), g.cell(p[2]))]++
	}
	for i := range buckets {
		g.starts[i+1] += g.starts[i]
	}
	for i, p := range slices.Backward(positions) {
		cellX, cellZ := g.cell(p[0]), g.cell(p[2])
		start := &g.starts[g.bucket(cellX, cellZ)]
		*start--
		g.points[*start] = point{p[0], p[1], p[2], cellX, cellZ, int32(i)}
	}
}

// Within appends the points at most radius from centre, which may be infinite.
func (g *Grid) Within(found []Near, centre mgl64.Vec3, radius float64) []Near {
	found, _ = g.FirstWithin(found, centre, radius, math.MaxInt)
	return found
}

// FirstWithin is Within that stops once it has tested so many points, and reports whether it has finished.
// What it appends is the start of what Within appends.
func (g *Grid) FirstWithin(found []Near, centre mgl64.Vec3, radius float64, tests int) (_ []Near, finished bool) {
	x0, x1 := g.cell(centre[0]-radius), g.cell(centre[0]+radius)
	z0, z1 := g.cell(centre[2]-radius), g.cell(centre[2]+radius)
	width, rows, buckets := int64(x1)-int64(x0)+1, int64(z1)-int64(z0)+1, len(g.starts)-1
	if rows+width*rows/4 >= int64(len(g.points)) {
		return appendWithin(found, g.points[:min(tests, len(g.points))], centre, radius, nil), tests >= len(g.points)
	}
	for cellZ := z0; cellZ <= z1; cellZ++ {
		// The cells of a row have consecutive buckets, which may wrap round.
		for cellX := x0; cellX <= x1; {
			bucket := g.bucket(cellX, cellZ)
			cells := min(int(x1-cellX)+1, buckets-bucket)
			points := g.points[g.starts[bucket]:g.starts[bucket+cells]]
			if len(points) > 0 {
				found = appendWithin(found, points[:min(tests, len(points))], centre, radius, &run{cellX, cellZ, uint32(cells)})
			}
			if tests -= len(points); tests < 0 {
				return found, false
			}
			cellX += int32(cells)
		}
	}
	return found, true
}

// run is some consecutive cells of a row.
type run struct {
	cellX, cellZ int32
	cells        uint32
}

// appendWithin keeps the points in range, and in a run if one is given, since cells share buckets. A branch
// on that could not be predicted, so it writes every point and only counts conditionally, as partition does.
func appendWithin(found []Near, points []point, centre mgl64.Vec3, radius float64, in *run) []Near {
	count, limit := len(found), radius*radius
	found = slices.Grow(found, len(points))[:count+len(points)]
	for i := range points {
		p := &points[i]
		x, y, z := p.x-centre[0], p.y-centre[1], p.z-centre[2]
		squared := float64(x*x) + float64(y*y) + float64(z*z)
		found[count] = Near{p.index, float32(squared)}
		kept := one(squared <= limit)
		if in != nil {
			kept &= one(p.cellZ == in.cellZ) & one(uint32(p.cellX-in.cellX) < in.cells)
		}
		count += kept
	}
	return found[:count]
}

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Nearest reorders found and returns its n nearest, in no particular order.
func Nearest(found []Near, n int) []Near {
	if n >= len(found) {
		return found
	}
	for low, high := 0, len(found); low < n && n < high; {
		pivot := found[(low+high)/2].DistanceSquared
		if below := low + partition(found[low:high], pivot); below > low {
			if n < below {
				high = below
			} else {
				low = below
			}
		} else {
			// The pivot is the least, so its equals come first.
			low += max(1, partition(found[low:high], math.Nextafter32(pivot, float32(math.Inf(1)))))
		}
	}
	return found[:n]
}

// partition moves those nearer than the pivot to the front, and returns how many.
func partition(found []Near, pivot float32) (count int) {
	for i, near := range found {
		found[i], found[count] = found[count], near
		count += one(near.DistanceSquared < pivot)
	}
	return count
}
