package collision

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision/internal/polygon"
	"github.com/surefoot-go/surefoot/exact"
)

// shapeQuad appends a quadrilateral, less any half that has shrunk to a line.
func (g Geometry) shapeQuad(a, b, c, d mgl64.Vec3) Geometry {
	if a != b && b != c {
		g = append(g, Triangle{A: a, B: b, C: c})
	}
	if c != d && d != a {
		g = append(g, Triangle{A: a, B: c, C: d})
	}
	return g
}

// shapeWalls joins two rings, which wind counter-clockwise seen from beyond far.
func (g Geometry) shapeWalls(near, far []mgl64.Vec3) Geometry {
	polygon.Join(near, far, func(a, b, c mgl64.Vec3) { g = append(g, Triangle{A: a, B: b, C: c}) })
	return g
}

func (g Geometry) shapeMap(move func(mgl64.Vec3) mgl64.Vec3) Geometry {
	moved := make(Geometry, len(g))
	for i, t := range g {
		moved[i] = Triangle{A: move(t.A), B: move(t.B), C: move(t.C), Material: t.Material}
	}
	return moved
}

// shapeExtrude returns the solid that a flat ring sweeps between two offsets.
// end is the ring's triangulation.
func shapeExtrude(ring []mgl64.Vec3, end [][3]int, from, to mgl64.Vec3) Geometry {
	g := make(Geometry, 0, 2*len(end)+2*len(ring))
	polygon.Extrude(ring, end, from, to, func(a, b, c mgl64.Vec3) { g = append(g, Triangle{A: a, B: b, C: c}) })
	return g
}

func shapeLowerFirst(a, b mgl64.Vec3) (lower, upper mgl64.Vec3) {
	if a[1] > b[1] {
		return b, a
	}
	return a, b
}

// shapeIncline widens the solid under a profile that rises from foot to top.
func shapeIncline(shape string, foot, top mgl64.Vec3, width float64, profile []mgl64.Vec3) (Geometry, error) {
	if err := cmp.Or(
		shapeCheckPoint(shape, "foot", foot), shapeCheckPoint(shape, "top", top), shapeCheckSize(shape, "width", width),
	); err != nil {
		return nil, err
	}
	across := exact.Normalize(mgl64.Vec3{foot[2] - top[2], 0, top[0] - foot[0]})
	if foot[1] == top[1] || across == (mgl64.Vec3{}) {
		return nil, fmt.Errorf("%s: foot %v and top %v must differ both in height and along the ground", shape, foot, top)
	}
	ring := append([]mgl64.Vec3{{top[0], foot[1], top[2]}}, profile...)
	half := exact.Scale(across, width/2)
	return shapeExtrude(ring, polygon.AppendFan(nil, len(ring)), exact.Scale(half, -1), half), nil
}

// shapeFindCrossing returns the first corners of two edges that cross.
func shapeFindCrossing(outline []mgl64.Vec2) (first, second int, found bool) {
	straddles := func(a, b, c, d mgl64.Vec2) bool { return polygon.Side(a, b, c)*polygon.Side(a, b, d) < 0 }
	for i, a := range outline {
		for j := i + 2; j < len(outline); j++ {
			b, c, d := outline[i+1], outline[j], outline[(j+1)%len(outline)]
			if straddles(a, b, c, d) && straddles(c, d, a, b) {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}
