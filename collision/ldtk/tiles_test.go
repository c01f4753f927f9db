package ldtk_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/ldtk"
	"github.com/surefoot-go/surefoot/collision/scene"
)

// tagged is a project of one row of three cells. Tile 1 is tagged Solid and tile 2 Ladder, and layer 9 has parallax.
func tagged(layers ...string) string {
	return `{"jsonVersion": "1.5.3", "defaultGridSize": 8, "defs": {"layers": [{"uid": 9, "parallaxFactorX": 0.3}],
 "tilesets": [{"uid": 4, "identifier": "Rocks", "enumTags": [{"enumValueId": "Solid", "tileIds": [1]}, {"enumValueId": "Ladder", "tileIds": [2]}]}]},
 "levels": [{"pxWid": 24, "pxHei": 8, "layerInstances": [` + strings.Join(layers, ",") + `]}]}`
}

func tileLayer(kind, name string, definition int, tiles ...int) string {
	list := make([]string, len(tiles))
	for i, id := range tiles {
		list[i] = fmt.Sprintf(`{"px": [%d, -1], "t": %d, "f": %d}`, 8*i+2, id, i) // a rule may shift its tiles
	}
	key := map[bool]string{true: "gridTiles", false: "autoLayerTiles"}[kind == "Tiles"]
	return fmt.Sprintf(`{"__identifier": %q, "__type": %q, "layerDefUid": %d, "__gridSize": 8, "__tilesetDefUid": 4,
 "__cWid": 3, "__cHei": 1, "intGridCsv": [0, 0, 1], %q: [%s]}`, name, kind, definition, key, strings.Join(list, ","))
}

// grid has its last cell filled, and draws tiles over all three.
var grid = tileLayer("IntGrid", "Walls", 0, 0, 0, 0)

func TestTilesCountWhereTheyAreWhatCollides(t *testing.T) {
	for name, c := range map[string]struct {
		text  string
		rules scene.Rules
		want  string
	}{
		"a tile layer":               {text: tagged(tileLayer("Tiles", "Ground", 0, 0, 0)), want: "##."},
		"an auto-layer":              {text: tagged(tileLayer("AutoLayer", "Ground", 0, 0, 0)), want: "##."},
		"enum tags":                  {text: tagged(tileLayer("Tiles", "Ground", 0, 0, 1, 2)), want: ".#H"},
		"a grid, and not its art":    {text: tagged(tileLayer("Tiles", "Grass", 0, 0, 0), grid), want: "..#"},
		"nor a collision grid's art": {text: tagged(tileLayer("IntGrid", "Collisions", 0, 0, 0, 0)), want: "..#"},
		"nor a named grid's":         {tagged(grid), scene.Rules{Solid: []string{"wall*"}}, "..#"},
		"tags on a grid's tiles":     {text: tagged(tileLayer("IntGrid", "Collisions", 0, 2, 0, 0)), want: "H.#"},
		"a layer by its name":        {text: tagged(tileLayer("AutoLayer", "Collisions", 0, 0), grid), want: "#.."},
		"a tileset's tile":           {tagged(tileLayer("Tiles", "Ground", 0, 5, 6, 5)), scene.Rules{Solid: []string{"rocks:5"}}, "#.#"},
		"parallax":                   {text: tagged(tileLayer("Tiles", "Hills", 9, 1, 2), grid), want: "..#"},
	} {
		s, err := ldtk.Load(files(c.text), "game/world.ldtk", collision.FileOptions{})
		require.NoError(t, err, name)
		level, err := s.Level(c.rules)
		require.NoError(t, err, name)
		got := []byte("...")
		for column := range got {
			if _, found := level.At(0, nil).Ray(mgl64.Vec3{float64(column) + 0.4, 0.5, 5}, mgl64.Vec3{0, 0, -9}); found {
				got[column] = '#'
			}
		}
		for _, z := range level.Zones {
			got[int(z.Position[0])] = 'H'
		}
		assert.Equal(t, c.want, string(got), name)
	}
}
