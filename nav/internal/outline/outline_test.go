package outline

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func rectangle(x0, z0, x1, z1 int32, hole bool) (ring Ring) {
	corners := [4]Point{{x0, z0}, {x1, z0}, {x1, z1}, {x0, z1}}
	if hole {
		corners[1], corners[3] = corners[3], corners[1]
	}
	for _, c := range corners {
		ring = append(ring, Corner{Point: Point{c.X * Unit, c.Z * Unit}, Across: Wall})
	}
	return ring
}

// Holes on a lattice put many vertices in line, which is what breaks a triangulation.
func TestPolygonsAreConvexAndCoverARegionWithHoles(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		region, want := Region{rectangle(0, 0, 25, 25, false)}, int64(2*25*25*Unit*Unit)
		for i := range int32(36) {
			if x, z := 1+4*(i%6), 1+4*(i/6); rng.IntN(2) == 0 {
				hole := rectangle(x, z, x+1+rng.Int32N(3), z+1+rng.Int32N(3), true)
				region, want = append(region, hole), want+hole.area(false)
			}
		}
		polygons, got := ExactPolygons([]Region{region}), int64(0)
		for i, p := range polygons {
			for k, a := range p.Vertices {
				b, c := p.Vertices[(k+1)%len(p.Vertices)], p.Vertices[(k+2)%len(p.Vertices)]
				require.GreaterOrEqual(t, side(a.Point, b.Point, c.Point), int64(0), "seed %d", seed)
				got += side(Point{}, a.Point, b.Point)
				if a.Across != Wall {
					require.Contains(t, polygons[a.Across].Vertices, Vertex{b.Point, int32(i), true}, "seed %d", seed)
				}
			}
		}
		require.Equal(t, want, got, "seed %d", seed)
	}
}

func TestASteppedDiagonalBecomesOneEdge(t *testing.T) {
	ring := Ring{{Across: Wall}}
	for i := range int32(40) {
		ring = append(ring, Corner{Point: Point{(40 - i) * Unit, i * Unit}, Across: Wall}, Corner{Point: Point{(40 - i) * Unit, (i + 1) * Unit}, Across: Wall})
	}
	polygons := Polygons([]Region{{append(ring, Corner{Point: Point{0, 40 * Unit}, Across: Wall})}})
	require.Len(t, polygons, 1)
	assert.Len(t, polygons[0].Vertices, 3)
}
