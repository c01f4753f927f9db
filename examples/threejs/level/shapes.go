package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
)

type vec = mgl64.Vec3

var source = rand.New(rand.NewPCG(3, 7))

// random is from -1 to 1, and the same in every run.
func random() float64 { return 2*source.Float64() - 1 }

// around returns a point on a level circle. turns goes from 0 to 1.
func around(centre vec, radius, turns float64) vec {
	sin, cos := math.Sincos(2 * math.Pi * turns)
	return centre.Add(vec{radius * sin, 0, radius * cos})
}

// ring is one circle of a lathe. Its material goes down to the next ring, and rough is in metres.
type ring struct {
	y, radius, rough float64
	material         string
}

// lathe joins rings from the top down.
func lathe(at vec, sides int, rings ...ring) (g collision.Geometry) {
	var above []vec
	for i, r := range rings {
		points := make([]vec, sides)
		for side := range points {
			points[side] = around(at.Add(vec{0, r.y, 0}), r.radius+r.rough*random(), float64(side)/float64(sides))
		}
		for side := range above {
			next, upper := (side+1)%sides, rings[i-1]
			if r.radius > 0 {
				g = append(g, collision.Triangle{A: above[side], B: points[side], C: points[next], Material: upper.material})
			}
			if upper.radius > 0 {
				g = append(g, collision.Triangle{A: above[side], B: points[next], C: above[next], Material: upper.material})
			}
		}
		above = points
	}
	return g
}

func island(at vec, radius, depth float64) collision.Geometry {
	return lathe(at, 9+int(radius),
		ring{0, 0, 0, "grass"}, ring{0, radius, 0.1, "grass"}, ring{-0.4, radius + 0.15, 0.1, "earth"},
		ring{-0.25 * depth, 0.88 * radius, 0.06 * radius, "rock"}, ring{-0.6 * depth, 0.5 * radius, 0.1 * radius, "rock"}, ring{y: -depth},
	)
}

// lump is a rough ball with the given radii.
func lump(at, radii vec, material string) collision.Geometry {
	g := lathe(vec{}, 7, ring{1, 0, 0, material}, ring{0.65, 0.72, 0.1, material}, ring{0, 1, 0.1, material}, ring{-0.65, 0.72, 0.1, material}, ring{y: -1})
	for i := range g {
		for _, p := range []*vec{&g[i].A, &g[i].B, &g[i].C} {
			*p = vec{p[0] * radii[0], p[1] * radii[1], p[2] * radii[2]}
		}
	}
	return g.Turned(180 * random()).Moved(at)
}

func tree(at vec, size float64, leaves string) collision.Geometry {
	return slices.Concat(
		lathe(at, 6, ring{2.6 * size, 0.16 * size, 0, "bark"}, ring{0, 0.3 * size, 0, ""}),
		lump(at.Add(vec{0, 3.4 * size, 0}), vec{1.6, 1.3, 1.6}.Mul(size), leaves),
		lump(at.Add(vec{0.9 * size, 2.8 * size, 0.6}), vec{1, 0.8, 1}.Mul(size), leaves),
	)
}

func disc(at vec, radius, height float64, material string) collision.Geometry {
	return collision.Must(collision.Cylinder(at, radius, height, 16)).WithMaterial(material)
}

func arch(at vec, halfWidth, height float64) collision.Geometry {
	beam := func(overhang, y, thickness float64, material string) collision.Geometry {
		return collision.Box(vec{-halfWidth - overhang, y, -0.3}, vec{halfWidth + overhang, y + thickness, 0.3}).Moved(at).WithMaterial(material)
	}
	return slices.Concat(
		disc(at.Add(vec{-halfWidth, 0, 0}), 0.26, height, "coral"), disc(at.Add(vec{halfWidth, 0, 0}), 0.26, height, "coral"),
		beam(0.6, height-0.9, 0.28, "coral"), beam(1.1, height, 0.36, "bark"),
	)
}
