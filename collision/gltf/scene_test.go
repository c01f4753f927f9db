package gltf_test

import (
	"encoding/json"
	"os"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
	"github.com/surefoot-go/surefoot/collision/scene"
)

func TestNamedNodesAreObjectsAndNeedNotBeSolid(t *testing.T) {
	rink, err := os.ReadFile("testdata/rink.gltf")
	require.NoError(t, err)
	var document map[string]json.RawMessage
	require.NoError(t, json.Unmarshal(rink, &document))
	document["scenes"] = []byte(`[{"name": "Yard", "nodes": [0, 1, 3, 4]}]`)
	document["nodes"] = []byte(`[{"mesh": 0},
		{"name": "Pond", "extras": {"class": "water"}, "translation": [0, 5, 0], "children": [2]}, {"mesh": 0},
		{"name": "Spawn.001", "translation": [1, 2, 3], "rotation": [0, 1, 0, 1], "scale": [1, 2, 3], "extras": {"team": 2}},
		{"name": "Camera", "extras": "words"}]`)
	text, err := json.Marshal(document)
	require.NoError(t, err)
	s, err := gltf.LoadScene(fstest.MapFS{"yard.gltf": {Data: text}}, "yard.gltf", collision.FileOptions{})
	require.NoError(t, err)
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
