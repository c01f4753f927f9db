package gltffile

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

const (
	// maxHullWork limits the tests of a point against a face, in all of a file's convex hulls.
	maxHullWork = 400_000_000
	// A hull is found on a lattice of up to 1<<latticeBits steps a side, where every test is exact
	// in an int64. In floats, the many corners that nearly share a plane would tear the hull.
	latticeBits = 20
)

// corner is a point of the lattice.
type corner [3]int64

func (a corner) sub(b corner) corner { return corner{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }
func (a corner) dot(b corner) int64  { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// face is a triangle of a hull, wound outwards.
type face struct {
	corners [3]corner
	normal  corner
}

func newFace(a, b, c corner) face {
	u, v := b.sub(a), c.sub(a)
	return face{[3]corner{a, b, c}, corner{u[1]*v[2] - u[2]*v[1], u[2]*v[0] - u[0]*v[2], u[0]*v[1] - u[1]*v[0]}}
}

// height is positive for a point outside the face's plane.
func (f *face) height(p corner) int64 { return f.normal.dot(p.sub(f.corners[0])) }

// hull returns the convex hull of some triangles, with the first one's material. Flat triangles are returned as they are.
func (f *file) hull(g collision.Geometry) (collision.Geometry, error) {
	points, place := latticeOf(g)
	faces := firstFaces(points)
	if faces == nil {
		return g, nil
	}
	for _, p := range points {
		if f.hullWork += len(faces); f.hullWork > maxHullWork {
			return nil, load.TooLarge("its convex hull is too intricate: give it a simpler mesh")
		}
		faces = grow(faces, p)
	}
	var hull collision.Geometry
	for _, side := range faces {
		hull = load.Append(hull, place(side.corners[0]), place(side.corners[1]), place(side.corners[2]), g[0].Material)
	}
	return hull, nil
}

// latticeOf returns each corner once, and the way back to metres. The furthest from the middle
// come first, so that few faces are made only to be removed.
func latticeOf(g collision.Geometry) (points []corner, place func(corner) mgl64.Vec3) {
	const least = 1e-6 // metres
	var box load.Bounds
	box.AddGeometry(g, 0)
	size := box.Max.Sub(box.Min)
	_, bits := math.Frexp(max(size[0], size[1], size[2], least))
	step := math.Ldexp(1, bits-latticeBits)
	snap := func(p mgl64.Vec3) (c corner) {
		for i := range c {
			c[i] = int64(math.Round((p[i] - box.Min[i]) / step))
		}
		return c
	}
	for _, t := range g {
		points = append(points, snap(t.A), snap(t.B), snap(t.C))
	}
	middle := snap(exact.Lerp(box.Min, box.Max, 0.5))
	slices.SortFunc(points, func(p, q corner) int {
		p, q = p.sub(middle), q.sub(middle)
		return cmp.Or(cmp.Compare(q.dot(q), p.dot(p)), slices.Compare(p[:], q[:]))
	})
	return slices.Compact(points), func(c corner) mgl64.Vec3 {
		return exact.AddScaled(box.Min, mgl64.Vec3{float64(c[0]), float64(c[1]), float64(c[2])}, step)
	}
}

// firstFaces returns a tetrahedron, or nil if the points are in one plane.
func firstFaces(points []corner) []face {
	if len(points) < 4 {
		return nil
	}
	a, b := points[0], points[1]
	third := slices.IndexFunc(points, func(p corner) bool { return newFace(a, b, p).normal != corner{} })
	if third < 0 {
		return nil
	}
	faces := []face{newFace(a, b, points[third]), newFace(b, a, points[third])}
	fourth := slices.IndexFunc(points, func(p corner) bool { return faces[0].height(p) != 0 })
	if fourth < 0 {
		return nil
	}
	return grow(faces, points[fourth])
}

// grow replaces the faces that a point is outside by a fan from the point to their rim.
func grow(faces []face, p corner) []face {
	var edges [][2]corner
	faces = slices.DeleteFunc(faces, func(f face) bool {
		isSeen := f.height(p) > 0
		for i := 0; isSeen && i < 3; i++ {
			edges = append(edges, [2]corner{f.corners[i], f.corners[(i+1)%3]})
		}
		return isSeen
	})
	removed := make(map[[2]corner]bool, len(edges))
	for _, e := range edges {
		removed[e] = true
	}
	for _, e := range edges {
		if !removed[[2]corner{e[1], e[0]}] {
			faces = append(faces, newFace(e[0], e[1], p))
		}
	}
	return faces
}
