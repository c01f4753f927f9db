package gltf_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
)

// The accessors of a posed file.
var poseAccessors = "[" + strings.Join([]string{
	0:  positions,
	1:  `{"bufferView":9,"componentType":5121,"type":"VEC4","count":3}`,
	2:  `{"bufferView":10,"componentType":5126,"type":"VEC4","count":3}`,
	3:  `{"bufferView":11,"componentType":5121,"normalized":true,"type":"VEC4","count":3}`,
	4:  `{"bufferView":12,"componentType":5123,"normalized":true,"type":"VEC4","count":3}`,
	5:  `{"bufferView":13,"componentType":5126,"type":"MAT4","count":2}`,
	6:  `{"componentType":5123,"type":"VEC4","count":3}`,
	7:  `{"bufferView":10,"byteOffset":16,"componentType":5126,"type":"VEC4","count":3}`,
	8:  four,
	9:  `{"bufferView":5,"componentType":5122,"normalized":true,"type":"VEC3","count":3}`,
	10: `{"componentType":5126,"type":"MAT4","count":2}`,
	// The last vertex alone moves, by (1, 1, 0).
	11: `{"componentType":5126,"type":"VEC3","count":3,"sparse":{"count":1,
		"indices":{"bufferView":1,"byteOffset":2,"componentType":5121},"values":{"bufferView":0,"byteOffset":36}}}`,
}, ",") + "]"

const oneSet = `,"JOINTS_0":1,"WEIGHTS_0":2`

// skinned has joints at z = 4 and z = 8. Its vertices follow the first, the second and both.
func skinned(attributes string) parts {
	return parts{
		"accessors": poseAccessors,
		"meshes":    `[{"primitives":[{"attributes":{"POSITION":0` + attributes + `}}]}]`,
		"scenes":    `[{"nodes":[0,1]}]`,
		"nodes":     `[{"mesh":0,"skin":0,"translation":[9,9,9],"scale":[-3,3,3]},{"translation":[0,0,4],"children":[2]},{"translation":[0,0,4]}]`,
		"skins":     `[{"joints":[1,2]}]`,
	}
}

func morphed(targets, weights string) parts {
	return parts{
		"accessors": poseAccessors,
		"meshes":    `[{"weights":` + weights + `,"primitives":[{"attributes":{"POSITION":0` + oneSet + `},"targets":` + targets + `}]}]`,
	}
}

func (p parts) with(key, value string) parts {
	changed := maps.Clone(p)
	changed[key] = value
	return changed
}

const (
	onJoints   = "[{[0 0 4] [1 0 8] [0 1 6] }]"
	twoTargets = `[{"POSITION":0},{"POSITION":11}]`
)

var posed = map[string]struct {
	file parts
	want string
}{
	"joints, and not the node": {skinned(oneSet), onJoints},
	"weights in bytes":         {skinned(`,"JOINTS_0":1,"WEIGHTS_0":3`), onJoints},
	"weights in shorts":        {skinned(`,"JOINTS_0":1,"WEIGHTS_0":4`), onJoints},
	"joints outside the scene": {skinned(oneSet).with("scenes", `[{"nodes":[0]}]`), onJoints},
	"two sets":                 {skinned(oneSet + `,"JOINTS_1":6,"WEIGHTS_1":2`), "[{[0 0 4] [1 0 6] [0 1 5] }]"},
	"inverse bind matrices": {
		skinned(oneSet).with("skins", `[{"joints":[1,2],"inverseBindMatrices":5}]`).
			with("nodes", `[{"mesh":0,"skin":0},{"translation":[0,0,4],"children":[2]},{"scale":[3,3,3]}]`),
		"[{[0 0 4] [3 -3 4] [0 1 4] }]",
	},
	"mirrored joints": {
		skinned(oneSet).with("nodes", `[{"mesh":0,"skin":0},{"scale":[-1,1,1],"children":[2]},{}]`),
		"[{[0 0 0] [0 1 0] [-1 0 0] }]",
	},
	"joints but no skin":   {skinned(oneSet).with("nodes", `[{"mesh":0},{}]`), plain},
	"mesh weights":         {morphed(twoTargets, `[1,-0.5]`), "[{[0 0 0] [2 0 0] [-0.5 1.5 0] }]"},
	"no weights":           {morphed(twoTargets, `null`), plain},
	"a target of normals":  {morphed(`[{"NORMAL":0}]`, `[1]`), plain},
	"a quantized target":   {morphed(`[{"POSITION":9}]`, `[0.5]`), "[{[0 0 0] [1.5 0 0] [0 0.5 0] }]"},
	"a broken idle target": {morphed(`[{"POSITION":99}]`, `[0]`), plain},
	"node weights": {
		morphed(twoTargets, `[1,0]`).with("nodes", `[{"mesh":0,"weights":[0,1],"children":[1,2]},{"mesh":0},{"mesh":0,"weights":[0,0]}]`),
		"[{[0 0 0] [1 0 0] [1 2 0] } {[0 0 0] [2 0 0] [0 2 0] } {[0 0 0] [1 0 0] [0 1 0] }]",
	},
	"morphed before it is skinned": {
		skinned(oneSet).with("meshes", morphed(twoTargets, `[0,1]`)["meshes"]).
			with("nodes", `[{"mesh":0,"skin":0},{"scale":[2,2,2],"children":[2]},{}]`),
		"[{[0 0 0] [2 0 0] [2 4 0] }]",
	},
}

func TestSkinsAndMorphWeightsShapeAMesh(t *testing.T) {
	for name, c := range posed {
		g, err := read(c.file.glb(), collision.FileOptions{})
		require.NoError(t, err, name)
		assert.Equal(t, c.want, fmt.Sprint(g), name)
	}
}

func TestBrokenPosesNameTheirCause(t *testing.T) {
	withSkin := func(fields string) parts { return skinned(oneSet).with("skins", `[{`+fields+`}]`) }
	for want, file := range map[string]parts{
		"skin 0 is out of range":               skinned(oneSet).with("skins", ""),
		"skin 0: it has no joints":             withSkin(""),
		"joint 1: node 7 is out of range":      withSkin(`"joints":[1,7]`),
		"vertex 1: joint 1 is out of range":    withSkin(`"joints":[1]`),
		"has 2 matrices, for 3 joints":         withSkin(`"joints":[0,1,2],"inverseBindMatrices":5`),
		"is VEC3, not MAT4":                    withSkin(`"joints":[1,2],"inverseBindMatrices":0`),
		"joint 0: the last row":                withSkin(`"joints":[1,2],"inverseBindMatrices":10`),
		"it has no JOINTS_0":                   skinned(""),
		"it has no WEIGHTS_1":                  skinned(oneSet + `,"JOINTS_1":1`),
		"it has no JOINTS_1":                   skinned(oneSet + `,"JOINTS_2":1,"WEIGHTS_2":2`),
		"JOINTS_0 must be unsigned":            skinned(`,"JOINTS_0":2,"WEIGHTS_0":2`),
		"weights are all zero":                 skinned(`,"JOINTS_0":1,"WEIGHTS_0":6`),
		"vertex 2: a joint's weight is -1":     skinned(`,"JOINTS_0":6,"WEIGHTS_0":7`),
		"1 morph weights for 2 targets":        morphed(twoTargets, `[1]`),
		"accessor 8 has 4 elements, for 3":     morphed(`[{"POSITION":8}]`, `[1]`),
		"morph target 0: accessor 99 is out o": morphed(`[{"POSITION":99}]`, `[1]`),
	} {
		_, err := read(file.glb(), collision.FileOptions{})
		assert.ErrorContains(t, err, want)
	}
}

func TestPosingHasLimits(t *testing.T) {
	targets := "[" + strings.Repeat(`{"POSITION":0},`, 99) + "{}]"
	weights := "[" + strings.Repeat("1,", 99) + "1]"
	for want, file := range map[string]parts{
		"deform triangles": morphed(targets, weights).with("accessors", `[{"componentType":5126,"type":"VEC3","count":3000000}]`),
		"1000000 joints":   skinned(oneSet).with("skins", `[{"joints":[`+strings.Repeat("1,", 1_000_000)+`1]}]`),
	} {
		_, err := read(file.glb(), collision.FileOptions{})
		assert.ErrorIs(t, err, collision.ErrTooLarge)
		assert.ErrorContains(t, err, want)
	}
}
