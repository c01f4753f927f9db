package gltffile

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// shapeJSON is a physics shape. Its sizes are under the key that Type names or, in the first form, beside Type.
type shapeJSON struct {
	Type      string
	IsTrigger bool
	shapeSizes
	Box, Sphere, Capsule, Cylinder, Convex, Trimesh *shapeSizes
}

type shapeSizes struct {
	// Extents are half of Size.
	Size, Extents                           *mgl64.Vec3
	Radius, RadiusTop, RadiusBottom, Height *float64
	Mesh                                    *int
}

// collisionGeometry returns the triangles that a node collides with, given the triangles that it draws.
func (f *file) collisionGeometry(p *part, drawn collision.Geometry) (g collision.Geometry, err error) {
	if g = drawn; p.shape != nil {
		if g, err = f.shapeGeometry(p); err != nil {
			return nil, fmt.Errorf("its %.40q shape: %w", p.shape.Type, err)
		}
	}
	if p.convex {
		return f.hull(g)
	}
	return g, nil
}

func or[T any](given *T, otherwise T) T { return *cmp.Or(given, &otherwise) }

func (f *file) shapeGeometry(p *part) (collision.Geometry, error) {
	s := p.shape
	sizes := cmp.Or(map[string]*shapeSizes{
		"box": s.Box, "sphere": s.Sphere, "capsule": s.Capsule, "cylinder": s.Cylinder, "convex": s.Convex, "trimesh": s.Trimesh,
	}[s.Type], &s.shapeSizes)
	radius, height := or(sizes.Radius, 0.5), or(sizes.Height, 2)
	bottom, top := or(sizes.RadiusBottom, radius), or(sizes.RadiusTop, radius)
	half := or(sizes.Extents, exact.Scale(or(sizes.Size, mgl64.Vec3{1, 1, 1}), 0.5))
	if min(bottom, top, height, half[0], half[1], half[2]) < 0 {
		return nil, errors.New("a size is negative")
	}
	var local collision.Geometry
	switch s.Type {
	case "box":
		local = collision.Box(exact.Scale(half, -1), half)
	case "sphere":
		local = lathe(capsuleProfile(radius, radius, 0))
	case "capsule":
		// With one radius the height is from end to end. With two it is between the centres of the ends.
		between := max(0, height-radius-radius)
		if sizes.RadiusTop != nil || sizes.RadiusBottom != nil {
			between = or(sizes.Height, 1)
		}
		local = lathe(capsuleProfile(bottom, top, between/2))
	case "cylinder":
		local = lathe([]mgl64.Vec2{{0, -height / 2}, {bottom, -height / 2}, {top, height / 2}, {0, height / 2}})
	case "convex", "hull", "trimesh":
		m, err := f.mesh(or(sizes.Mesh, none))
		if err != nil {
			return nil, err
		}
		return f.geometry([]placement{{node: p.node, mesh: m, morph: m.morph, world: p.world, instances: instances{count: 1}}})
	default:
		return nil, errors.ErrUnsupported
	}
	return f.placeShape(local, &p.world)
}

func (f *file) placeShape(local collision.Geometry, world *transform) (g collision.Geometry, err error) {
	if f.triangles += len(local); f.triangles > f.options.MaxTriangles {
		return nil, load.TooManyTriangles(&f.options)
	}
	for _, t := range local {
		points := [3]mgl64.Vec3{t.A, t.B, t.C}
		if world.mirrors() {
			points[1], points[2] = points[2], points[1]
		}
		for i, point := range points {
			if points[i], err = load.Place(&f.options, world.point(point)); err != nil {
				return nil, err
			}
		}
		g = load.Append(g, points[0], points[1], points[2], "")
	}
	return g, nil
}

// sides is the number that a round shape has.
const sides = 16

// capsuleProfile returns distances from the axis and heights, from the bottom up. The ends' centres are at -half and half.
func capsuleProfile(bottom, top, half float64) (profile []mgl64.Vec2) {
	for end, radius := range [...]float64{bottom, top} {
		for step := range sides/4 + 1 {
			sin, cos := exact.SinCos(float64(90*(end-1)) + float64(float64(step*360)/sides))
			profile = append(profile, mgl64.Vec2{exact.Mul(radius, cos), exact.Mul(radius, sin) + exact.Mul(half, float64(2*end-1))})
		}
	}
	return profile
}

// lathe turns a profile about the Y axis.
func lathe(profile []mgl64.Vec2) (g collision.Geometry) {
	at := func(ring, side int) mgl64.Vec3 {
		sin, cos := exact.SinCos(float64(side%sides*360) / sides)
		return mgl64.Vec3{exact.Mul(profile[ring][0], sin), profile[ring][1], exact.Mul(profile[ring][0], cos)}
	}
	for ring := 1; ring < len(profile); ring++ {
		for side := range sides {
			g = load.Append(g, at(ring-1, side), at(ring-1, side+1), at(ring, side+1), "")
			g = load.Append(g, at(ring-1, side), at(ring, side+1), at(ring, side), "")
		}
	}
	return g
}
