package collision_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
)

func TestQueriesMeetAOneWayFloorOnlyFromAbove(t *testing.T) {
	mesh, err := collision.NewMesh(collision.Box(mgl64.Vec3{-1, 1, -1}, mgl64.Vec3{1, 2, 1}).WithMaterial("Plank"))
	require.NoError(t, err)
	byMaterial := &collision.Level{Solid: mesh, OneWay: []string{"PLANK"}}
	byBody := &collision.Level{Bodies: []collision.Body{{Name: "shelf", Mesh: mesh, OneWay: true}}}
	assert.NotEqual(t, (&collision.Level{Solid: mesh}).Hash(), byMaterial.Hash())
	for _, level := range []*collision.Level{byMaterial, byBody} {
		now := level.At(0, nil)
		hit, _ := now.Ray(mgl64.Vec3{0.1, 5, 0}, mgl64.Vec3{0, -9, 0})
		assert.True(t, hit.OneWay)
		assert.InDelta(t, 2, hit.Point[1], 1e-9)
		_, below := now.Ray(mgl64.Vec3{0.1, 0, 0}, mgl64.Vec3{0, 9, 0})
		_, beside := now.Sweep(collision.Capsule{Position: mgl64.Vec3{-5, 1, 0}, Radius: 0.3, Height: 2}, mgl64.Vec3{9, 0, 0})
		_, inside := now.Overlap(collision.Capsule{Position: mgl64.Vec3{0, 1, 0}, Radius: 0.3, Height: 2})
		assert.Equal(t, []bool{false, false, false}, []bool{below, beside, inside})
	}
}

func TestAGridOfNumbersIsOneOfText(t *testing.T) {
	plank, ladder := collision.Tile{Shape: collision.TileOneWay}, collision.Tile{Shape: collision.TileLadder}
	text := collision.TileGrid{Text: "--H\n..H\n###", Legend: map[rune]collision.Tile{'-': plank, 'H': ladder}}
	numbers := collision.TileGrid{Numbers: [][]int{{2, 2, 3}, {0, 0, 3}, {1, 1, 1}}, Legend: map[rune]collision.Tile{2: plank, 3: ladder}}
	fromText, err := text.Level()
	require.NoError(t, err)
	fromNumbers, err := numbers.Level()
	require.NoError(t, err)
	require.NoError(t, fromNumbers.Validate())
	assert.Equal(t, fromText.Hash(), fromNumbers.Hash())
	assert.Equal(t, text.Find('H'), numbers.Find(3))
	assert.Len(t, collision.Must(numbers.Geometry()), 14, "a box, and one floor over planks and ladder")
	require.Len(t, fromNumbers.Zones, 1)
	assert.Equal(t, mgl64.Vec3{2.5, 2, 0}, fromNumbers.Zones[0].Position)

	for problem, grid := range map[string]collision.TileGrid{
		"row 1, column 2: 7 is not in the Legend": {Numbers: [][]int{{1, 7}}},
		"both Text and Numbers":                   {Numbers: [][]int{{1}}, Text: "#"},
		"Numbers is empty":                        {Numbers: [][]int{{}}},
		`both solid and one-way tiles are of "ice"`: {
			Text: "#-", Legend: map[rune]collision.Tile{'#': {Material: "ice"}, '-': {Shape: collision.TileOneWay, Material: "ICE"}},
		},
	} {
		_, err := grid.Level()
		assert.ErrorContains(t, err, problem)
	}
}
