package collision_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
)

var shapeL = []mgl64.Vec2{{2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}, {2, 0}}

func shapeNormal(t collision.Triangle) mgl64.Vec3 { return t.B.Sub(t.A).Cross(t.C.Sub(t.A)) }

// shapeVolume is right only for a closed surface that faces outwards.
func shapeVolume(g collision.Geometry) (volume float64) {
	for _, t := range g {
		volume += t.A.Sub(mgl64.Vec3{0.3, -7, 11}).Dot(shapeNormal(t)) / 6
	}
	return volume
}

func TestShapesAreClosedAndFaceOutwards(t *testing.T) {
	reversed := slices.Clone(shapeL)
	slices.Reverse(reversed)
	foot, top := mgl64.Vec3{1, 1, 1}, mgl64.Vec3{4, 3, -3}
	for name, c := range map[string]struct {
		shape  collision.Geometry
		volume float64
	}{
		"box":            {collision.Box(foot, top), 24},
		"turned box":     {collision.Box(foot, top).Turned(33).Moved(top), 24},
		"ramp":           {collision.Must(collision.Ramp(foot, top, 3)), 15},
		"ramp down":      {collision.Must(collision.Ramp(top, foot, 3)), 15},
		"stairs":         {collision.Must(collision.Stairs(foot, top, 3, 10)), 16.5},
		"one step":       {collision.Must(collision.Stairs(top, foot, 3, 1)), 30},
		"cylinder":       {collision.Must(collision.Cylinder(foot, 2, 5, 12)), 60},
		"prism":          {collision.Must(collision.Prism(shapeL, -1, 3)), 12},
		"reversed prism": {collision.Must(collision.Prism(reversed, -1, 3)), 12},
		"closed outline": {collision.Must(collision.Prism(append(reversed, reversed[0]), -1, 3)), 12},
	} {
		assert.InDelta(t, c.volume, shapeVolume(c.shape), 1e-9, name)
		edges := map[[2]mgl64.Vec3]int{}
		for _, f := range c.shape {
			require.Positive(t, shapeNormal(f).Len(), name)
			edges[[2]mgl64.Vec3{f.A, f.B}]++
			edges[[2]mgl64.Vec3{f.B, f.C}]++
			edges[[2]mgl64.Vec3{f.C, f.A}]++
		}
		for edge := range edges {
			require.Equal(t, 1, edges[[2]mgl64.Vec3{edge[1], edge[0]}], name)
		}
	}
}

func TestShapeStairsHaveLevelTreads(t *testing.T) {
	var heights []float64
	for _, f := range collision.Must(collision.Stairs(mgl64.Vec3{}, mgl64.Vec3{0, 1, -2}, 2, 4)) {
		if shapeNormal(f)[1] > 0 {
			heights = append(heights, f.A[1], f.B[1], f.C[1])
		}
	}
	assert.Equal(t, []float64{0.25, 0.5, 0.75, 1}, slices.Compact(heights))
}

func TestShapeFlatBoxIsASheet(t *testing.T) {
	assert.Len(t, collision.Box(mgl64.Vec3{}, mgl64.Vec3{1, 0, 1}), 4)
}

func TestShapeHeightfield(t *testing.T) {
	heights := [][]float64{{0, 1, 2}, {3, 4, 5}}
	g := collision.Must(collision.Heightfield(heights, 2))
	require.Len(t, g, 4)
	for _, f := range g {
		assert.InDelta(t, 4, shapeNormal(f)[1], 0)
		for _, p := range []mgl64.Vec3{f.A, f.B, f.C} {
			assert.InDelta(t, heights[int(p[2]/2)][int(p[0]/2)], p[1], 0)
		}
	}
}

func TestShapeMethodsReturnCopies(t *testing.T) {
	g := collision.Geometry{{A: mgl64.Vec3{0, 0, -1}, Material: "rock"}}
	assert.Equal(t,
		collision.Geometry{{A: mgl64.Vec3{-1, 2, 0}, B: mgl64.Vec3{0, 2, 0}, C: mgl64.Vec3{0, 2, 0}, Material: "rock"}},
		g.Turned(90).Moved(mgl64.Vec3{0, 2, 0}))
	assert.Equal(t, "ice", g.WithMaterial("ice")[0].Material)
	assert.Equal(t, collision.Geometry{{A: mgl64.Vec3{0, 0, -1}, Material: "rock"}}, g)
}

func TestShapeErrorsNameTheValue(t *testing.T) {
	refused := func(_ collision.Geometry, err error) error { return err }
	zero, up, nan := mgl64.Vec3{}, mgl64.Vec3{1, 1, 0}, math.NaN()
	for want, err := range map[string]error{
		"ramp: width is -1":          refused(collision.Ramp(zero, up, -1)),
		"ramp: top is [NaN":          refused(collision.Ramp(zero, mgl64.Vec3{nan}, 1)),
		"top [0 1 0] must differ":    refused(collision.Ramp(zero, mgl64.Vec3{0, 1, 0}, 1)),
		"top [1 0 0] must differ":    refused(collision.Stairs(zero, mgl64.Vec3{1, 0, 0}, 1, 1)),
		"steps is 0":                 refused(collision.Stairs(zero, up, 1, 0)),
		"sides is 5000":              refused(collision.Cylinder(zero, 1, 1, 5000)),
		"radius is NaN":              refused(collision.Cylinder(zero, nan, 1, 8)),
		"top minus bottom is -1":     refused(collision.Prism(shapeL, 1, 0)),
		"corners 0 and 2 cross":      refused(collision.Prism([]mgl64.Vec2{{0, 0}, {1, 1}, {1, 0}, {0, 2}}, 0, 1)),
		"no area":                    refused(collision.Prism([]mgl64.Vec2{{0, 0}, {1, 1}, {2, 2}}, 0, 1)),
		"corner 1 is [NaN":           refused(collision.Prism([]mgl64.Vec2{{0, 0}, {nan, 1}, {2, 2}}, 0, 1)),
		"at least 2 rows":            refused(collision.Heightfield(nil, 1)),
		"row 1 has 1 samples":        refused(collision.Heightfield([][]float64{{0, 0}, {0}}, 1)),
		"heights[1][0] is NaN":       refused(collision.Heightfield([][]float64{{0, 0}, {nan, 0}}, 1)),
		"is more than 2000000 cells": refused(collision.Heightfield(slices.Repeat([][]float64{make([]float64, 2000)}, 2000), 1)),
	} {
		assert.ErrorContains(t, err, want)
	}
	assert.Panics(t, func() { collision.Must(collision.Ramp(zero, zero, 1)) })
}

func TestShapesGiveTheSameBitsOnEveryTarget(t *testing.T) {
	foot, top := mgl64.Vec3{0.1, 0.2, 0.3}, mgl64.Vec3{4.7, 3.1, -2.9}
	g := slices.Concat(
		collision.Must(collision.Ramp(foot, top, 1.3)),
		collision.Must(collision.Stairs(foot, top, 1.3, 17)),
		collision.Must(collision.Cylinder(top, 0.7, 1.9, 23)),
		collision.Must(collision.Prism(shapeL, 0.1, 0.7)),
		collision.Must(collision.TileGrid{Text: "./#\\.\n#####", Size: 0.3, Depth: 0.7}.Geometry()),
	).Turned(17.3).Moved(top)
	assert.Equal(t, "e02cb6c3d1124e1e", fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, g))))
}

func ExampleStairs() {
	floor := collision.Box(mgl64.Vec3{-10, -1, -10}, mgl64.Vec3{10, 0, 10})
	stairs := collision.Must(collision.Stairs(mgl64.Vec3{0, 0, -2}, mgl64.Vec3{0, 1.6, -5}, 2, 8))
	level := slices.Concat(floor.WithMaterial("ice"), stairs, stairs.Turned(90))
	fmt.Println(len(level), "triangles")
	// Output: 148 triangles
}
