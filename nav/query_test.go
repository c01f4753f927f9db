package nav

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// TestPathsAreNearlyTheShortest compares paths with the shortest that the visibility graph of the walls' corners gives.
func TestPathsAreNearlyTheShortest(t *testing.T) {
	rng := seeded(7)
	parts := []collision.Geometry{ground(25)}
	for range 30 {
		wall := box(0, 0, 0, between(rng, 1, 12), 3, 0.3).Turned(between(rng, 0, 360))
		parts = append(parts, wall.Moved(v3{between(rng, -22, 22), 0, between(rng, -22, 22)}))
	}
	mesh := baked(t, levelOf(t, parts...), walkOnly)
	q, start := mesh.NewQuery(), startOfLargestIsland(mesh)
	var points []v3
	for range 24 {
		p, _ := q.Random(rng, start, 0)
		points = append(points, p)
	}
	ends := len(points)
	for polygon := range mesh.Polygons() {
		for _, c := range polygon.Corners {
			if !slices.Contains(points, c) {
				points = append(points, c)
			}
		}
	}
	shortest := make([][]float64, len(points))
	for i, a := range points {
		for _, b := range points {
			d := math.Inf(1)
			if _, clear := q.Straight(a, b); clear {
				d = b.Sub(a).Len()
			}
			shortest[i] = append(shortest[i], d)
		}
	}
	for k, via := range shortest {
		for _, row := range shortest {
			for j := range row {
				row[j] = geom.Min(row[j], row[k]+via[j])
			}
		}
	}
	var ours, best float64
	for i := range ends {
		for j := range i {
			length := pathOf(mesh, points[i], points[j]).Length()
			assert.GreaterOrEqual(t, length, shortest[i][j]-0.02)
			assert.LessOrEqual(t, length, 1.3*shortest[i][j])
			ours, best = ours+length, best+shortest[i][j]
		}
	}
	t.Logf("paths are %.4f of the shortest", ours/best)
	assert.Less(t, ours/best, 1.02)
}

func TestAStraightWalkAgreesWithTheCapsule(t *testing.T) {
	rng := seeded(3)
	level := maze(t, rng, 12)
	mesh := baked(t, level, Options{Settings: topDown})
	q, clears := mesh.NewQuery(), 0
	for range 3000 {
		from, _ := q.Random(rng, v3{1.5, 0, 1.5}, 0)
		to, _ := q.Random(rng, from, 3)
		stop, clear := q.Straight(from, to)
		// In a narrow corridor, the mesh's outline may be up to half a radius too near a wall.
		thin := collision.Capsule{Position: from.Add(v3{0, 0.1, 0}), Radius: 0.17, Height: 1}
		_, hit := level.At(0, nil).Sweep(thin, stop.Sub(from))
		require.False(t, hit, "from %v to %v", from, stop)
		if clear {
			clears++
			assert.InDelta(t, 0, stop.Sub(to).Len(), 0.02)
		}
	}
	assert.InDelta(t, 1500, clears, 1000)
}

func TestAnUnreachableGoalGivesTheNearestApproach(t *testing.T) {
	mesh := baked(t, levelOf(t, ground(10), box(20, -1, -3, 26, 0, 3)), Options{})
	q := mesh.NewQuery()
	var path Path
	for _, goal := range []v3{{23, 0, 1}, {15, 0, 1}, {1e6, 0, 1}} {
		require.Equal(t, Partial, q.Path(&path, v3{-5, 0, -5}, goal))
		end, status := q.NearestReachable(v3{-5, 0, -5}, goal)
		assert.Equal(t, Partial, status)
		assert.Equal(t, end, path.Corners[len(path.Corners)-1].Position)
		assert.InDelta(t, 10-0.4, end[0], 0.2)
	}
}

func TestPositionsOffTheMesh(t *testing.T) {
	q := baked(t, levelOf(t, ground(10), box(2, 0, -9, 2.1, 3, 9)), walkOnly).NewQuery()
	var path Path
	require.Equal(t, Complete, q.Path(&path, v3{0, 20, 0}, v3{1.66, 0, 5}))
	assert.Equal(t, v3{}, path.Corners[0].Position, "a falling character starts below")
	assert.Len(t, path.Corners, 2)
	assert.Equal(t, OffMesh, q.Path(&path, v3{50, 0, 0}, v3{}))
	assert.Empty(t, path.Corners)

	for _, x := range []float64{math.NaN(), math.Inf(1), -1e300} {
		for axis := range 3 {
			var bad v3
			bad[axis] = x
			assert.Equal(t, OffMesh, q.Path(&path, bad, v3{}))
			assert.Equal(t, Partial, q.Path(&path, v3{}, bad))
			_, clear := q.Straight(v3{}, bad)
			_, near := q.Nearest(bad, math.Inf(1))
			_, drawn := q.Random(seeded(0), bad, 1)
			assert.False(t, clear || near || drawn || q.Valid([]Corner{{Position: bad}}))
			assert.Empty(t, q.Edges(nil, bad, 1))
		}
	}
}

func TestCostsAreWeighed(t *testing.T) {
	level := levelOf(t, ground(12), box(-2, 0, -3, 2, 0, 3).WithMaterial("Mud"))
	level.Zones = []collision.Zone{{Name: "fire", Tag: 4, Size: v3{4, 2, 6}, Position: v3{0, 1, 0}}}
	from, to := v3{-8, 0, 0}, v3{8, 0, 0}
	round := 4 + 2*math.Hypot(6, 3)
	for _, c := range []struct {
		cost   Cost
		length float64
	}{
		{Cost{Material: "mud", Factor: 1.1}, 16},
		{Cost{Material: "mud", Factor: 5}, round},
		{Cost{Zone: "fire", Factor: 5}, round},
		{Cost{Tag: 4, Factor: 5}, round},
		{Cost{Tag: 5, Factor: 5}, 16},
		{Cost{Material: "mud", Factor: math.Inf(1)}, round + 0.5},
	} {
		mesh := baked(t, level, Options{Costs: []Cost{c.cost}, NoJumps: true})
		assert.InDelta(t, c.length, pathOf(mesh, from, to).Length(), 0.25, "%+v", c.cost)
		assert.Equal(t, c.cost.Tag == 5, mesh.NewQuery().Shortcut(from, to))
		_, status := mesh.NewQuery().NearestReachable(from, v3{})
		assert.Equal(t, math.IsInf(c.cost.Factor, 1), status == Partial)
	}
}

func TestRandomPointsAreEvenAndReachable(t *testing.T) {
	// One half has many more polygons than the other, and an island lies near.
	parts := []collision.Geometry{ground(10), box(12, -1, -9, 19, 0, 9)}
	for i := range 8 {
		parts = append(parts, box(2+float64(i), 0, -8+2*float64(i), 2.1+float64(i), 3, -7.9+2*float64(i)))
	}
	q, rng := baked(t, levelOf(t, parts...), walkOnly).NewQuery(), seeded(1)
	for _, radius := range []float64{0, 4, 16, 1000} {
		left := 0
		for range 2000 {
			p, ok := q.Random(rng, v3{}, radius)
			require.True(t, ok)
			require.True(t, p[0] < 10 && (radius == 0 || p.Len() <= radius), "%v", p)
			if p[0] < 0 {
				left++
			}
		}
		assert.InDelta(t, 1010, left, 80, "radius %v", radius)
	}
}

func TestEdgesAreThoseOfTheOwnFloor(t *testing.T) {
	q := baked(t, levelOf(t, ground(10), box(-1, 2.5, -1, 1, 2.6, 1), box(3, 0, -9, 3.1, 3, 9)), walkOnly).NewQuery()
	assert.Empty(t, q.Edges(nil, v3{}, 2))
	edges := q.Edges(nil, v3{2.2, 0, 0}, 2)
	require.Len(t, edges, 1)
	assert.InDelta(t, 2.6, edges[0].A[0], 0.2)
	assert.InDelta(t, -1, edges[0].Inward[0], 0.01)
}

func TestQueriesAllocateNothing(t *testing.T) {
	mesh := baked(t, tower(t, seeded(0), 12), Options{})
	q, start := mesh.NewQuery(), startOfLargestIsland(mesh)
	var path Path
	var edges []Edge
	rng := seeded(0)
	ask := func() {
		for range 200 {
			from, _ := q.Random(rng, start, 0)
			to, _ := q.Random(rng, from, 9)
			q.Path(&path, from, to.Add(v3{between(rng, -9, 9), 0, 0}))
			q.Valid(path.Corners)
			q.Straight(from, to)
			q.Nearest(to.Add(v3{0, 1, 0}), 50)
			edges = q.Edges(edges[:0], from, 2)
		}
	}
	ask()
	assert.Zero(t, testing.AllocsPerRun(10, ask))
}
