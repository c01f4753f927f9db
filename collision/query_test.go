package collision_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
)

// generousSolid gives all of its triangles for any box, as a Solid may.
type generousSolid struct {
	all   collision.Geometry
	calls int
}

func (s *generousSolid) AppendTriangles(dst collision.Geometry, _, _ mgl64.Vec3) collision.Geometry {
	s.calls++
	return append(dst, s.all...)
}

func (*generousSolid) Hash() uint64 { return 0 }

func TestTheLongestCastEnds(t *testing.T) {
	solid := &generousSolid{}
	for x := range 8 {
		solid.all = append(solid.all, collision.Box(mgl64.Vec3{1e6, -5, -5}, mgl64.Vec3{1e6 + 1 + float64(x), 5, 5})...)
	}
	level := (&collision.Level{Solid: solid}).At(0, nil)
	_, met := level.Ray(mgl64.Vec3{}, mgl64.Vec3{-3e38, 0, 0})
	assert.False(t, met)
	assert.Less(t, solid.calls, 6000)

	hit, met := level.Sweep(collision.Capsule{Radius: 0.5, Height: 2}, mgl64.Vec3{1e9, 0, 0})
	require.True(t, met)
	assert.InDelta(t, 1e6, hit.Point[0], 1e-6)
}

func TestAnAbsurdCapsuleMeetsNothing(t *testing.T) {
	mesh, err := collision.NewMesh(collision.Box(mgl64.Vec3{-5, -1, -5}, mgl64.Vec3{5, 0.1, 5}))
	require.NoError(t, err)
	for _, x := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e30} {
		for _, c := range []collision.Capsule{{Radius: x, Height: 2}, {Radius: 0.5, Height: x}} {
			_, overlaps := mesh.Overlap(c)
			_, hits := mesh.Sweep(c, mgl64.Vec3{0, -1, 0})
			assert.False(t, overlaps || hits, "%v", c)
		}
	}
}

func TestClip(t *testing.T) {
	volume := collision.Volume{Min: mgl64.Vec3{1, 0, 0}, Max: mgl64.Vec3{2, 1, 1}}
	for name, c := range map[string]struct {
		from, to mgl64.Vec3
		shares   []float64
	}{
		"through, on its boundary": {mgl64.Vec3{}, mgl64.Vec3{4, 0, 0}, []float64{0.25, 0.5}},
		"backwards":                {mgl64.Vec3{4, 1, 1}, mgl64.Vec3{}, []float64{0.5, 0.75}},
		"still, inside":            {mgl64.Vec3{1.5, 0.5, 0.5}, mgl64.Vec3{1.5, 0.5, 0.5}, []float64{0, 1}},
		"short of it":              {mgl64.Vec3{}, mgl64.Vec3{0.9, 0, 0}, nil},
		"past a corner":            {mgl64.Vec3{}, mgl64.Vec3{2, 3, 0}, nil},
		"not a number":             {mgl64.Vec3{}, mgl64.Vec3{math.NaN(), 0, 0}, nil},
	} {
		var shares []float64
		if in, out, meets := volume.Clip(c.from, c.to); meets {
			shares = []float64{in, out}
		}
		assert.Equal(t, c.shares, shares, name)
	}
}
