package scene_test

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
)

func with(key, text string) scene.Label {
	return scene.Label{Properties: scene.Properties{key: {Text: text}}}
}

// row is a layer with one tile of each label.
func row(layer scene.Label, tiles ...scene.Label) scene.Layer {
	l := scene.Layer{Label: layer, Across: vec{1, 0, 0}, Down: vec{0, -1, 0}, Deep: vec{0, 0, 1}}
	for i, label := range tiles {
		l.Tiles = append(l.Tiles, scene.Tile{Column: int32(i), TileKind: &scene.TileKind{Label: label, Value: i}})
	}
	return l
}

// roles lists what becomes of a scene's layers, and then of its objects.
func roles(t *testing.T, s *scene.Scene, rules scene.Rules) (roles []string) {
	t.Helper()
	e, err := s.Explain(rules)
	require.NoError(t, err)
	for _, d := range slices.Concat(append(e.Layers, e.Objects)...) {
		roles = append(roles, d.Role)
	}
	return roles
}

const out, solid = "left out", "solid"

var (
	bare   scene.Label
	shaped = scene.Label{Physics: scene.Collider}
)

func TestOnceAFileSaysWhatCollidesNothingElseIsSolid(t *testing.T) {
	says := []scene.Label{
		{Name: "Collision"}, {Name: "collisions 2"}, {Name: "Wall_Colliders"}, {Name: "groundCollision"}, {Name: "piano_collision"},
		{Name: "Solids"}, {Name: "solid layer"}, {Class: "Collidable"}, {Tags: []string{"Solid"}},
		with("collides", "true"), with("isSolid", "1"), with("ge_collide", "true"),
		with("collision", "solid"), with("CollisionType", "Wall"), with("collides", "yes"), with("blocked", "true"), with("passable", "false"),
	}
	denies := []scene.Label{
		with("collision", "false"), with("Collides", "0"), with("solid", "False"), with("noCollision", "true"),
		with("collision", "none"), with("Collision", "Passable"), with("solid", "no"), with("isSensor", "true"), with("passable", "true"),
		{Name: "Decor (no collision)"}, {Name: "NonCollidable"}, {Name: "collision", Properties: with("solid", "false").Properties},
	}
	silent := []scene.Label{
		{Name: "Walls"}, {Name: "solid colour"}, {Name: "collie"}, with("collisionGroup", "1"), with("cameraCollision", "false"), with("noCollision", "false"),
		{Name: "Blocked"}, with("sensor", "false"), with("collision", "top_left"), with("collision", ""),
	}
	for _, c := range []struct {
		labels      []scene.Label
		itself, art string
	}{{says, solid, out}, {denies, out, solid}, {silent, solid, solid}} {
		for _, label := range c.labels {
			art := row(scene.Label{Name: "art"}, bare)
			for place, s := range map[string]*scene.Scene{
				"layer":  {Layers: []scene.Layer{art, row(label, bare)}},
				"group":  {Layers: []scene.Layer{art, row(scene.Label{Parent: &label}, bare)}},
				"tile":   {Layers: []scene.Layer{art, row(bare, label)}},
				"object": {Layers: []scene.Layer{art}, Objects: []scene.Object{cube("1", label)}},
			} {
				assert.Equal(t, []string{c.art, c.itself}, roles(t, s, scene.Rules{}), "a %s %+v", place, label)
			}
		}
	}
}

func TestWhatIsSaidOfALayerAndOfItsTiles(t *testing.T) {
	collides, passes, sky := with("collides", "true"), with("collision", "false"), scene.Label{Name: "sky", Physics: scene.Parallax}
	named := func(name string) scene.Label { return scene.Label{Name: name} }
	for name, c := range map[string]struct {
		layer scene.Layer
		rules scene.Rules
		// want ends with the role of a layer that says nothing.
		want []string
	}{
		"shapes say what collides":         {row(bare, shaped, bare), scene.Rules{}, []string{solid, out, out}},
		"so does an empty layer":           {row(named("collision")), scene.Rules{}, []string{out}},
		"one-way floors do not":            {row(named("One-way collision"), shaped, collides), scene.Rules{}, []string{"one-way", solid}},
		"nor does a layer that is ignored": {row(named("art"), shaped, collides), scene.Rules{Ignore: []string{"art"}}, []string{out, solid}},
		"a layer's denial beats its tiles": {row(passes, shaped, collides), scene.Rules{}, []string{out, solid}},
		"a denial beats the game's lists":  {row(named("a"), passes, bare), scene.Rules{Solid: []string{"*"}, Ignore: []string{}}, []string{out, solid, solid}},
		"but leaves water as water":        {row(named("water"), passes), scene.Rules{}, []string{"water", solid}},
		"water that collides is solid":     {row(named("water"), collides), scene.Rules{}, []string{solid, out}},
		"any kind of collision is solid":   {row(bare, with("collision", "slope"), collides, bare), scene.Rules{}, []string{solid, solid, out, out}},
		"unless a rule picks the kind":     {row(bare, with("collision", "oneWay"), with("collision", "Ladder")), scene.Rules{}, []string{"one-way", "ladder", solid}},
		"parallax is nothing":              {row(sky, shaped, collides, named("ladder")), scene.Rules{}, []string{out, solid}},
		"even by name":                     {row(sky, bare), scene.Rules{Solid: []string{"sky"}}, []string{out, out}},
		"a list replaces what a file says": {row(named("collision"), shaped), scene.Rules{Solid: []string{"rest"}}, []string{out, solid}},
		"a zone's tiles may have shapes":   {row(named("spikes"), shaped, collides), scene.Rules{Zones: map[string]uint16{"spikes": 1}}, []string{"zone", solid}},
	} {
		s := &scene.Scene{Layers: []scene.Layer{c.layer, row(named("rest"), bare)}}
		assert.Equal(t, c.want, roles(t, s, c.rules), name)
	}
}

func TestANodeMayCollideWhereItsParentDoesNot(t *testing.T) {
	tree := with("collision", "false")
	s := &scene.Scene{Is3D: true, Geometry: cube("", bare).Geometry, Objects: []scene.Object{
		cube("1", tree), cube("2", scene.Label{Name: "Leaves", Parent: &tree}), cube("3", scene.Label{Name: "Trunk_Collision", Parent: &tree}),
	}}
	assert.Equal(t, []string{out, out, solid}, roles(t, s, scene.Rules{}))
	level, err := s.Level(scene.Rules{})
	require.NoError(t, err)
	assert.Equal(t, 12, level.Solid.(*collision.Mesh).Len(), "nor is the mesh without a name")
}

func TestANamePicksItsCopies(t *testing.T) {
	s := &scene.Scene{}
	for _, name := range []string{"Lift", "Lift2", "lift_003", "Lift (4)", "Lift1.001", "Lift12", "Lift2b", "Lifter"} {
		s.Objects = append(s.Objects, cube(name, scene.Label{Name: name}))
	}
	assert.Len(t, s.Find("lift"), 6)
	require.Len(t, s.Find("lift1"), 1)
	assert.Equal(t, "Lift1.001", s.Find("lift1")[0].Name)
}

func TestARulePicksOneTilesetsTile(t *testing.T) {
	layer := row(scene.Label{Name: "ground"}, bare, bare)
	layer.Tiles[0].TileKind, layer.Tiles[1].TileKind = &scene.TileKind{Tileset: "ground"}, &scene.TileKind{Tileset: "Spawn liquids"}
	s := &scene.Scene{Layers: []scene.Layer{layer}}
	for name, want := range map[string][]string{
		"spawn liquids:0": {solid, "water"}, "*liquids:*": {solid, "water"}, "ground:ground:0": {"water", solid},
		"ground:0": {"water"}, "spawn liquids:1": {solid}, "spawn liq*": {solid},
	} {
		assert.Equal(t, want, roles(t, s, scene.Rules{Water: []string{name}, Warn: func(error) {}}), name)
	}
}

func TestTheGameIsWarned(t *testing.T) {
	s := &scene.Scene{Layers: []scene.Layer{row(scene.Label{Name: "ground"}, bare), row(scene.Label{Name: "ladders"}, bare), row(scene.Label{Name: "planks"})}}
	warnings := func(rules scene.Rules) (all []error) {
		rules.Warn = func(warning error) { all = append(all, warning) }
		_, err := s.Level(rules)
		require.NoError(t, err)
		return all
	}
	assert.Empty(t, warnings(scene.Rules{Solid: []string{"ground"}, OneWay: []string{"planks"}}))
	got := warnings(scene.Rules{Solid: []string{"grund"}, Platforms: []string{"ground"}})
	require.Len(t, got, 3)
	assert.EqualError(t, got[0], `Rules.Platforms "ground" picks nothing`)
	assert.ErrorIs(t, got[1], scene.ErrNoMatch)
	assert.ErrorIs(t, got[2], scene.ErrNothingSolid, "a ladder's top does not count")

	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&logged)
	_, err := s.Level(scene.Rules{Water: []string{"lake"}})
	require.NoError(t, err)
	assert.Contains(t, logged.String(), "lake")
}

func BenchmarkLevel(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			random, layer := rand.New(rand.NewPCG(1, 1)), row(bare, bare, shaped, with("collides", "true"))
			s, kinds := &scene.Scene{}, slices.Clone(layer.Tiles)
			for i := range size {
				layer.Tiles = append(layer.Tiles, scene.Tile{Column: int32(i % 100), Row: int32(1 + i/100), TileKind: kinds[random.IntN(3)].TileKind})
				if i%10 == 0 {
					s.Objects = append(s.Objects, cube(strconv.Itoa(i), scene.Label{Name: "Rock" + strconv.Itoa(i)}))
				}
			}
			s.Layers = []scene.Layer{layer}
			for b.Loop() {
				_, err := s.Level(scene.Rules{})
				require.NoError(b, err)
			}
		})
	}
}
