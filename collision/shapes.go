package collision

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision/internal/polygon"
	"github.com/surefoot-go/surefoot/exact"
)

const (
	// shapeMaxParts limits the steps, sides or corners of a shape.
	shapeMaxParts = 4096
	// shapeMaxCells limits a heightfield or a tile grid.
	shapeMaxCells = 2_000_000
)

// Must returns g, and panics if err is not nil. It is for shapes and meshes whose sizes are
// written in the code: Must(Ramp(foot, top, 2)).
func Must[T Geometry | *Mesh](g T, err error) T {
	if err != nil {
		panic(err)
	}
	return g
}

// Box returns the axis-aligned box between two opposite corners. If it has no
// thickness, it is a sheet. Like every shape, its triangles wind
// counter-clockwise seen from outside.
func Box(from, to mgl64.Vec3) Geometry {
	x0, y0, z0 := min(from[0], to[0]), min(from[1], to[1]), min(from[2], to[2])
	x1, y1, z1 := max(from[0], to[0]), max(from[1], to[1]), max(from[2], to[2])
	base := [4]mgl64.Vec3{{x0, y0, z0}, {x0, y0, z1}, {x1, y0, z1}, {x1, y0, z0}}
	top := [4]mgl64.Vec3{{x0, y1, z0}, {x0, y1, z1}, {x1, y1, z1}, {x1, y1, z0}}
	g := make(Geometry, 0, 12).shapeQuad(top[0], top[1], top[2], top[3]).shapeQuad(base[3], base[2], base[1], base[0])
	return g.shapeWalls(base[:], top[:])
}

// Ramp returns a solid wedge. Its slope runs from foot, the middle of its lower
// edge, to top, the middle of its upper edge.
func Ramp(foot, top mgl64.Vec3, width float64) (Geometry, error) {
	foot, top = shapeLowerFirst(foot, top)
	return shapeIncline("ramp", foot, top, width, []mgl64.Vec3{foot, top})
}

// Stairs returns a solid flight of equal steps. foot is the middle of the first
// riser's lower edge, and top is the middle of the last tread's far edge.
func Stairs(foot, top mgl64.Vec3, width float64, steps int) (Geometry, error) {
	if err := shapeCheckCount("stairs", "steps", steps, 1); err != nil {
		return nil, err
	}
	foot, top = shapeLowerFirst(foot, top)
	profile := []mgl64.Vec3{foot}
	for i := range steps {
		from := profile[len(profile)-1]
		to := exact.Lerp(foot, top, float64(i+1)/float64(steps))
		profile = append(profile, mgl64.Vec3{from[0], to[1], from[2]}, to)
	}
	return shapeIncline("stairs", foot, top, width, profile)
}

// Cylinder returns an upright cylinder that stands on base. Its corners lie on
// the circle, the first of them towards -Z.
func Cylinder(base mgl64.Vec3, radius, height float64, sides int) (Geometry, error) {
	if err := cmp.Or(
		shapeCheckPoint("cylinder", "base", base), shapeCheckSize("cylinder", "radius", radius),
		shapeCheckSize("cylinder", "height", height), shapeCheckCount("cylinder", "sides", sides, 3),
	); err != nil {
		return nil, err
	}
	ring := make([]mgl64.Vec3, sides)
	for i := range ring {
		ring[i] = exact.AddScaled(base, exact.Forward(float64(360*i)/float64(sides)), radius)
	}
	return shapeExtrude(ring, polygon.AppendFan(nil, sides), mgl64.Vec3{}, mgl64.Vec3{0, height, 0}), nil
}

// Prism returns an upright solid between the heights bottom and top. Its outline
// is a list of (x, z) corners in either direction. It may be concave, but must
// not cross itself.
func Prism(outline []mgl64.Vec2, bottom, top float64) (Geometry, error) {
	if err := shapeCheckCount("prism", "the number of corners", len(outline), 3); err != nil {
		return nil, err
	}
	if err := shapeCheckSize("prism", "top minus bottom", top-bottom); err != nil {
		return nil, err
	}
	ring := make([]mgl64.Vec3, len(outline))
	for i, p := range outline {
		ring[i] = mgl64.Vec3{p[0], 0, p[1]}
		if !shapeFinite(ring[i][:]...) {
			return nil, fmt.Errorf("prism: corner %d is %v: it must be finite", i, p)
		}
	}
	if i, j, found := shapeFindCrossing(outline); found {
		return nil, fmt.Errorf("prism: the edges after corners %d and %d cross", i, j)
	}
	if polygon.Normal(ring)[1] == 0 {
		return nil, fmt.Errorf("prism: the outline of %d corners has no area", len(outline))
	}
	end, ok := new(polygon.Cutter).Cut(ring)
	if !ok {
		return nil, fmt.Errorf("prism: the outline of %d corners is too intricate: split it", len(outline))
	}
	return shapeExtrude(ring, end, mgl64.Vec3{0, bottom, 0}, mgl64.Vec3{0, top, 0}), nil
}

// Heightfield returns a sheet of terrain that faces up. The sample
// heights[row][column] lies at x = column*spacing and z = row*spacing.
func Heightfield(heights [][]float64, spacing float64) (Geometry, error) {
	if err := shapeCheckSize("heightfield", "spacing", spacing); err != nil {
		return nil, err
	}
	if len(heights) < 2 || len(heights[0]) < 2 {
		return nil, errors.New("heightfield: heights needs at least 2 rows of 2 samples")
	}
	rows, columns := len(heights)-1, len(heights[0])-1
	if rows > shapeMaxCells/columns {
		return nil, fmt.Errorf("heightfield: %d by %d is more than %d cells", columns, rows, shapeMaxCells)
	}
	for z, row := range heights {
		if len(row) != columns+1 {
			return nil, fmt.Errorf("heightfield: row %d has %d samples, but row 0 has %d", z, len(row), columns+1)
		}
		if x := slices.IndexFunc(row, func(y float64) bool { return !shapeFinite(y) }); x >= 0 {
			return nil, fmt.Errorf("heightfield: heights[%d][%d] is %v: it must be finite", z, x, row[x])
		}
	}
	at := func(x, z int) mgl64.Vec3 {
		return mgl64.Vec3{float64(x) * spacing, heights[z][x], float64(z) * spacing}
	}
	g := make(Geometry, 0, 2*rows*columns)
	for z := range rows {
		for x := range columns {
			g = g.shapeQuad(at(x, z), at(x, z+1), at(x+1, z+1), at(x+1, z))
		}
	}
	return g, nil
}

// Moved returns a copy of g, moved by offset.
func (g Geometry) Moved(offset mgl64.Vec3) Geometry {
	return g.shapeMap(offset.Add)
}

// Turned returns a copy of g, turned left about the Y axis by yaw degrees.
func (g Geometry) Turned(yaw float64) Geometry {
	return g.shapeMap(func(p mgl64.Vec3) mgl64.Vec3 { return exact.RotateY(p, yaw) })
}

// WithMaterial returns a copy of g, all of the named material.
func (g Geometry) WithMaterial(name string) Geometry {
	g = slices.Clone(g)
	for i := range g {
		g[i].Material = name
	}
	return g
}

func shapeFinite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

func shapeCheckPoint(shape, name string, p mgl64.Vec3) error {
	if !shapeFinite(p[:]...) {
		return fmt.Errorf("%s: %s is %v: it must be finite", shape, name, p)
	}
	return nil
}

func shapeCheckSize(shape, name string, size float64) error {
	if size <= 0 || !shapeFinite(size) {
		return fmt.Errorf("%s: %s is %v: it must be positive and finite", shape, name, size)
	}
	return nil
}

func shapeCheckCount(shape, name string, count, least int) error {
	if count < least || count > shapeMaxParts {
		return fmt.Errorf("%s: %s is %d: it must be from %d to %d", shape, name, count, least, shapeMaxParts)
	}
	return nil
}
