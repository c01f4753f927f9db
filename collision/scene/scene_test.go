package scene_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
)

type vec = mgl64.Vec3

func cube(id string, label scene.Label) scene.Object {
	return scene.Object{ID: id, Label: label, Shape: scene.Mesh, Size: vec{2, 2, 2}, Geometry: collision.Box(vec{-1, -1, -1}, vec{1, 1, 1})}
}

func TestNamesPickAsPeopleSpellThem(t *testing.T) {
	lake := &scene.Label{Name: "Lake"}
	s := &scene.Scene{Objects: []scene.Object{
		cube("1", scene.Label{Name: "One_Way.002"}),
		cube("2", scene.Label{Class: "OneWay", Parent: lake}),
		cube("3", scene.Label{Properties: scene.Properties{"one way": {Bool: true}, "Body": {Text: "Static"}}}),
		cube("4", scene.Label{Name: "rock [big]", Tags: []string{"heavy"}, Parent: &scene.Label{Parent: lake}}),
	}}
	for name, want := range map[string]string{"one-way": "123", "lake": "24", "body=static": "3", "rock [*": "4", "HEAVY": "4", "roc?*": "", "": ""} {
		got := ""
		for _, o := range s.Find(name) {
			got += o.ID
		}
		assert.Equal(t, want, got, name)
	}
	level, err := s.Level(scene.Rules{Water: []string{"lake"}})
	require.NoError(t, err)
	assert.Len(t, level.Water, 1, "what picks a thing itself beats its parent")
	assert.Equal(t, []string{collision.OneWayMaterial}, level.OneWay)
}

func TestByDefaultAMeshIsSolidUnlessItSaysOtherwise(t *testing.T) {
	s := &scene.Scene{Objects: []scene.Object{
		cube("1", scene.Label{Name: "Water_Tower"}), cube("2", scene.Label{Name: "Water.001"}), cube("3", scene.Label{Name: "SpawnPoint"}),
		cube("4", scene.Label{Name: "Fern", Properties: scene.Properties{"solid": {Text: "false"}}}),
	}}
	level, err := s.Level(scene.Rules{})
	require.NoError(t, err)
	assert.Equal(t, 12, level.Solid.(*collision.Mesh).Len())
	assert.Len(t, level.Water, 1)
}

func TestTrueAndFalseMayBeNumbersOrText(t *testing.T) {
	s := &scene.Scene{}
	for _, text := range []string{"1", "True", "0", "False", "2"} {
		s.Objects = append(s.Objects, cube(text, scene.Label{Properties: scene.Properties{"solid": {Text: text}}}))
	}
	for name, want := range map[string]string{"solid": "1True", "solid=true": "1True", "solid=false": "0False", "solid=0": "0"} {
		got := ""
		for _, o := range s.Find(name) {
			got += o.ID
		}
		assert.Equal(t, want, got, name)
	}
	level, err := s.Level(scene.Rules{})
	require.NoError(t, err)
	assert.Equal(t, 2*12, level.Solid.(*collision.Mesh).Len())
}

func TestAPropertyThatMentionsASpawnLeavesAMeshSolid(t *testing.T) {
	properties := scene.Properties{"spawn rate": {Text: "3"}, "on touch": {Text: "respawn"}}
	s := &scene.Scene{Objects: []scene.Object{cube("1", scene.Label{Properties: properties})}}
	level, err := s.Level(scene.Rules{})
	require.NoError(t, err)
	assert.Equal(t, 12, level.Solid.(*collision.Mesh).Len())
	assert.Len(t, s.Find("spawn*=3"), 1)
}

func TestPlatformsDoorsAndZones(t *testing.T) {
	lift := scene.Label{Class: "lift", Tags: []string{"one-way"}, Properties: scene.Properties{"dy": {Text: "4"}}}
	pad := scene.Label{Class: "pad", Properties: scene.Properties{"data1": {Number: 7}, "data2": {Text: "8"}}}
	s := &scene.Scene{Objects: []scene.Object{cube("1", lift), cube("2", scene.Label{Name: "gate"}), cube("3", pad), cube("4", pad)}}
	rules := scene.Rules{Platforms: []string{"lift", "gate"}, Zones: map[string]uint16{"pad": 3}}
	level, err := s.Level(rules)
	require.NoError(t, err)
	assert.Equal(t, collision.Shuttle{To: vec{0, 4, 0}, Period: 4 * time.Second}, level.Bodies[0].Path)
	assert.True(t, level.Bodies[0].OneWay)
	assert.Nil(t, level.Bodies[1].Path)
	assert.Equal(t, collision.Zone{Name: "pad#4", Tag: 3, Size: vec{2, 2, 2}, Data: [4]float32{0, 7, 8}}, level.Zones[1])

	lift.Properties["to"] = scene.Value{Text: "moon"}
	_, err = s.Level(rules)
	assert.EqualError(t, err, `object 1 "lift": its "to" is "moon", which is no object`)
}

func TestLaddersOfUnequalHeightEachHaveOneTop(t *testing.T) {
	rung, rock := &scene.TileKind{Label: scene.Label{Class: "ladder"}}, &scene.TileKind{}
	l := scene.Layer{Across: vec{1, 0, 0}, Down: vec{0, -1, 0}, Deep: vec{0, 0, 1}}
	for _, at := range [][2]int32{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {1, 2}} {
		l.Tiles = append(l.Tiles, scene.Tile{Column: at[0], Row: at[1], TileKind: rung})
	}
	// Far apart, so that no one grid could hold both.
	l.Tiles = append(l.Tiles, scene.Tile{Column: -90000, Row: -90000, TileKind: rock}, scene.Tile{Column: 90000, Row: 90000, TileKind: rock})
	level, err := (&scene.Scene{Layers: []scene.Layer{l}}).Level(scene.Rules{})
	require.NoError(t, err)
	require.Len(t, level.Zones, 2)
	assert.Equal(t, []vec{{1, 2, 1}, {1, 3, 1}}, []vec{level.Zones[0].Size, level.Zones[1].Size})
}

func ExampleScene_Level() {
	s := &scene.Scene{Objects: []scene.Object{ // as a loader gives it
		cube("1", scene.Label{Name: "Cliff"}),
		cube("2", scene.Label{Name: "Pond.001"}),
		cube("3", scene.Label{Name: "Pit", Class: "lava"}),
	}}
	const lava = 1
	level, err := s.Level(scene.Rules{Water: []string{"pond"}, Zones: map[string]uint16{"lava": lava}})
	if err != nil {
		panic(err)
	}
	fmt.Println(level.Solid.(*collision.Mesh).Len(), len(level.Water), level.Zones[0].Name)
	// Output: 12 1 Pit
}
