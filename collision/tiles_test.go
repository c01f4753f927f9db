package collision_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
)

func tileGeometry(t *testing.T, grid collision.TileGrid) collision.Geometry {
	t.Helper()
	g, err := grid.Geometry()
	require.NoError(t, err)
	return g
}

func TestTilesEncloseTheirVolume(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	legend := map[rune]collision.Tile{'~': {Material: "ice"}}
	for range 200 {
		text, volume := "", 0.0
		for range 6 {
			for range 1 + random.IntN(8) {
				i := random.IntN(7)
				text += `###~/\.`[i : i+1]
				volume += []float64{1, 1, 1, 1, 0.5, 0.5, 0}[i] * 0.5 * 0.5 * 3
			}
			text += "\n"
		}
		g := tileGeometry(t, collision.TileGrid{Text: text, Legend: legend, Size: 0.5, Depth: 3})
		require.InDelta(t, volume, shapeVolume(g), 1e-9, text)
	}
}

func TestTilesMerge(t *testing.T) {
	g := tileGeometry(t, collision.TileGrid{Text: strings.Repeat("########\n", 5)})
	require.Len(t, g, 12)
	for _, f := range g {
		assert.Subset(t, []float64{0, 8}, []float64{f.A[0], f.B[0], f.C[0]})
		assert.Subset(t, []float64{0, 5}, []float64{f.A[1], f.B[1], f.C[1]})
		assert.Subset(t, []float64{-1, 1}, []float64{f.A[2], f.B[2], f.C[2]})
	}
	upward := 0
	for _, f := range tileGeometry(t, collision.TileGrid{Text: "  /\\\n /##\\\n/####\\"}) {
		if shapeNormal(f)[1] > 0 {
			upward++
		}
	}
	assert.Equal(t, 4, upward, "each side of the hill is one quad")
}

func TestTilesFromAbove(t *testing.T) {
	grid := collision.TileGrid{
		Text: "####\n#~~o\n#P/", TopDown: true, Size: 2,
		Legend: map[rune]collision.Tile{
			'~': {Shape: collision.TileOpen, Material: "ice"}, 'o': {Shape: collision.TilePit}, 'P': {Shape: collision.TileOpen},
		},
	}
	areas := map[string]float64{}
	for _, f := range tileGeometry(t, grid) {
		if up := shapeNormal(f)[1]; up > 0 {
			areas[fmt.Sprint(f.Material, "@", f.A[1])] += up / 2
		}
		if f.Material == "ice" {
			assert.Subset(t, []float64{2, 4}, []float64{f.A[2], f.B[2], f.C[2]})
		}
	}
	assert.Equal(t, map[string]float64{"@2": 26, "ice@0": 8, "@0": 12}, areas)
	assert.Equal(t, []mgl64.Vec3{{3, 0, 5}}, grid.Find('P'))
}

func TestTilesReadTextAsItIsSaved(t *testing.T) {
	want := tileGeometry(t, collision.TileGrid{Text: " #\n..\n##"})
	for _, text := range []string{"\ufeff #\r\n\r\n##\r\n", " #\r\r##", "\n\t\t #\n\t\n\t\t##\t\n\t"} {
		assert.Equal(t, want, tileGeometry(t, collision.TileGrid{Text: text}), "%q", text)
	}
	assert.Equal(t, want, tileGeometry(t, collision.TileGrid{Text: " █\n\n██", Legend: map[rune]collision.Tile{'█': {}}}))
}

func TestTileErrors(t *testing.T) {
	for want, grid := range map[string]collision.TileGrid{
		"row 2, column 3: 'x'":    {Text: "###\n##x"},
		"Text is blank":           {Text: " \n"},
		"Size is -1":              {Text: "#", Size: -1},
		"Depth is -1":             {Text: "#", Depth: -1},
		"Legend['x']":             {Text: "#", Legend: map[rune]collision.Tile{'x': {Shape: 99}}},
		"more than 2000000 tiles": {Text: strings.Repeat("#", 2000) + strings.Repeat("\n#", 2000)},
	} {
		_, err := grid.Geometry()
		assert.ErrorContains(t, err, want)
	}
}

func ExampleTileGrid() {
	grid := collision.TileGrid{
		Text: `
			.P.../#
			##~~###`,
		Legend: map[rune]collision.Tile{'P': {Shape: collision.TileOpen}, '~': {Material: "ice"}},
	}
	level, err := grid.Geometry()
	fmt.Println(len(level), "triangles, spawn at", grid.Find('P')[0], err)
	// Output: 38 triangles, spawn at [1.5 1 0] <nil>
}
