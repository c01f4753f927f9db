package boxes

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

func TestTheTreeFindsWhatAScanFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var list List
	for _, width := range []float64{100, 0, 10} {
		anywhere := func() geom.Vec {
			return geom.Vec{X: random.Float64(), Y: random.Float64() / 4, Z: random.Float64()}.Scale(width)
		}
		list.Clear()
		list.Add(geom.Cube(geom.Vec{X: math.NaN()}, 1))
		list.Add(geom.Nowhere())
		list.Add(geom.Cube(geom.Vec{Z: 1e6}, 1))
		for range 500 {
			list.Add(geom.Cube(anywhere(), 2*random.Float64()))
		}
		found := 0
		for search := range 200 {
			if search == 100 {
				list.Set(7, geom.Everywhere())
			}
			line := NewLine(anywhere(), anywhere(), random.Float64())
			var want []int32
			for i := range list.boxes {
				if line.Crosses(&list.boxes[i]) {
					want = append(want, int32(i))
				}
			}
			require.Equal(t, want, list.Along(nil, &line))
			found += len(want)
		}
		require.Greater(t, found, 200)
	}
}
