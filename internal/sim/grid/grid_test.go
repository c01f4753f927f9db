package grid

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/surefoot-go/surefoot/internal/test/seeded"
)

func TestSearchesMatchBruteForce(t *testing.T) {
	point := rapid.Custom(func(t *rapid.T) mgl64.Vec3 {
		axis := rapid.IntRange(-60, 60)
		return mgl64.Vec3{float64(axis.Draw(t, "x")), float64(axis.Draw(t, "y") / 10), float64(axis.Draw(t, "z"))}
	})
	g := Grid{Cell: 8}
	rapid.Check(t, func(t *rapid.T) {
		points := append(rapid.SliceOfN(point, 60, 200).Draw(t, "points"), mgl64.Vec3{math.NaN(), 0, 1e300})
		centre, radius := point.Draw(t, "centre"), rapid.SampledFrom([]float64{0, 3, 20, 200, math.Inf(1)}).Draw(t, "radius")
		var want []Near
		for i, p := range points {
			if squared := p.Sub(centre).LenSqr(); squared <= radius*radius {
				want = append(want, Near{int32(i), float32(squared)})
			}
		}
		g.Fill(points)
		found := g.Within(nil, centre, radius)
		require.ElementsMatch(t, want, found)

		byDistance := func(a, b Near) int { return cmp.Compare(a.DistanceSquared, b.DistanceSquared) }
		nearest := Nearest(found, rapid.IntRange(1, 50).Draw(t, "n"))
		slices.SortFunc(nearest, byDistance)
		slices.SortFunc(want, byDistance)
		require.Zero(t, slices.CompareFunc(want[:len(nearest)], nearest, byDistance))
	})
}
