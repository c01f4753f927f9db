package gltf_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
)

func position(fields string) parts {
	return primitive("", `{"componentType":5126,"type":"VEC3","count":3,`+fields+`}`)
}

func sparse(count, indices string) parts {
	return position(`"sparse":{"count":` + count + `,"values":{"bufferView":0},"indices":{` + indices + `}}`)
}

var faults = map[string]parts{
	"scene 3 is out of range":             {"scene": "3"},
	"node -1 is out of range":             {"scenes": `[{"nodes":[-1]}]`},
	"in the scene twice":                  {"scenes": `[{"nodes":[0,0]}]`},
	"child node 1 is out of range":        {"nodes": `[{"children":[1]}]`},
	`node 0 "loop": it is its own`:        {"nodes": `[{"name":"loop","children":[0]}]`},
	"form a cycle":                        {"nodes": `[{"mesh":0},{"children":[2]},{"children":[1]}]`},
	"two parents":                         {"nodes": `[{"children":[1,2]},{"children":[2]},{"mesh":0}]`},
	"mesh 1 is out of range":              {"nodes": `[{"mesh":1}]`},
	"not a unit quaternion":               {"nodes": `[{"mesh":0,"rotation":[0,0,0,0]}]`},
	"column-major":                        {"nodes": `[{"mesh":0,"matrix":[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}]`},
	"from the origin":                     {"nodes": `[{"mesh":0,"scale":[1e30,1,1]}]`},
	"no triangles":                        {"nodes": `[null]`},
	`unexpected string in "Nodes.mesh"`:   {"nodes": `[{"mesh":"a"}]`},
	`glTF version "1.0"`:                  {"asset": `{"version":"1.0"}`, "nodes": `{"a":{}}`},
	"material 0 is out of range":          primitive(`,"material":0`, positions),
	"unknown mode 7":                      primitive(`,"mode":7`, positions),
	"accessor 0 is out of range":          primitive(""),
	"4 corners do not make":               primitive("", four),
	"is SCALAR, not VEC3":                 primitive("", indices(1, 5121, 3)),
	"holds floats":                        primitive(`,"indices":1`, positions, indices(0, 5126, 3)),
	"unknown componentType 5124":          primitive(`,"indices":1`, positions, indices(3, 5124, 3)),
	"vertex index 9 is out of range":      primitive(`,"indices":1,"mode":5`, positions, indices(1, 5121, 4)),
	"is not finite":                       position(`"bufferView":8`),
	"buffer view 99 is out of range":      position(`"bufferView":99`),
	"at offset 16 do not fit":             position(`"bufferView":0,"byteOffset":16`),
	"at offset -4 do not fit":             position(`"bufferView":0,"byteOffset":-4`),
	"2000000001 elements":                 position(`"bufferView":0,"count":2000000001`),
	"count is -3":                         position(`"count":-3`),
	"byteStride 4 is less":                position(`"bufferView":6`),
	"count is 4, in an accessor of 3":     sparse("4", `"bufferView":1,"componentType":5121`),
	"index 9 is out of order or out of":   sparse("1", `"bufferView":1,"byteOffset":3,"componentType":5121`),
	"index 0 is out of order":             sparse("2", `"bufferView":2,"componentType":5121`),
	"must be unsigned integers":           sparse("1", `"bufferView":1,"componentType":5126`),
	"buffer 4 is out of range":            {"bufferViews": `[{"buffer":4}]`},
	"9999 bytes at offset 0 do not fit":   {"bufferViews": `[{"buffer":0,"byteLength":9999}]`},
	"declares 2000000000 bytes":           {"buffers": `[{"byteLength":2000000000}]`},
	"bad data URI":                        {"buffers": `[{"byteLength":1,"uri":"data:;base64,@@"}]`},
	`"TRANSLATION" has a count of 4`:      instanced(`{"SCALE":0,"TRANSLATION":1}`, four),
	"attributes must map names":           instanced(`[]`, four),
	"instance 0: its rotation is not":     instanced(`{"ROTATION":1}`, `{"componentType":5126,"type":"VEC4","count":1}`),
	"instancing: accessor 5 is out of ra": instanced(`{"SCALE":5}`, four),
}

func TestFaultsNameTheirCause(t *testing.T) {
	for want, file := range faults {
		g, err := read(file.glb(), collision.FileOptions{})
		assert.Nil(t, g)
		assert.ErrorContains(t, err, want)
	}
	for want, text := range map[string]string{
		"line 3: bad JSON":       "{\n\"asset\": {},\n}",
		"not a glTF or GLB file": "v 0 0 0",
		"the file is empty":      "",
		"GLB version 1":          "glTF\x01\x00\x00\x00\x0c\x00\x00\x00",
		"no JSON chunk":          "glTF\x02\x00\x00\x00\x00\x00\x00\x00",
		"declares 4294967295":    "glTF\x02\x00\x00\x00\x14\x00\x00\x00\xff\xff\xff\xffJSON",
	} {
		_, err := read([]byte(text), collision.FileOptions{})
		assert.ErrorContains(t, err, want)
	}
}

func TestEveryTruncationIsAnError(t *testing.T) {
	file := parts{}.glb()
	for size := len("glTF"); size < len(file); size++ {
		_, err := read(file[:size], collision.FileOptions{})
		require.ErrorContains(t, err, "cut short")
	}
}

func TestCompressionIsRefusedByName(t *testing.T) {
	for _, c := range []struct {
		want string
		file parts
	}{
		{"Draco", parts{"extensionsRequired": `["KHR_draco_mesh_compression"]`}},
		{"Draco", primitive(`,"extensions":{"KHR_draco_mesh_compression":{}}`, `{"componentType":5126,"type":"VEC3","count":3}`)},
		{"meshopt compression", parts{"extensionsRequired": `["EXT_meshopt_compression"]`}},
		{"meshopt compression", parts{"buffers": `[{},{"byteLength":36}]`, "bufferViews": `[{"buffer":1,"extensions":{"KHR_meshopt_compression":{}}}]`}},
		{"ACME_voxels", parts{"extensionsRequired": `["ACME_voxels"]`}},
	} {
		_, err := read(c.file.glb(), collision.FileOptions{})
		assert.ErrorIs(t, err, errors.ErrUnsupported)
		assert.ErrorContains(t, err, c.want)
		assert.Equal(t, c.want != "ACME_voxels", strings.Contains(err.Error(), "unpack it: npx "), err)
	}
}

func TestLimits(t *testing.T) {
	const huge = `{"componentType":5126,"type":"VEC3","count":2000000001}`
	twice := parts{"nodes": `[{"mesh":0,"children":[1]},{"mesh":0}]`}.glb()
	for name, file := range map[string][]byte{
		"declared count": primitive("", huge).glb(),
		"instances":      instanced(`{"TRANSLATION":1}`, huge).glb(),
		"sparse entries": position(`"count":2000000001,"sparse":{"count":2000000000,"indices":{"componentType":5121}}`).glb(),
		"nodes":          []byte(`{"nodes":[` + strings.Repeat("null,", 1_000_001) + `{}]}`),
		"two nodes":      twice,
	} {
		_, err := read(file, collision.FileOptions{MaxTriangles: 1})
		assert.ErrorIs(t, err, collision.ErrTooLarge, name)
	}
	g, err := read(twice, collision.FileOptions{MaxTriangles: 2, MaxBytes: len(twice)})
	require.NoError(t, err)
	assert.Len(t, g, 2)
}

// FuzzRead takes the JSON alone too, so that an edit need not mend a GLB's lengths.
func FuzzRead(f *testing.F) {
	for _, c := range sound {
		f.Add(c.file.embedded())
	}
	for _, file := range faults {
		f.Add(file.embedded())
	}
	for _, c := range posed {
		f.Add(c.file.embedded())
	}
	f.Add(parts{}.glb())
	f.Fuzz(func(t *testing.T, data []byte) {
		g, err := gltf.Read(bytes.NewReader(data), collision.FileOptions{MaxTriangles: 500})
		require.Equal(t, err != nil, len(g) == 0)
		require.LessOrEqual(t, len(g), 500)
		for _, triangle := range g {
			require.Less(t, triangle.A.Len()+triangle.B.Len()+triangle.C.Len(), 1e8)
		}
	})
}
