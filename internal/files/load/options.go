// Package load holds what the level loaders share: options, limits, and
// reading files and text.
package load

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

const (
	defaultMaxBytes     = 256 << 20
	defaultMaxTriangles = 4_000_000
	// mostTriangles keeps three indices for each triangle within an int32.
	mostTriangles = 500_000_000
	maxCoordinate = 1e7
)

// NoFaces is the error about an OBJ file without any.
type NoFaces struct{ Vertices int }

func (e NoFaces) Error() string {
	return fmt.Sprintf("no faces: the file has %d vertices and no f lines", e.Vertices)
}

// TooLarge returns a collision.ErrTooLarge with its cause.
func TooLarge(format string, args ...any) error {
	return fmt.Errorf("%w: %s", collision.ErrTooLarge, fmt.Sprintf(format, args...))
}

// Resolve checks the options and fills in the defaults.
func Resolve(o collision.FileOptions) (collision.FileOptions, error) {
	switch {
	case !(o.Scale >= 0) || math.IsInf(o.Scale, 0):
		return o, fmt.Errorf("FileOptions.Scale is %v: it must be positive and finite", o.Scale)
	case !(o.Depth >= 0 && o.Depth <= collision.MaxSize):
		return o, fmt.Errorf("FileOptions.Depth is %v: it must be positive, and at most %d", o.Depth, collision.MaxSize)
	case o.MaxBytes < 0:
		return o, fmt.Errorf("FileOptions.MaxBytes is %d: it must be positive", o.MaxBytes)
	case o.MaxTriangles < 0 || o.MaxTriangles > mostTriangles:
		return o, fmt.Errorf("FileOptions.MaxTriangles is %d: it must be from 1 to %d", o.MaxTriangles, mostTriangles)
	}
	o.Scale = cmp.Or(o.Scale, 1)
	o.Depth = cmp.Or(o.Depth, 2)
	o.MaxBytes = cmp.Or(o.MaxBytes, defaultMaxBytes)
	o.MaxTriangles = cmp.Or(o.MaxTriangles, defaultMaxTriangles)
	return o, nil
}

// TooManyTriangles is the error for a level beyond o.MaxTriangles.
func TooManyTriangles(o *collision.FileOptions) error {
	return TooLarge("more than %d triangles (FileOptions.MaxTriangles)", o.MaxTriangles)
}

// Place takes a point from the file's space to the game's. It leaves no -0, so
// that a level's hash does not depend on how its zeros are spelt.
func Place(o *collision.FileOptions, p mgl64.Vec3) (mgl64.Vec3, error) {
	placed := p
	if o.ZUp {
		placed = mgl64.Vec3{p[0], p[2], -p[1]}
	}
	placed = exact.AddScaled(mgl64.Vec3{}, placed, o.Scale)
	for i, x := range placed {
		if math.Abs(x) <= maxCoordinate {
			placed[i] = x + 0
			continue
		}
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return p, fmt.Errorf("vertex %v is not finite", p)
		}
		return p, fmt.Errorf("vertex %v is more than %.0f km from the origin: check FileOptions.Scale", p, maxCoordinate/1000)
	}
	return placed, nil
}

// Append adds a triangle to g, unless two of its corners are the same point.
func Append(g collision.Geometry, a, b, c mgl64.Vec3, material string) collision.Geometry {
	if a == b || b == c || c == a {
		return g
	}
	return append(g, collision.Triangle{A: a, B: b, C: c, Material: material})
}
