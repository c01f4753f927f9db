package gltf_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"
	"testing/fstest"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
	"github.com/surefoot-go/surefoot/collision/scene"
)

// yard loads a scene of some nodes, whose mesh 0 is a level plane.
func yard(t *testing.T, roots, nodes string) *scene.Scene {
	t.Helper()
	rink, err := os.ReadFile("testdata/rink.gltf")
	require.NoError(t, err)
	var document map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(rink, &document))
	document["scenes"] = []byte(`[{"name": "Yard", "nodes": [` + roots + `]}]`)
	document["nodes"] = []byte("[" + nodes + "]")
	text, err := json.Marshal(document)
	require.NoError(t, err)
	s, err := gltf.LoadScene(fstest.MapFS{"yard.gltf": {Data: text}}, "yard.gltf", collision.FileOptions{})
	require.NoError(t, err)
	return s
}

func TestNamedNodesAreObjectsAndNeedNotBeSolid(t *testing.T) {
	s := yard(t, "0, 1, 3, 4", `{"mesh": 0},
		{"name": "Pond", "extras": {"class": "water"}, "translation": [0, 5, 0], "children": [2]}, {"mesh": 0},
		{"name": "Spawn.001", "translation": [1, 2, 3], "rotation": [0, 1, 0, 1], "scale": [1, 2, 3], "extras": {"team": 2}},
		{"name": "Camera", "extras": "words"}`)
	require.Len(t, s.Objects, 3)
	assert.Equal(t, "Yard", s.Name)
	spawn := s.Find("spawn")[0]
	assert.Equal(t, []mgl64.Vec3{{1, 2, 3}, {2, 4, 6}}, []mgl64.Vec3{spawn.Position, spawn.Size})
	assert.Equal(t, []float64{90, 2}, []float64{spawn.Yaw, spawn.Properties["team"].Number})

	level, err := s.Level(scene.Rules{})
	require.NoError(t, err)
	assert.Equal(t, 2, level.Solid.(*collision.Mesh).Len(), "only the node without a name")
	require.Len(t, level.Water, 1)
	assert.InDelta(t, 5, level.Water[0].Max[1]-level.Water[0].Min[1], 1e-9, "a plane is the surface of water that reaches the level's bottom")
}

var lifts = scene.Rules{Platforms: []string{"lift*"}}

func TestAPlatformCarriesItsChildren(t *testing.T) {
	level, err := yard(t, "0", `{"name": "Lift", "extras": {"dy": 4}, "translation": [0, 1, 0], "children": [1, 3, 4, 5, 6]},
		{"name": "Deck", "mesh": 0, "children": [2]}, {"name": "Collision", "mesh": 0, "translation": [0, -1, 0]},
		{"name": "One-way", "mesh": 0, "translation": [0, 1, 0]}, {"name": "Flag", "mesh": 0, "extras": {"solid": false}},
		{"name": "Ladder", "translation": [50, 0, 0]}, {"name": "Water", "translation": [60, 0, 0]}`).Level(lifts)
	require.NoError(t, err)
	assert.Zero(t, level.Solid.(*collision.Mesh).Len())
	require.Len(t, level.Bodies, 1)
	const atTop = 2 * time.Second
	for _, y := range []float64{4, 5, 6} {
		hit, _ := level.At(atTop, nil).Ray(mgl64.Vec3{0.1, y + 0.5, 0.2}, mgl64.Vec3{0, -1, 0})
		assert.InDelta(t, y, hit.Point[1], 1e-9)
		assert.Equal(t, y == 6, hit.OneWay)
	}
	require.Len(t, level.Zones, 2)
	assert.Equal(t, mgl64.Vec3{50, 5, 0}, level.Zones[0].At(atTop).Position)
	assert.Equal(t, mgl64.Vec3{60, 5, 0}, level.Zones[1].At(atTop).Position)
	assert.True(t, level.Zones[1].Water)
}

func TestAGroupOfPlatformsIsNoPlatform(t *testing.T) {
	level, err := yard(t, "0", `{"name": "Lifts", "children": [1, 3, 5]},
		{"name": "Car", "mesh": 0, "extras": {"dy": 4}, "children": [2]}, {"name": "Rail", "mesh": 0},
		{"name": "Car", "mesh": 0, "extras": {"dx": 4}, "children": [4]}, {"name": "Rail", "mesh": 0},
		{"name": "Gate", "mesh": 0, "children": [6]}, {"name": "Handle", "mesh": 0}`).Level(lifts)
	require.NoError(t, err)
	var got []string
	for _, body := range level.Bodies {
		got = append(got, fmt.Sprint(body.Name, " ", body.Mesh.Len(), body.Path != nil))
	}
	assert.Equal(t, []string{"Car 4 true", "Car#3 4 true", "Gate 4 false"}, got)

	_, err = yard(t, "0", `{"name": "Lift", "extras": {"dy": 4}, "children": [1]}, {"name": "Fan", "mesh": 0, "extras": {"spin": 9}}`).Level(lifts)
	assert.ErrorContains(t, err, `object 1 "Fan": it moves, and so does "Lift"`)
}

func TestAnExtraIsUnderstoodOrRefused(t *testing.T) {
	build := func(extras string) (*collision.Level, error) {
		return yard(t, "0, 1", `{"name": "Lift", "mesh": 0, "extras": {`+extras+`}}, {"name": "Top", "translation": [0, 4, 0]}`).Level(lifts)
	}
	for _, extras := range []string{`"to": "Top"`, `"to": {"name": "Top", "type": "Object"}`} {
		level, err := build(extras)
		require.NoError(t, err)
		assert.Equal(t, mgl64.Vec3{0, 4, 0}, level.Bodies[0].Path.(collision.Shuttle).To, extras)
	}
	for extras, want := range map[string]string{
		`"to": {"name": "1", "type": "Object"}`:       `its "to" is "1", which is no object`,
		`"to": {"name": "Top", "type": "Collection"}`: `its "to" is a list or a record`,
		`"to": [0, 4, 0]`:                             `its "to" is a list or a record`,
		`"dy": [4]`:                                   `its "dy" is a list or a record`,
		`"period": "slow"`:                            `its "period" is "slow"`,
	} {
		_, err := build(extras)
		assert.ErrorContains(t, err, `object 0 "Lift": `+want)
	}
}

func TestRoundingLeavesAWaterPlaneAPlane(t *testing.T) {
	build := func(transform string) (*collision.Level, error) {
		return yard(t, "0, 1", `{"name": "Water", "mesh": 0, `+transform+`}, {"mesh": 0, "translation": [0, -5, 0]}`).Level(scene.Rules{})
	}
	for _, transform := range []string{`"rotation": [1e-16, 0, 0, 1]`, `"rotation": [1e-7, 0, 0, 1], "scale": [5000, 1, 5000]`} {
		level, err := build(transform)
		require.NoError(t, err)
		assert.InDelta(t, -5, level.Water[0].Min[1], 1e-9, transform)
	}
	_, err := build(`"rotation": [0.70710683, 0, 0, 0.70710671]`)
	assert.ErrorContains(t, err, "it is water, and has no area", "it is upright")
}
