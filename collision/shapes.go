package collision

import "github.com/go-gl/mathgl/mgl64"

// Box returns the axis-aligned box between two opposite corners. Like every
// shape, its triangles wind counter-clockwise seen from outside.
func Box(from, to mgl64.Vec3) Geometry {
	x0, y0, z0 := min(from[0], to[0]), min(from[1], to[1]), min(from[2], to[2])
	x1, y1, z1 := max(from[0], to[0]), max(from[1], to[1]), max(from[2], to[2])
	base := [4]mgl64.Vec3{{x0, y0, z0}, {x0, y0, z1}, {x1, y0, z1}, {x1, y0, z0}}
	top := [4]mgl64.Vec3{{x0, y1, z0}, {x0, y1, z1}, {x1, y1, z1}, {x1, y1, z0}}
	g := make(Geometry, 0, 12).shapeQuad(top[0], top[1], top[2], top[3]).shapeQuad(base[3], base[2], base[1], base[0])
	for i := range 4 {
		g = g.shapeQuad(base[i], base[(i+1)%4], top[(i+1)%4], top[i])
	}
	return g
}

func (g Geometry) shapeQuad(a, b, c, d mgl64.Vec3) Geometry {
	return append(g, Triangle{A: a, B: b, C: c}, Triangle{A: a, B: c, C: d})
}
