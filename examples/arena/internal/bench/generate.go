package bench

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/obj"
)

const (
	maxTriangles = 4_000_000
	maxSide      = 4000
	// The level is a grid of plots, each with a prop within propReach of its middle.
	plotSide  = 14
	propReach = 3.5
	wallTop   = 12
)

// layout describes a generated level: walled, rolling ground with pillars,
// crates, stairs and ramps. The same layout gives the same level.
type layout struct {
	players, triangles int
	area               float64
}

func (l layout) side() float64 { return math.Ceil(math.Sqrt(float64(l.players) * l.area)) }

func (l layout) validate() error {
	switch {
	case l.players < 1 || l.players > maxPlayers:
		return fmt.Errorf("-players is %d, want 1 to %d", l.players, maxPlayers)
	case !(l.area >= 1):
		return fmt.Errorf("-area is %v, want at least 1", l.area)
	case l.side() < 2 || l.side() > maxSide:
		return fmt.Errorf("-players and -area make a level %.0f m across, want 2 to %d", l.side(), maxSide)
	case l.triangles < 0 || l.triangles > maxTriangles:
		return fmt.Errorf("-triangles is %d, want at most %d", l.triangles, maxTriangles)
	case l.triangles == 0 && 2*l.side()*l.side() > maxTriangles:
		return fmt.Errorf("a level %.0f m across would have more than %d triangles: set -triangles", l.side(), maxTriangles)
	}
	return nil
}

// generate makes the course, and writes its two files if save names them.
func (l layout) generate(save string) (*course, error) {
	if err := l.validate(); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(1, 0))
	geometry, err := l.geometry(random)
	if err != nil {
		return nil, err
	}
	// Going through a file's text makes the load time that of a real level.
	c, text := &course{}, objText(geometry)
	if err := c.loadLevel(func() (collision.Geometry, error) { return obj.Read(bytes.NewReader(text), collision.FileOptions{}) }); err != nil {
		return nil, err
	}
	c.walkers = l.scatter(c.mesh, random)
	if save != "" {
		err = errors.Join(os.WriteFile(save+".obj", text, 0o644), os.WriteFile(save+".spawns", spawnsText(c.walkers), 0o644))
	}
	return c, err
}

// groundHeight has hills, hummocks and bumps, whose slopes sum to about 30° at worst.
func groundHeight(x, z float64) float64 {
	return 3*math.Sin(x/19)*math.Cos(z/23) + 0.8*math.Sin((x+2*z)/9) + 0.12*math.Sin(1.1*x)*math.Sin(0.9*z)
}

func (l layout) geometry(random *rand.Rand) (g collision.Geometry, err error) {
	side := l.side()
	for _, at := range []float64{0, side} {
		g = append(g, collision.Box(mgl64.Vec3{at, -wallTop, 0}, mgl64.Vec3{at, wallTop, side})...)
		g = append(g, collision.Box(mgl64.Vec3{0, -wallTop, at}, mgl64.Vec3{side, wallTop, at})...)
	}
	for x := plotSide / 2.0; x+propReach < side; x += plotSide {
		for z := plotSide / 2.0; z+propReach < side; z += plotSide {
			g = append(g, prop(random).Turned(360*random.Float64()).Moved(mgl64.Vec3{x, groundHeight(x, z), z})...)
		}
	}

	left := cmp.Or(l.triangles, max(int(2*side*side), len(g)+2)) - len(g)
	if left < 2 {
		return nil, fmt.Errorf("-triangles is %d, but a level %.0f m across needs at least %d", l.triangles, side, len(g)+2)
	}
	cells := int(math.Sqrt(float64(left / 2)))
	spacing := side / float64(cells)
	heights := make([][]float64, cells+1)
	for row := range heights {
		for column := range cells + 1 {
			heights[row] = append(heights[row], groundHeight(float64(column)*spacing, float64(row)*spacing))
		}
	}
	ground, err := collision.Heightfield(heights, spacing)
	return append(ground, g...), err
}

// prop returns an obstacle about the origin. It starts below ground, so as not to float on a slope.
func prop(random *rand.Rand) collision.Geometry {
	size := 1 + random.Float64()
	switch random.IntN(4) {
	case 0:
		return collision.Must(collision.Cylinder(mgl64.Vec3{0, -1, 0}, size/2, 5, 12))
	case 1: // some are low enough to step on
		return collision.Box(mgl64.Vec3{-size, -1, -size}, mgl64.Vec3{size, 0.2 + random.Float64(), size})
	case 2:
		return collision.Must(collision.Stairs(mgl64.Vec3{-2, -0.8, 0}, mgl64.Vec3{2, 1.6, 0}, 2*size, 12))
	default: // from 22° to 56°, so some are too steep
		return collision.Must(collision.Ramp(mgl64.Vec3{-2, -0.8, 0}, mgl64.Vec3{2, 0.8 + 4.4*(size-1), 0}, 3))
	}
}

// scatter puts the players just above the ground, clear of props and walls.
func (l layout) scatter(mesh *collision.Mesh, random *rand.Rand) (walkers []walker) {
	fromMiddle := func(v float64) float64 { return math.Mod(v, plotSide) - plotSide/2.0 }
	for len(walkers) < l.players {
		x, z := 0.5+(l.side()-1)*random.Float64(), 0.5+(l.side()-1)*random.Float64()
		if math.Hypot(fromMiddle(x), fromMiddle(z)) < propReach {
			continue
		}
		if ground, ok := mesh.Ray(mgl64.Vec3{x, wallTop, z}, mgl64.Vec3{0, -2 * wallTop, 0}); ok {
			walkers = append(walkers, walker{mgl64.Vec3{x, ground.Point[1] + 0.2, z}, 2 * math.Pi * random.Float64(), 2*random.Float64() - 1})
		}
	}
	return walkers
}

// objText writes geometry as an OBJ file with shared vertices.
func objText(g collision.Geometry) []byte {
	var vertices, faces []byte
	numbers := make(map[mgl64.Vec3]int64, len(g)/2)
	for _, triangle := range g {
		faces = append(faces, 'f')
		for _, corner := range []mgl64.Vec3{triangle.A, triangle.B, triangle.C} {
			number, known := numbers[corner]
			if !known {
				number = int64(len(numbers) + 1)
				numbers[corner] = number
				vertices = fmt.Appendf(vertices, "v %.4f %.4f %.4f\n", corner[0], corner[1], corner[2])
			}
			faces = strconv.AppendInt(append(faces, ' '), number, 10)
		}
		faces = append(faces, '\n')
	}
	return append(vertices, faces...)
}
