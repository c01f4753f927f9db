package ldtk_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/ldtk"
	"github.com/surefoot-go/surefoot/collision/scene"
)

const cave = `{"identifier": "Cave", "pxWid": 24, "pxHei": 24, "worldX": 80, "worldY": 8,
 "fieldInstances": [{"__identifier": "music", "__value": "drip"}],
 "layerInstances": [
  {"__identifier": "Things", "__type": "Entities", "__gridSize": 8, "__pxTotalOffsetX": 8, "entityInstances": [
   {"__identifier": "Hero", "iid": "h", "px": [4, 16], "__pivot": [0.5, 1], "width": 8, "height": 16, "fieldInstances": [
    {"__identifier": "bag", "__value": ["rope", "lamp"]}, {"__identifier": "pet", "__value": null},
    {"__identifier": "ride", "__value": {"entityIid": "l"}}]},
   {"__identifier": "Lift", "iid": "l", "__tags": ["moving"], "px": [0, 0], "__pivot": [0, 0], "width": 8, "height": 8,
    "fieldInstances": [{"__identifier": "to", "__value": {"cx": 0, "cy": 2}}]}]},
  {"__identifier": "Art", "__type": "AutoLayer"},
  {"__identifier": "Grid", "__type": "IntGrid", "layerDefUid": 5, "__cWid": 3, "__cHei": 3, "__gridSize": 8,
   "intGridCsv": [2, 0, 3, 2, 0, 3, 1, 1, 1]}]}`

func project(levels string) string {
	return `{"jsonVersion": "1.5.3", "defaultGridSize": 8, "defs": {"layers": [{"uid": 5,
 "intGridValues": [{"value": 1, "identifier": "rock", "groupUid": 1}, {"value": 2, "identifier": "ladder"}, {"value": 3, "identifier": null}],
 "intGridValuesGroups": [{"uid": 1, "identifier": "walls"}]}]}, ` + levels + `}`
}

var embedded = project(`"levels": [` + cave + `]`)

func files(text string) fstest.MapFS {
	return fstest.MapFS{"game/world.ldtk": {Data: []byte(text)}, "game/world/Cave.ldtkl": {Data: []byte("\ufeff" + cave)}}
}

func TestALevelIsTheSameWhereverTheProjectKeepsIt(t *testing.T) {
	const stub, hall = `{"identifier": "Cave", "externalRelPath": "world/Cave.ldtkl", "layerInstances": null}`, `{"identifier": "Hall", "pxWid": 8, "pxHei": 8}`
	want, err := ldtk.Load(files(embedded), "game/world.ldtk", collision.FileOptions{})
	require.NoError(t, err)
	for _, levels := range []string{`"levels": [` + hall + `,` + stub + `]`, `"levels": [], "worlds": [{"levels": [` + hall + `]}, {"levels": [` + cave + `]}]`} {
		got, err := ldtk.Load(files(project(levels)), "game/world.ldtk", collision.FileOptions{Scene: "cave"})
		require.NoError(t, err)
		assert.Equal(t, want, got)
		all, err := ldtk.LoadAll(files(project(levels)), "game/world.ldtk", collision.FileOptions{})
		require.NoError(t, err)
		assert.Equal(t, []string{"Hall", "Cave"}, []string{all[0].Name, all[1].Name})
	}
}

func TestALinearLayoutPutsLevelsEdgeToEdge(t *testing.T) {
	const levels = `"levels": [{"identifier": "Hall", "pxWid": 16, "pxHei": 8, "worldX": -1, "worldY": -1},
		{"identifier": "Cave", "pxWid": 24, "pxHei": 24, "worldX": -1, "worldY": -1, "externalRelPath": "world/Cave.ldtkl"}]`
	for layout, want := range map[string]mgl64.Vec3{
		`"worldLayout": "LinearHorizontal", ` + levels:                                       {2, -3, 0},
		`"worldLayout": null, "worlds": [{"worldLayout": "LinearVertical", ` + levels + `}]`: {0, -4, 0},
	} {
		all, err := ldtk.LoadAll(files(project(layout)), "game/world.ldtk", collision.FileOptions{})
		require.NoError(t, err)
		assert.Equal(t, []mgl64.Vec3{{0, -1, 0}, want}, []mgl64.Vec3{all[0].Offset, all[1].Offset})
		alone, err := ldtk.Load(files(project(layout)), "game/world.ldtk", collision.FileOptions{Scene: "Cave"})
		require.NoError(t, err)
		assert.Equal(t, want, alone.Offset)
	}
}

func TestGridsEntitiesAndFields(t *testing.T) {
	s, err := ldtk.Load(files(embedded), "game/world.ldtk", collision.FileOptions{})
	require.NoError(t, err)
	assert.Equal(t, "drip", s.Properties["music"].Text)
	assert.Equal(t, mgl64.Vec3{10, -4, 0}, s.Offset)
	hero := s.Find("hero")[0]
	assert.Equal(t, mgl64.Vec3{1.5, 1, 0}, hero.Position)
	assert.Equal(t, "lamp", hero.Properties["bag"].Items[1].Text)
	assert.Equal(t, s.Find("moving")[0].ID, hero.Properties["ride"].Text)
	assert.NotContains(t, hero.Properties, "pet")

	level, err := s.Level(scene.Rules{Solid: []string{"walls"}, Water: []string{"Grid:3"}, Platforms: []string{"moving"}})
	require.NoError(t, err)
	assert.Equal(t, []collision.Volume{{Min: mgl64.Vec3{2, 1, -1}, Max: mgl64.Vec3{3, 3, 1}}}, level.Water)
	assert.Equal(t, mgl64.Vec3{0.5, 2, 0}, level.Zones[0].Position)
	assert.Equal(t, mgl64.Vec3{1.5, 0.5, 0}, level.Bodies[0].Path.(collision.Shuttle).To)
	hit, _ := level.At(0, nil).Ray(mgl64.Vec3{2.5, 2, 0.1}, mgl64.Vec3{0, -9, 0})
	assert.Equal(t, "rock", hit.Material)
}

func TestABrokenProjectGivesItsPlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		" ":                     "the file is empty",
		"{}":                    "not an LDtk project",
		cave:                    "one level of a project",
		embedded[:400]:          "line 4: bad JSON",
		project(`"levels": []`): "no levels",
		project(`"levels": [{"identifier": "A", "externalRelPath": "a.ldtkl"}]`): `level "A": "a.ldtkl": file does not exist`,
		strings.Replace(embedded, "1, 1, 1]", "1]", 1):                           `level "Cave": layer "Grid": its intGridCsv has 7 values, want 3 by 3`,
		strings.Replace(embedded, `"width": 8`, `"width": "8"`, 1):               "line 7: unexpected string",
		strings.Replace(embedded, `[4, 16]`, `[4e99, 16]`, 1):                    `entity 1 "Hero": it reaches`,
		strings.Replace(embedded, `"__cWid": 3`, `"__cWid": 99999999`, 1):        "level too large",
	} {
		_, err := ldtk.Load(files(text), "game/world.ldtk", collision.FileOptions{})
		assert.ErrorContains(t, err, want)
	}
	_, err := ldtk.Load(files(embedded), "game/world.ldtk", collision.FileOptions{Scene: "Attic"})
	assert.ErrorContains(t, err, `the project's levels are ["Cave"]`)
}

func FuzzLoad(f *testing.F) {
	f.Add(embedded)
	f.Add(tagged(tileLayer("Tiles", "Ground", 0, 0, 1, 2), grid))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ldtk.Load(files(text), "game/world.ldtk", collision.FileOptions{MaxTriangles: 10000})
		if err != nil {
			return
		}
		if level, err := s.Level(scene.Rules{Platforms: []string{"moving"}, Warn: func(error) {}}); err == nil {
			assert.NoError(t, level.Validate())
		}
	})
}

func Example() {
	cave, err := ldtk.Load(files(embedded), "game/world.ldtk", collision.FileOptions{Scene: "Cave"})
	if err != nil {
		panic(err)
	}
	hero := cave.Find("Hero")[0]
	fmt.Println(hero.Position, hero.Properties.Get("bag").Items[0].Text)
	// Output: [1.5 1 0] rope
}
