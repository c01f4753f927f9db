package tiled_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/collision/tiled"
	"github.com/surefoot-go/surefoot/components"
)

type vec = mgl64.Vec3

// Tile 1 is plain, 2 a slope like /, 3 a whole square of ice, and 4 a tall picture with a post.
const blocks = `<tileset name="blocks" tilewidth="16" tileheight="16" tilecount="4">
 <tile id="1"><objectgroup><object id="1" x="0" y="16"><polygon points="0,0 16,-16 16,0"/></object></objectgroup></tile>
 <tile id="2" type="ice"><properties><property name="cold" type="bool" value="true"/></properties>
  <objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
 <tile id="3"><image width="16" height="32"/><objectgroup><object id="1" x="4" y="0" width="8" height="32"/></objectgroup></tile>
</tileset>`

func tmx(content string) string {
	return `<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="../sets/blocks.tsx"/>
` + content + `</map>`
}

func tmj(layers string) string {
	return `{"type": "map", "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16.0,
"tilesets": [{"firstgid": 1, "source": "..\\sets\\blocks.tsx"}], "layers": [` + layers + `]}`
}

func layer(data string) string {
	return tmx(`<layer name="ground" width="3" height="2">` + data + `</layer>`)
}

func csv(cells string) string { return layer(`<data encoding="csv">` + cells + `</data>`) }

func files(text string) fstest.MapFS {
	return fstest.MapFS{
		"maps/a.tmx":      {Data: []byte(text)},
		"sets/blocks.tsx": {Data: []byte(blocks)},
		"sets/crate.tx": {Data: []byte(`<template><tileset firstgid="7" source="blocks.tsx"/><object name="crate" gid="9" width="32" height="16">
			<properties><property name="mass" type="int" value="5"/><property name="loot" value="gold"/></properties></object></template>`)},
		"game.tiled-project": {Data: []byte(project)},
		"sets/pool.tj":       {Data: []byte(`{"type": "template", "object": {"type": "pool", "ellipse": true, "width": 32, "height": 16}}`)},
	}
}

func load(t *testing.T, text string, options collision.FileOptions) *scene.Scene {
	t.Helper()
	s, err := tiled.Load(files(text), "maps/a.tmx", options)
	require.NoError(t, err)
	return s
}

func level(t *testing.T, text string) *collision.Level {
	t.Helper()
	l, err := load(t, text, collision.FileOptions{}).Level(scene.Rules{Warn: func(error) {}})
	require.NoError(t, err)
	return l
}

func packed(compression string, gids ...uint32) string {
	var data bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "gzip":
		w = gzip.NewWriter(&data)
	case "zlib":
		w = zlib.NewWriter(&data)
	case "zstd":
		w, _ = zstd.NewWriter(&data)
	default:
		_ = binary.Write(&data, binary.LittleEndian, gids)
	}
	if w != nil {
		_ = binary.Write(w, binary.LittleEndian, gids)
		_ = w.Close()
	}
	return base64.StdEncoding.EncodeToString(data.Bytes())
}

func heightAt(l *collision.Level, x float64) float64 {
	hit, _ := l.At(0, nil).Ray(vec{x, 9, 0.1}, vec{0, -20, 0})
	return hit.Point[1]
}

func TestEverySpellingOfAMapGivesOneLevel(t *testing.T) {
	clean := csv("\n0,2,3,\n1,1,1\n")
	want := level(t, clean)
	assert.InDelta(t, 1.25, heightAt(want, 1.25), 1e-9)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(clean, "UTF-8", "UTF-16", 1))
	spellings := map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":       utf16,
		"XML tiles":    layer(`<data><tile/><tile gid="2"/><tile gid="3"/><tile gid="1"/><tile gid="1"/><tile gid="1"/></data>`),
		"JSON":         tmj(`{"type": "tilelayer", "width": 3, "height": 2, "data": [0, 2, 3, 1, 1, 1]}`),
		"groups": tmx(`<group offsetx="32"><imagelayer/><group offsety="-8"><layer width="3" height="2" offsetx="-32" offsety="8">
			<data encoding="csv">0,2,3,1,1,1</data></layer></group></group>`),
		"JSON chunks": tmj(`{"type": "tilelayer", "chunks": [{"x": -1, "y": 0, "width": 4, "height": 1, "data": [0, 0, 2, 3]},
			{"x": 0, "y": 1, "width": 3, "height": 1, "data": [1, 1, 1]}]}`),
	}
	for _, c := range []string{"", "gzip", "zlib", "zstd"} {
		data := packed(c, 0, 2, 3, 1, 1, 1)
		spellings["XML "+c] = layer(fmt.Sprintf("<data encoding=\"base64\" compression=%q>\n   %s\n  </data>", c, data))
		spellings["chunks "+c] = layer(fmt.Sprintf(`<data encoding="base64" compression=%q><chunk width="3" height="2">%s</chunk></data>`, c, data))
		spellings["JSON "+c+" base64"] = tmj(fmt.Sprintf(`{"type": "tilelayer", "width": 3, "height": 2, "encoding": "base64", "compression": %q, "data": %q}`, c, data))
	}
	for name, text := range spellings {
		assert.Equal(t, want.Hash(), level(t, text).Hash(), name)
	}
}

func TestAFlippedTileHasAFlippedShape(t *testing.T) {
	const x, y, diagonal = 1 << 31, 1 << 30, 1 << 29
	for flips, corner := range map[uint32]vec{
		0: {0.9, 0.1}, x: {0.1, 0.1}, y: {0.9, 0.9}, x | y: {0.1, 0.9},
		diagonal: {0.9, 0.1}, diagonal | x: {0.1, 0.1}, diagonal | y: {0.9, 0.9}, 1 << 28: {0.9, 0.1},
	} {
		now := level(t, csv(fmt.Sprintf("0,0,0,%d,0,0", 2|flips))).At(0, nil)
		_, filled := now.Ray(corner.Add(vec{0, 0, 5}), vec{0, 0, -9})
		_, opposite := now.Ray(vec{1 - corner[0], 1 - corner[1], 5}, vec{0, 0, -9})
		assert.True(t, filled && !opposite, "%x", flips)
	}
	assert.InDelta(t, 2, heightAt(level(t, csv("0,0,0,4,0,0")), 0.5), 1e-9, "a tall tile rises from its cell")
	assert.InDelta(t, 0.75, heightAt(level(t, csv(fmt.Sprintf("0,0,0,%d,0,0", 4|diagonal))), 1.9), 1e-9, "on its side it reaches right")
}

func TestRulesPickATilesShapes(t *testing.T) {
	const shelves = `<tileset firstgid="5" tilewidth="16" tileheight="16">
	 <tile id="0" type="wood"><objectgroup><object type="one-way" width="8" height="4"/><object type="one-way" x="8" width="8" height="4"/></objectgroup></tile>
	 <tile id="1"><objectgroup><object y="12" width="16" height="4"/><object class="ladder" width="16" height="16"/>
	  <object y="4" width="16" height="4"><properties><property name="one_way" type="bool" value="true"/></properties></object></objectgroup></tile>
	</tileset>`
	l := level(t, tmx(shelves+`<layer width="3" height="2"><data encoding="csv">0,0,0,5,6,0</data></layer>
		<objectgroup name="solid"><object id="1" gid="5" x="32" y="32"/></objectgroup>`))
	for from, want := range map[vec]string{
		{0.4, 2, 0.1}: "1 one-way wood", {1.4, 0.8, 0.1}: "0.75 one-way", {1.4, 0.4, 0.1}: "0.25 ", {2.4, 2, 0.1}: "1 one-way",
	} {
		hit, _ := l.At(0, nil).Ray(from, vec{0, -9, 0})
		assert.Equal(t, want, fmt.Sprintf("%.3g %s", hit.Point[1], hit.Material), from)
	}
	assert.Len(t, l.Zones, 1)
}

const objects = `<objectgroup name="things" offsetx="16">
 <object id="1" name="start" type="spawn" x="0" y="16"><point/></object>
 <object id="2" class="beam" x="0" y="0" width="32" height="16" rotation="90"/>
 <object id="3" x="0" y="32"><polyline points="32,-16 0,0"/></object>
 <object id="4" x="0" y="32"><polygon points="0,0 16,-16 32,0"/>
  <properties><property name="to" type="object" value="1"/><property name="note">two
lines</property><property name="stats" type="class"><properties><property name="hp" type="float" value="2.5"/></properties></property></properties></object>
 <object id="5" template="../sets/crate.tx" x="0" y="32"><properties><property name="mass" type="int" value="9"/></properties></object>
 <object id="6" template="../sets/pool.tj" x="0" y="0" height="32"/>
 <object id="7" x="0" y="0" width="16" height="16"><text>a &lt;b&gt;</text></object>
 <object id="8" x="0" y="0" width="16" height="32"><capsule/></object>
</objectgroup>`

func TestObjectsOfEachShape(t *testing.T) {
	s := load(t, tmx(objects), collision.FileOptions{})
	var got []string
	for _, o := range s.Objects {
		got = append(got, fmt.Sprintf("%s %q %q %.3g %.3g", o.Shape, o.Name, o.Class, o.Position, o.Size))
	}
	assert.Equal(t, []string{
		`point "start" "spawn" [1 1 0] [1 1 2]`, `box "" "beam" [0.5 0 0] [1 2 2]`, `line "" "" [2 0 0] [2 1 2]`,
		`polygon "" "" [2 0 0] [2 1 2]`, `sprite "crate" "ice" [2 0 0] [2 1 2]`, `ellipse "" "pool" [2 0 0] [2 2 2]`,
		`text "" "" [1.5 1 0] [1 1 2]`, `capsule "" "" [1.5 0 0] [1 2 2]`,
	}, got)
	hill, crate := s.Objects[3].Properties, s.Objects[4].Properties
	assert.Equal(t, []string{"1", "two\nlines", "2.5"}, []string{hill["to"].Text, hill["note"].Text, hill["stats"].Fields["hp"].Text})
	assert.Equal(t, []string{"9", "gold", "true"}, []string{crate["mass"].Text, crate["loot"].Text, crate["cold"].Text})
	assert.Equal(t, "a <b>", s.Objects[6].Properties["text"].Text)

	l, err := s.Level(scene.Rules{OneWay: []string{"things"}, Ignore: []string{"beam", "pool", "crate"}})
	require.NoError(t, err)
	assert.InDelta(t, 0.95, heightAt(l, 2.9), 1e-9, "a line is a floor, whichever way it was drawn")
}

func TestFromAboveAMapLiesOnTheGround(t *testing.T) {
	s := load(t, tmx(objects+`<layer width="3" height="2"><data encoding="csv">0,0,0,0,0,1</data></layer>`), collision.FileOptions{TopDown: true, Scale: 2, Depth: 3})
	assert.Equal(t, vec{2, 0, 2}, s.Objects[0].Position)
	assert.Equal(t, -90.0, s.Objects[1].Yaw)
	assert.Equal(t, vec{4, 3, 2}, s.Objects[1].Size)
	l, err := s.Level(scene.Rules{})
	require.NoError(t, err)
	floor, found := l.At(0, nil).Ray(vec{1, 1, 3}, vec{0, -2, 0})
	require.True(t, found)
	assert.Equal(t, vec{1, 0, 3}, floor.Point)

	s.Geometry = nil
	l, err = s.Level(scene.Rules{Ignore: []string{"crate"}})
	require.NoError(t, err)
	low, high := l.Solid.(*collision.Mesh).Bounds()
	assert.Equal(t, []vec{{4, 0, 2}, {6, 3, 4}}, []vec{low, high})
}

func TestACircleIsASphereFromTheSideHoweverItIsTurned(t *testing.T) {
	for degrees := 0; degrees < 360; degrees += 15 {
		text := tmx(fmt.Sprintf(`<objectgroup name="pad"><object id="1" width="32" height="32" rotation="%d"><ellipse/></object></objectgroup>`, degrees))
		for topDown, want := range map[bool]components.Shape{false: components.SphereShape, true: components.CylinderShape} {
			l, err := load(t, text, collision.FileOptions{TopDown: topDown}).Level(scene.Rules{Zones: map[string]uint16{"pad": 1}, Warn: func(error) {}})
			require.NoError(t, err)
			assert.Equal(t, want, l.Zones[0].Shape, degrees)
		}
	}
}

func TestAnInfiniteMapCoversItsChunks(t *testing.T) {
	for _, text := range []string{
		tmx(`<group offsetx="16"><layer><data encoding="csv"><chunk x="-5" y="-4" width="2" height="1">1,0</chunk>
			<chunk x="6" y="8" width="1" height="2">0,1</chunk></data></layer></group>`),
		tmj(`{"type": "tilelayer", "chunks": [{"x": -4, "y": -4, "width": 2, "height": 1, "data": [1, 0]},
			{"x": 7, "y": 8, "width": 1, "height": 2, "data": [0, 1]}]}`),
	} {
		assert.Equal(t, collision.Volume{Min: vec{-4, -8, -1}, Max: vec{8, 6, 1}}, load(t, text, collision.FileOptions{}).Bounds)
		s := load(t, text, collision.FileOptions{TopDown: true})
		assert.Equal(t, collision.Volume{Min: vec{-4, 0, -4}, Max: vec{8, 2, 10}}, s.Bounds)
		l, err := s.Level(scene.Rules{})
		require.NoError(t, err)
		for _, above := range []vec{{-2.5, 1, -3.5}, {7.5, 1, 8.5}} {
			_, found := l.At(0, nil).Ray(above, vec{0, -2, 0})
			assert.True(t, found, above)
		}
	}
}

func TestABrokenMapGivesItsPlaceAndCause(t *testing.T) {
	bomb := packed("zlib", make([]uint32, 1<<20)...)
	for text, want := range map[string]string{
		"":                 "the file is empty",
		"PK":               "not a Tiled file",
		blocks:             `it holds a "tileset", want a Tiled map`,
		"{}":               "it has no orientation",
		tmx("<layer>\n"):   "line 5: bad XML",
		tmj("\n{,}"):       "line 3: bad JSON",
		tmj(`{"name": 4}`): `line 2: unexpected number in "Layers.Name"`,
		csv("1,1,1,1,x,1"): `layer "ground": column 1, row 1: "x" is not a tile's number`,
		csv("1,1,1"):       "it has 3 tiles, want 3 by 2",
		strings.Replace(csv("0,0,0,0,0,9"), `firstgid="1"`, `firstgid="10"`, 1):      "column 2, row 1: tile 9 is in no tileset",
		tmj(`{"properties": [{"name": 4}]}`):                                         `properties: unexpected number in "Name"`,
		layer(""):                                                                    "it has 0 tiles",
		layer(`<data encoding="base64" compression="zlib">` + bomb + `</data>`):      "more than its 3 by 2 tiles",
		layer(`<data encoding="base64" compression="lzma">AAAA</data>`):              `compression "lzma": unsupported`,
		tmx(`<layer width="99999" height="99999"/>`):                                 "level too large",
		tmx(`<tileset firstgid="9" source="gone.tsx"/>`):                             `tileset "gone.tsx": file does not exist`,
		tmx(`<tileset firstgid="9" source="../../up.tsx"/>`):                         "outside the file system",
		tmx(`<tileset firstgid="9" source="C:\art\a.tsx"/>`):                         "not a relative path",
		tmx(`<objectgroup><object id="4" x="1,5"/></objectgroup>`):                   `line 4: "1,5" is not a number`,
		tmx(`<objectgroup name="o"><object id="4" x="NaN"/></objectgroup>`):          `layer "o": object 4: it reaches`,
		tmx(`<objectgroup><object id="4" template="a.tmx"/></objectgroup>`):          `object 4: template "a.tmx": it holds a "map"`,
		tmx(`<properties><property name="n" type="int" value="many"/></properties>`): `property "n": "many" is no int`,
	} {
		_, err := tiled.Load(files(text), "maps/a.tmx", collision.FileOptions{})
		assert.ErrorContains(t, err, "maps/a.tmx: ")
		assert.ErrorContains(t, err, want)
	}
	for _, orientation := range []string{"isometric", "staggered", "hexagonal"} {
		_, err := tiled.Load(files(strings.Replace(tmx(""), "orthogonal", orientation, 1)), "maps/a.tmx", collision.FileOptions{})
		assert.ErrorIs(t, err, errors.ErrUnsupported)
		assert.ErrorContains(t, err, orientation)
	}
}

func TestLimitsCoverEveryFileAndTriangle(t *testing.T) {
	text := csv("1,0,1,0,1,0")
	_, err := tiled.Load(files(text), "maps/a.tmx", collision.FileOptions{MaxBytes: len(text) + 10})
	assert.ErrorIs(t, err, collision.ErrTooLarge)
	_, err = tiled.Load(files(csv("2,2,2,2,2,2")), "maps/a.tmx", collision.FileOptions{MaxTriangles: 30})
	assert.ErrorIs(t, err, collision.ErrTooLarge)
	_, err = load(t, text, collision.FileOptions{MaxTriangles: 30}).Level(scene.Rules{})
	assert.ErrorIs(t, err, collision.ErrTooLarge)
}

// Fuzz with -fuzzminimizetime 100x. By default Go stops for up to a minute to shrink each new input, and counts no runs meanwhile.
func FuzzProject(f *testing.F) {
	f.Add(project)
	f.Fuzz(func(t *testing.T, text string) {
		all := files(tmx(`<objectgroup class="backdrop"><object id="1" class="lift"/></objectgroup>`))
		all["game.tiled-project"].Data = []byte(text)
		if s, err := tiled.Load(all, "maps/a.tmx", collision.FileOptions{MaxTriangles: 10000}); err == nil {
			assert.Len(t, s.Objects, 1)
		}
	})
}

func FuzzLoad(f *testing.F) {
	f.Add(tmx(objects))
	f.Add(firstJSON)
	f.Add(csv("0,2,3,4,1,1"))
	f.Add(tmj(`{"type": "tilelayer", "chunks": [{"x": -1, "width": 2, "height": 1, "data": [2, 3]}]},
		{"type": "objectgroup", "objects": [{"gid": 2, "properties": [{"name": "dx", "value": 1}]}, {"polygon": [{"x": 1}, {"y": 4}, {}]}]}`))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := tiled.Load(files(text), "maps/a.tmx", collision.FileOptions{MaxTriangles: 10000})
		if err != nil {
			return
		}
		for _, rules := range []scene.Rules{
			{Solid: []string{"*"}, Platforms: []string{"dx"}, Ladders: []string{"ice"}, Zones: map[string]uint16{"pool": 1}},
			{Water: []string{"things"}}, {Ladders: []string{"things"}}, {},
		} {
			rules.Warn = func(error) {}
			if l, err := s.Level(rules); err == nil {
				assert.NoError(t, l.Validate())
			}
		}
	})
}

func Example() {
	assets := fstest.MapFS{"cave.tmx": {Data: []byte(`
		<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
		 <tileset firstgid="1" name="rock" tilewidth="16" tileheight="16"/>
		 <layer name="ground" width="3" height="2"><data encoding="csv">0,0,0,1,1,1</data></layer>
		 <objectgroup name="things"><object id="1" type="spawn" x="24" y="16"><point/></object></objectgroup>
		</map>`)}}
	cave, err := tiled.Load(assets, "cave.tmx", collision.FileOptions{})
	if err != nil {
		panic(err)
	}
	level, err := cave.Level(scene.Rules{Solid: []string{"ground"}})
	if err != nil {
		panic(err)
	}
	fmt.Println(level.Solid.(*collision.Mesh).Len(), "triangles; start at", cave.Find("spawn")[0].Position)
	// Output: 12 triangles; start at [1.5 1 0]
}
