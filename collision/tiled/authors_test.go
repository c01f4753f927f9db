package tiled_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/collision/tiled"
)

func strip(attributes, cells string) string {
	return `<layer width="3" height="1" ` + attributes + `><data encoding="csv">` + cells + `</data></layer>`
}

// heights gives the top of each column.
func heights(l *collision.Level) []float64 {
	return []float64{heightAt(l, 0.5), heightAt(l, 1.5), heightAt(l, 2.5)}
}

func TestOnlyWhatTheMapCallsSolidIs(t *testing.T) {
	for content, want := range map[string][]float64{
		strip("", "1,1,0"): {2, 2, 0},
		strip("", "1,3,2"): {0, 2, 1.5},
		strip("", "1,1,1") + strip(`name="Collision"`, "0,1,0"):                                                                      {0, 2, 0},
		strip("", "1,1,1") + `<objectgroup name="collision"/>`:                                                                       {0, 0, 0},
		strip("", "1,0,0") + strip(`parallaxy="0"`, "3,3,3"):                                                                         {2, 0, 0},
		strip("", "1,0,0") + `<group parallaxx="0.5">` + strip("", "0,1,0") + strip(`parallaxx="2"`, "0,0,1") + `</group>`:           {2, 0, 2},
		strip("", "1,0,0") + `<objectgroup><object gid="2" x="16" y="32"/><object gid="2" name="coin" x="32" y="32"/></objectgroup>`: {0, 0.5, 0},
	} {
		assert.InDeltaSlice(t, want, heights(level(t, tmx(content))), 1e-9, content)
	}
}

func TestAStaleTileIsAWarning(t *testing.T) {
	assert.Equal(t, []float64{2, 0, 0}, heights(level(t, tmx(strip("", "1,8,9")))))
	text := tmx(strip(`name="collision"`, "1,8,9") + `<objectgroup><object gid="40"/></objectgroup>`)
	var warnings []string
	l, err := load(t, text, collision.FileOptions{}).Level(scene.Rules{Warn: func(w error) { warnings = append(warnings, w.Error()) }})
	require.NoError(t, err)
	assert.Equal(t, []float64{2, 2, 2}, heights(l))
	assert.Equal(t, []string{`the map uses tile 7 of "blocks", which is not among its 4 tiles`}, warnings)
}

const project = `{"folders": ["maps"], "propertyTypes": [
 {"name": "lift", "type": "class", "useAs": ["object"], "members": [{"name": "dx", "type": "float", "value": 3},
  {"name": "period", "type": "int", "value": 5}, {"name": "motor", "type": "class", "propertyType": "motor", "value": {"volts": 9}}]},
 {"name": "motor", "type": "class", "useAs": ["property"], "members": [{"name": "volts", "type": "int", "value": 1}, {"name": "amps", "type": "int", "value": 2},
  {"name": "ohms", "type": "int", "value": 3}, {"name": "spare", "type": "class", "propertyType": "motor", "value": {}}]},
 {"name": "backdrop", "type": "class", "useAs": ["layer", "tile"], "members": [{"name": "collision", "type": "bool", "value": false}]},
 {"name": "side", "type": "enum", "storageType": "string", "values": ["left"]}]}`

func TestAClassGivesItsDefaults(t *testing.T) {
	s := load(t, tmx(`<objectgroup><object id="1" class="lift"><properties><property name="period" type="int" value="7"/>
		<property name="motor" type="class" propertytype="motor"><properties><property name="ohms" type="int" value="4"/></properties></property>
		</properties></object><object id="2" type="backdrop"/><object id="3" gid="3" type="lift"/></objectgroup>`), collision.FileOptions{})
	lift, motor := s.Objects[0].Properties, s.Objects[0].Properties["motor"].Fields
	assert.Equal(t, []float64{3, 7, 9, 2, 4}, []float64{lift["dx"].Number, lift["period"].Number, motor["volts"].Number, motor["amps"].Number, motor["ohms"].Number})
	assert.Empty(t, s.Objects[1].Properties, "the class is not for objects")
	assert.Equal(t, []string{"3", "true"}, []string{s.Objects[2].Properties["dx"].Text, s.Objects[2].Properties["cold"].Text})

	const ferns = `<tileset firstgid="5"><tile id="0" type="backdrop"/></tileset>`
	assert.Equal(t, []float64{2, 0, 0}, heights(level(t, tmx(ferns+strip("", "1,5,0")+strip(`class="backdrop"`, "1,1,1")))))
}

func TestTheMapsProjectIsFound(t *testing.T) {
	lifting := func(folder string, dx int) string {
		return fmt.Sprintf(`{"folders": [%q], "propertyTypes": [{"name": "lift", "members": [{"name": "dx", "value": %d}]}]}`, folder, dx)
	}
	for name, c := range map[string]struct {
		files            map[string]string
		option, dx, warn string
	}{
		"the nearest":       {files: map[string]string{"maps/b.tiled-project": lifting("x", 1), "a.tiled-project": lifting(".", 2)}, dx: "1"},
		"another folder's":  {files: map[string]string{"a.tiled-project": lifting("map", 1)}},
		"named as the map":  {files: map[string]string{"maps/0.tiled-project": lifting(".", 1), "maps/a.tiled-project": lifting(".", 2)}, dx: "2"},
		"one of two":        {files: map[string]string{"a.tiled-project": lifting(".", 1), "b.tiled-project": lifting(".", 2)}, dx: "1", warn: "one of several"},
		"named by the game": {files: map[string]string{"tools/p.json": lifting("x", 1)}, option: "../tools/p.json", dx: "1"},
		"a broken one":      {files: map[string]string{"a.tiled-project": "{"}, warn: "bad JSON"},
		"object types in XML": {dx: "1", files: map[string]string{
			"a.tiled-project": `{"objectTypesFile": "t.xml"}`,
			"t.xml":           `<objecttypes><objecttype name="lift"><property name="dx" type="int" default="1"/></objecttype></objecttypes>`,
		}},
		"object types in JSON": {dx: "1", files: map[string]string{
			"a.tiled-project": `{"objectTypesFile": "t.json"}`,
			"t.json":          `[{"name": "lift", "properties": [{"name": "dx", "type": "int", "value": 1}]}]`,
		}},
	} {
		all := files(tmx(`<objectgroup><object id="1" class="lift"/></objectgroup>`))
		delete(all, "game.tiled-project")
		for file, text := range c.files {
			all[file] = &fstest.MapFile{Data: []byte(text)}
		}
		s, err := tiled.Load(all, "maps/a.tmx", collision.FileOptions{Project: c.option})
		require.NoError(t, err, name)
		assert.Equal(t, c.dx, s.Objects[0].Properties["dx"].Text, name)
		assert.Equal(t, c.warn == "", len(s.Warnings) == 0, name)
		assert.Contains(t, fmt.Sprint(s.Warnings), c.warn, name)
	}
	_, err := tiled.Load(files(tmx("")), "maps/a.tmx", collision.FileOptions{Project: "gone"})
	assert.ErrorContains(t, err, `FileOptions.Project "gone": file does not exist`)
}

const firstJSON = `{"version": 1, "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
 "properties": {"music": "drip"}, "propertytypes": {"music": "string"},
 "tilesets": [{"firstgid": 1, "tilecount": 3, "properties": {}, "tileproperties": {"1": {"water": true}, "2": {"material": "ice"}},
  "tiles": {"2": {"type": "slab", "objectgroup": {"objects": [{"y": 8, "width": 16, "height": 8, "properties": {}}]}}}}],
 "layers": [{"type": "tilelayer", "width": 3, "height": 2, "data": [0, 0, 0, 1, 2, 3]},
  {"type": "objectgroup", "objects": [{"id": 1, "properties": {"dx": 2.5}, "propertytypes": {"dx": "float"}}]}]}`

func TestJSONFromTiled11(t *testing.T) {
	s, l := load(t, firstJSON, collision.FileOptions{}), level(t, firstJSON)
	assert.Equal(t, []string{"drip", "2.5", "slab"}, []string{s.Properties["music"].Text, s.Objects[0].Properties["dx"].Text, s.Layers[0].Tiles[2].Class})
	assert.Equal(t, []float64{0, 0, 0.5}, heights(l))
	assert.Equal(t, []collision.Volume{{Min: vec{1, 0, -1}, Max: vec{2, 1, 1}}}, l.Water)
	hit, _ := l.At(0, nil).Ray(vec{2.5, 9, 0.1}, vec{0, -20, 0})
	assert.Equal(t, "ice", hit.Material)
}

func TestATilesShapeMayBeATemplate(t *testing.T) {
	all := files(tmx(`<tileset firstgid="5" source="../sets/more.tsx"/>` + strip("", "5,2147483653,6")))
	all["sets/more.tsx"] = &fstest.MapFile{Data: []byte(`<tileset tilewidth="16" tileheight="16">
		<tile id="0"><objectgroup><object template="shapes/slope.tx" y="16"/></objectgroup></tile>
		<tile id="2"><objectgroup><object template="unused.tx"/></objectgroup></tile></tileset>`)}
	all["sets/shapes/slope.tx"] = &fstest.MapFile{Data: []byte(`<template><object><polygon points="0,0 16,-16 16,0"/></object></template>`)}
	s, err := tiled.Load(all, "maps/a.tmx", collision.FileOptions{})
	require.NoError(t, err)
	l, err := s.Level(scene.Rules{})
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{1.25, 1.75, 0}, []float64{heightAt(l, 0.25), heightAt(l, 1.25), heightAt(l, 2.5)}, 1e-9)
}

func TestALineIsALadderOneTileWide(t *testing.T) {
	for object, want := range map[string][]vec{
		`<object x="8" y="32"><polyline points="0,0 0,-32"/></object>`:       {{1, 2, 0}, {2, 4, 2}},
		`<object x="7"><polyline points="0,0 1,16 2,32"/></object>`:          {{1, 2, 0}, {2, 4, 2}},
		`<object x="8" height="32"/>`:                                        {{1, 2, 0}, {2, 4, 2}},
		`<object x="6" width="4" height="32"/>`:                              {{1, 2, 0}, {0.5, 4, 2}},
		`<object x="8" rotation="90"><polyline points="0,0 32,0"/></object>`: {{1, 2, 0}, {2, 4, 2}},
	} {
		s := load(t, tmx(`<objectgroup name="ladders"><object><polyline points="0,0 16,0"/></object>`+object+`</objectgroup>`), collision.FileOptions{Scale: 2})
		var warnings []error
		l, err := s.Level(scene.Rules{Warn: func(w error) { warnings = append(warnings, w) }})
		require.NoError(t, err)
		require.Len(t, l.Zones, 1)
		assert.Equal(t, want, []vec{l.Zones[0].Position, l.Zones[0].Size}, object)
		assert.ErrorContains(t, warnings[0], "a ladder with no height")
	}
}

func pond(t testing.TB, object string, topDown bool) []collision.Volume {
	s, err := tiled.Load(files(tmx(`<objectgroup name="water">`+object+`</objectgroup>`)), "maps/a.tmx", collision.FileOptions{TopDown: topDown})
	require.NoError(t, err)
	l, err := s.Level(scene.Rules{Warn: func(error) {}})
	require.NoError(t, err)
	return l.Water
}

func TestWaterHasItsObjectsShape(t *testing.T) {
	const bend = `<object><polygon points="0,0 16,0 16,24 64,24 64,32 0,32"/></object>`
	assert.Equal(t, []collision.Volume{{Min: vec{0, 0, -1}, Max: vec{1, 2, 1}}, {Min: vec{1, 0, -1}, Max: vec{4, 0.5, 1}}}, pond(t, bend, false))

	// Each function gives how many pixels a point is outside the shape, or less than zero.
	for object, outside := range map[string]func(x, y float64) float64{
		`<object><polygon points="0,0 96,0 0,96"/></object>`:      func(x, y float64) float64 { return max(-x, -y, (x+y-96)/math.Sqrt2) },
		`<object><polyline points="0,0 96,0 0,96 0,0"/></object>`: func(x, y float64) float64 { return max(-x, -y, (x+y-96)/math.Sqrt2) },
		`<object width="96" height="96"><ellipse/></object>`:      func(x, y float64) float64 { return math.Hypot(x-48, y-48) - 48 },
		`<object x="48" width="64" height="64" rotation="45"/>`: func(x, y float64) float64 {
			return (math.Abs(x-48)+math.Abs(y-32*math.Sqrt2))/math.Sqrt2 - 32
		},
		`<object><polygon points="0,0 96,0 96,32 32,32 32,64 96,64 96,96 0,96"/></object>`: func(x, y float64) float64 {
			return max(-x, -y, x-96, y-96, min(x-32, y-32, 64-y))
		},
	} {
		for _, topDown := range []bool{false, true} {
			water, random := pond(t, object, topDown), rand.New(rand.NewPCG(1, 2))
			for range 500 {
				x, y := 112*random.Float64()-8, 112*random.Float64()-8
				at := vec{x / 16, 2 - y/16, 0.9}
				if topDown {
					at = vec{x / 16, 1.9, y / 16}
				}
				if distance := outside(x, y); math.Abs(distance) > 4 {
					require.Equal(t, distance < 0, slices.ContainsFunc(water, func(v collision.Volume) bool { return v.Contains(at) }), "%s at %v", object, at)
				}
			}
		}
	}
}

func BenchmarkPolygonWater(b *testing.B) {
	for _, corners := range []int{100, 1000} {
		var points strings.Builder
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
			fmt.Fprintf(&points, "%g,%g ", 1000*cos, 1000*sin)
		}
		b.Run(fmt.Sprint(corners), func(b *testing.B) {
			for b.Loop() {
				pond(b, `<object><polygon points="`+points.String()+`"/></object>`, false)
			}
		})
	}
}

func TestASpritesShapesAreSolidUnlessItIsTheGames(t *testing.T) {
	const solid = `<properties><property name="solid" type="bool" value="true"/></properties>`
	for objects, want := range map[string][]float64{
		`><object gid="2" name="Ramp" x="16" y="32"/><object gid="3" x="32" y="32"/>`:                     {2, 0.5, 1},
		`><object gid="2" type="GoldCoin" x="16" y="32"/><object gid="2" name="Player 1" x="32" y="32"/>`: {2, 0, 0},
		`><object gid="2" name="CoinBlock" x="16" y="32"/>`:                                               {2, 0.5, 0},
		`name="Enemies"><object gid="2" x="16" y="32"/>`:                                                  {2, 0, 0},
		`name="Items"><object gid="2" x="16" y="32">` + solid + `</object>`:                               {0, 0.5, 0},
	} {
		assert.InDeltaSlice(t, want, heights(level(t, tmx(strip("", "1,0,0")+`<objectgroup `+objects+`</objectgroup>`))), 1e-9, objects)
	}
}

func TestAShapeInALayerOfCoinsIsAHitBox(t *testing.T) {
	assert.Equal(t, []float64{2, 0, 0}, heights(level(t, tmx(strip("", "1,0,0")+strip(`name="Coins"`, "0,2,3")))))
}

func TestGroundThatIsLostUnderSlopesIsReported(t *testing.T) {
	build := func(cells, properties string, rules scene.Rules) (_ []float64, warnings []error) {
		text := tmx(`<layer name="hills" width="3" height="2">` + properties + `<data encoding="csv">` + cells + `</data></layer>`)
		rules.Warn = func(w error) { warnings = append(warnings, w) }
		l, err := load(t, text, collision.FileOptions{}).Level(rules)
		require.NoError(t, err)
		return heights(l), warnings
	}
	const hill = "0,2,1,1,1,1"
	got, warnings := build(hill, "", scene.Rules{})
	assert.InDeltaSlice(t, []float64{0, 1.5, 0}, got, 1e-9)
	require.Len(t, warnings, 1)
	assert.ErrorContains(t, warnings[0], `the slopes of layer "hills"`)

	// Either piece of advice gives the ground, and keeps the slope.
	for properties, rules := range map[string]scene.Rules{"": {Solid: []string{"hills"}}, `<properties><property name="solid" type="bool" value="true"/></properties>`: {}} {
		got, warnings = build(hill, properties, rules)
		assert.InDeltaSlice(t, []float64{1, 1.5, 2}, got, 1e-9, properties)
		assert.Empty(t, warnings)
	}
	// The slope rests on a shape, the shape is no slope, or most tiles have shapes.
	for _, cells := range []string{"1,2,1,1,3,1", "1,3,1,1,1,1", "3,2,3,3,1,1"} {
		_, warnings = build(cells, "", scene.Rules{})
		assert.Empty(t, warnings, cells)
	}
}

func TestASpriteHasTheDefaultsOfItsTilesClass(t *testing.T) {
	s := load(t, tmx(`<tileset firstgid="5"><tile id="0" type="lift"/></tileset><objectgroup><object gid="5"/></objectgroup>`), collision.FileOptions{})
	assert.Equal(t, "3", s.Objects[0].Properties["dx"].Text)
}

func TestParallaxMayBeANameOrAProperty(t *testing.T) {
	assert.Equal(t, []float64{2, 0, 0}, heights(level(t, tmx(strip(`name="no parallax"`, "1,0,0")+strip(`name="Parallax hills"`, "1,1,1")))))
	for property, want := range map[string]float64{`"parallax" value="0.5"`: 0, `"ParallaxX" type="float" value="2"`: 0, `"parallax" value="1"`: 2} {
		group := `<group><properties><property name=` + property + `/></properties>` + strip("", "0,1,0") + `</group>`
		assert.Equal(t, []float64{2, want, 0}, heights(level(t, tmx(strip("", "1,0,0")+group))), property)
	}
}

func TestTiledsOwnTilesetNeedsNoFile(t *testing.T) {
	for _, source := range []string{":/automap-tiles.tsx", "qrc:/automap-tiles.tsx"} {
		assert.Equal(t, []float64{2, 0, 0}, heights(level(t, tmx(`<tileset firstgid="5" source="`+source+`"/>`+strip("", "1,0,0")))))
	}
}

func TestATileRemovedFromACollectionIsMissing(t *testing.T) {
	text := tmx(`<tileset firstgid="5" tilecount="2" columns="0"><tile id="0"/><tile id="2"/></tileset>` + strip("", "5,6,7"))
	assert.Equal(t, []float64{2, 0, 2}, heights(level(t, text)))
	assert.Len(t, load(t, text, collision.FileOptions{}).Warnings, 1)
}
