package scene_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
)

func waterOf(t testing.TB, g collision.Geometry) []collision.Volume {
	low, high := collision.Must(collision.NewMesh(g)).Bounds()
	o := scene.Object{Label: scene.Label{Name: "Water"}, Shape: scene.Mesh, Geometry: g, Centre: low.Add(high).Mul(0.5), Size: high.Sub(low)}
	s := &scene.Scene{Is3D: true, Bounds: collision.Volume{Min: vec{0, -9, 0}}, Objects: []scene.Object{o}}
	level, err := s.Level(scene.Rules{Warn: func(error) {}})
	require.NoError(t, err)
	return level.Water
}

// sheet is a surface of squares from 0 to 20 along X and Z.
func sheet(squares int, height func(x, z float64) float64) (g collision.Geometry) {
	at := func(i, j int) vec {
		x, z := float64(20*i)/float64(squares), float64(20*j)/float64(squares)
		return vec{x, height(x, z), z}
	}
	for i := range squares {
		for j := range squares {
			g = append(g, collision.Triangle{A: at(i, j), B: at(i, j+1), C: at(i+1, j)}, collision.Triangle{A: at(i+1, j+1), B: at(i+1, j), C: at(i, j+1)})
		}
	}
	return g
}

func TestSquarePoolsInOneMeshAreExact(t *testing.T) {
	pools := []collision.Volume{{Min: vec{0, 0, 0}, Max: vec{1.1, 2, 7}}, {Min: vec{1.1, 0, 5.3}, Max: vec{6, 2, 7}}, {Min: vec{8, 0, 6}, Max: vec{9, 1.3, 7}}}
	var g collision.Geometry
	for _, pool := range pools {
		g = append(g, collision.Box(pool.Min, pool.Max)...)
	}
	assert.Equal(t, pools, waterOf(t, g))
}

func TestWaterHasItsMeshsShape(t *testing.T) {
	// outside gives how many metres a point is outside the water, or less than zero.
	for name, c := range map[string]struct {
		mesh    collision.Geometry
		outside func(p vec) float64
	}{
		"a canal at an angle": {collision.Box(vec{-1, 0, -8}, vec{1, 2, 8}).Turned(45).Moved(vec{10, 0, 10}), func(p vec) float64 {
			along, across := (p[0]+p[2]-20)/math.Sqrt2, (p[0]-p[2])/math.Sqrt2
			return max(math.Abs(along)-8, math.Abs(across)-1, math.Abs(p[1]-1)-1)
		}},
		"a plane": {collision.Geometry{{A: vec{0, 1, 0}, B: vec{20, 1, 0}, C: vec{0, 1, 20}}}, func(p vec) float64 {
			return max((p[0]+p[2]-20)/math.Sqrt2, p[1]-1)
		}},
		"a river that falls": {sheet(2, func(x, _ float64) float64 { return x / 5 }), func(p vec) float64 { return p[1] - p[0]/5 }},
		"ripples":            {sheet(20, func(x, z float64) float64 { return math.Sin(x*z) / 10 }), func(p vec) float64 { return p[1] }},
	} {
		water, random := waterOf(t, c.mesh), rand.New(rand.NewPCG(1, 2))
		for range 2000 {
			p := vec{20 * random.Float64(), 8*random.Float64() - 3, 20 * random.Float64()}
			if distance := c.outside(p); math.Abs(distance) > 0.36 {
				require.Equal(t, distance < 0, slices.ContainsFunc(water, func(v collision.Volume) bool { return v.Contains(p) }), "%s at %v", name, p)
			}
		}
	}
}

func TestARoughSeaHasFewBoxes(t *testing.T) {
	assert.Len(t, waterOf(t, sheet(20, func(x, z float64) float64 { return math.Sin(x+2*z) / 10 })), 1)
	assert.LessOrEqual(t, len(waterOf(t, sheet(20, func(x, z float64) float64 { return math.Sin(x * z) }))), 256)
}

func BenchmarkMeshWater(b *testing.B) {
	for _, squares := range []int{32, 101} {
		g := sheet(squares, func(x, z float64) float64 { return math.Sin(x * z) })
		b.Run(fmt.Sprint(len(g)), func(b *testing.B) {
			for b.Loop() {
				waterOf(b, g)
			}
		})
	}
}
