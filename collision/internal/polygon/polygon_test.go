package polygon_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision/internal/polygon"
)

func flat(xy ...float64) (points []mgl64.Vec3) {
	for p := range slices.Chunk(xy, 2) {
		points = append(points, mgl64.Vec3{p[0], p[1], 0})
	}
	return points
}

// requireCover tries every first corner, both directions and several planes.
// Triangles that strayed outside, overlapped or flipped would add to the area.
func requireCover(t *testing.T, outline []mgl64.Vec3) {
	t.Helper()
	var cutter polygon.Cutter
	tilt := mgl64.QuatRotate(1, mgl64.Vec3{1, 2, 3}.Normalize())
	for _, place := range []func(mgl64.Vec3) mgl64.Vec3{
		func(p mgl64.Vec3) mgl64.Vec3 { return p },
		func(p mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{p[0] + 5000, 3, p[1]} },
		func(p mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{0, p[1] * 0.1, p[0] * 0.3} },
		tilt.Rotate,
	} {
		for first := range 2 * len(outline) {
			var points []mgl64.Vec3
			for i := range outline {
				points = append(points, place(outline[(first+i)%len(outline)]))
			}
			if first >= len(outline) {
				slices.Reverse(points)
			}
			triangles, ok := cutter.Cut(points)
			require.True(t, ok)
			area := 0.0
			for _, c := range triangles {
				area += polygon.Normal([]mgl64.Vec3{points[c[0]], points[c[1]], points[c[2]]}).Len()
			}
			require.InEpsilon(t, polygon.Normal(points).Len(), area, 1e-6, "%v", points)
		}
	}
}

func TestAwkwardOutlines(t *testing.T) {
	for name, outline := range map[string][]mgl64.Vec3{
		"dart":          flat(0, 0, 2, 1, 0, 2, 1, 1),
		"split edges":   flat(0, 0, 1, 0, 2, 0, 2, 1, 2, 2, 1, 2, 0, 2, 0, 1),
		"repeated dent": flat(0, 0, 2, 0, 2, 1, 1, 1, 1, 1, 1, 2, 0, 2, 0, 0),
		"spike":         flat(0, 0, 2, 0, 2, 1, 5, 1, 2, 1, 2, 2, 0, 2),
		"keyhole":       flat(0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1),
		"two holes":     flat(0, 0, 5, 0, 5, 3, 4, 2, 4, 1, 3, 1, 3, 2, 4, 2, 5, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1),
		"pinch":         flat(0, 0, 1, 0, 1, 1, 2, 1, 2, 2, 1, 2, 1, 1, 0, 1),
		"spiral":        flat(0, 0, 5, 0, 5, 5, 0, 5, 0, 2, 3, 2, 3, 3, 1, 3, 1, 4, 4, 4, 4, 1, 0, 1),
	} {
		t.Run(name, func(t *testing.T) { requireCover(t, outline) })
	}
}

func TestRandomOutlines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		var star []mgl64.Vec3
		skyline := flat(0, 0)
		n := 4 + random.IntN(9)
		for i := range n {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			star = append(star, mgl64.Vec3{cos, sin, 0}.Mul(0.1+random.Float64()))
			x, y := float64(i), float64(1+random.IntN(4))
			skyline = append(skyline, flat(x, y, x+1, y)...)
		}
		requireCover(t, star)
		requireCover(t, append(skyline, flat(float64(n), 0)...))
	}
}

func TestCrossingOutlinesStillEnd(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var cutter polygon.Cutter
	for range 2000 {
		points := make([]mgl64.Vec3, 3+random.IntN(12))
		for i := range points {
			points[i] = mgl64.Vec3{float64(random.IntN(4)), float64(random.IntN(4)), float64(random.IntN(2))}
		}
		triangles, ok := cutter.Cut(points)
		require.True(t, ok)
		assert.LessOrEqual(t, len(triangles), len(points)-2)
	}
}
