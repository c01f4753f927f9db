package gltf_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
)

var sound = map[string]struct {
	file parts
	want string
}{
	"no indices":     {parts{}, plain},
	"8-bit indices":  {primitive(`,"indices":1`, four, indices(1, 5121, 3)), plain},
	"16-bit indices": {primitive(`,"indices":1`, four, indices(2, 5123, 3)), plain},
	"32-bit indices": {primitive(`,"indices":1`, four, indices(3, 5125, 3)), plain},
	"strip":          {primitive(`,"mode":5`, four), "[{[0 0 0] [1 0 0] [0 1 0] } {[1 0 0] [1 1 0] [0 1 0] }]"},
	"fan":            {primitive(`,"mode":6`, four), "[{[0 0 0] [1 0 0] [0 1 0] } {[0 0 0] [0 1 0] [1 1 0] }]"},
	"collapsed":      {primitive(`,"mode":6,"indices":1`, four, indices(2, 5123, 4)), plain},
	"interleaved":    {primitive("", `{"bufferView":4,"byteOffset":4,"componentType":5126,"type":"VEC3","count":3}`), plain},
	"normalized shorts": {
		primitive("", `{"bufferView":5,"componentType":5122,"normalized":true,"type":"VEC3","count":3}`),
		"[{[0 0 0] [1 0 0] [0 -1 0] }]",
	},
	"whole bytes": {
		primitive("", `{"bufferView":6,"componentType":5120,"type":"VEC3","count":3}`),
		"[{[0 0 0] [127 0 0] [0 -128 0] }]",
	},
	"sparse over zeros": {primitive("", `{"componentType":5126,"type":"VEC3","count":3,"sparse":{"count":2,
		"indices":{"bufferView":1,"byteOffset":1,"componentType":5121},"values":{"bufferView":0,"byteOffset":12}}}`), plain},
	"sparse over data": {primitive("", `{"bufferView":0,"componentType":5126,"type":"VEC3","count":3,"sparse":{"count":1,
		"indices":{"bufferView":3,"byteOffset":4,"componentType":5125},"values":{"bufferView":0,"byteOffset":36}}}`),
		"[{[0 0 0] [1 1 0] [0 1 0] }]"},
	"material, lines and points": {parts{
		"materials": `[{},{"name":"thin ice"}]`,
		"meshes": `[{"primitives":[{"attributes":{"POSITION":0},"mode":0},{"attributes":{"POSITION":0},"mode":3},
			{"attributes":{}},{"attributes":{"POSITION":0},"material":1}]}]`,
	}, "[{[0 0 0] [1 0 0] [0 1 0] thin ice}]"},
	"hierarchy": {parts{"nodes": `[{"children":[1],"matrix":[2,0,0,0, 0,2,0,0, 0,0,2,0, 10,0,0,1]},
		{"mesh":0,"translation":[0,1,0],"rotation":[0,0.7071068,0,0.7071068],"scale":[3,1,1]}]`},
		"[{[10 2 0] [10 2 -6] [10 4 0] }]"},
	"mirror": {parts{"nodes": `[{"mesh":0,"scale":[-1,1,1]}]`}, "[{[0 0 0] [0 1 0] [-1 0 0] }]"},
	"hidden": {parts{"nodes": `[{"mesh":0,"children":[1]},{"mesh":0,"scale":[0,0,0]}]`}, plain},
	"default scene": {parts{
		"scene": "1", "scenes": `[{"nodes":[0]},{"nodes":[1]}]`, "nodes": `[{"mesh":0,"translation":[1,1,1]},{"mesh":0}]`,
	}, plain},
	"no scene": {parts{"scenes": "", "nodes": `[{"mesh":0},{"children":[0]}]`}, plain},
	"instances": {instanced(`{"TRANSLATION":1,"ROTATION":2,"_ID":3}`,
		`{"bufferView":0,"componentType":5126,"type":"VEC3","count":2}`,
		`{"bufferView":7,"componentType":5120,"normalized":true,"type":"VEC4","count":2}`, indices(1, 5121, 2)),
		"[{[0 0 5] [2 0 5] [0 2 5] } {[2 0 5] [2 2 5] [0 0 5] }]"},
	"scaled instance": {instanced(`{"SCALE":1}`, `{"bufferView":4,"componentType":5126,"byteOffset":16,"type":"VEC3","count":1}`),
		"[{[0 0 5] [14 0 5] [0 2 5] }]"},
	"harmless extensions": {parts{"extensionsRequired": `["KHR_mesh_quantization","KHR_texture_basisu"]`}, plain},
	"Draco with fallback": {primitive(`,"extensions":{"KHR_draco_mesh_compression":{}}`, positions), plain},
}

func TestSoundFiles(t *testing.T) {
	for name, c := range sound {
		for _, data := range [][]byte{c.file.glb(), c.file.embedded(), append([]byte("\ufeff"), c.file.embedded()...)} {
			g, err := read(data, collision.FileOptions{})
			require.NoError(t, err, name)
			assert.Equal(t, c.want, fmt.Sprint(g), name)
		}
	}
}

func TestOptions(t *testing.T) {
	file := parts{
		"scenes": `[{"name":"art","nodes":[0]},{"name":"collision","nodes":[1]}]`,
		"nodes":  `[{"mesh":0},{"mesh":0,"translation":[0,0,4]}]`,
	}.glb()
	g, err := read(file, collision.FileOptions{Scene: "collision", Scale: 0.5, ZUp: true})
	require.NoError(t, err)
	assert.Equal(t, "[{[0 2 0] [0.5 2 0] [0 2 -0.5] }]", fmt.Sprint(g))
	_, err = read(file, collision.FileOptions{Scene: "nope"})
	assert.ErrorContains(t, err, `"nope", but the file's scenes are ["art" "collision"]`)
}

func TestExternalBuffers(t *testing.T) {
	data, _ := buffer()
	load := func(uri, name string) (string, error) {
		files := fstest.MapFS{"maps/a.gltf": {Data: parts{}.withURI(uri)}, name: {Data: data}}
		g, err := gltf.Load(files, "./maps/a.gltf", collision.FileOptions{})
		return fmt.Sprint(g), err
	}
	for uri, name := range map[string]string{
		"a.bin": "maps/a.bin", "my%20h%C3%B6hle.bin": "maps/my höhle.bin", "a b+c.bin": "maps/a b+c.bin", "100%.bin": "maps/100%.bin",
		"a%20b.bin": "maps/a%20b.bin", `.\data\a.bin`: "maps/data/a.bin", "../shared/a.bin": "shared/a.bin",
	} {
		got, err := load(uri, name)
		require.NoError(t, err, uri)
		assert.Equal(t, plain, got)
	}
	for uri, want := range map[string]string{
		"gone.bin": `maps/a.gltf: node 0: mesh 0, primitive 0: POSITION: accessor 0: buffer 0: "gone.bin": file does not exist`,
		"/a.bin":   "only relative", `C:\a.bin`: "only relative", "file:a.bin": "only relative", "%2e%2e/../a.bin": "leaves the folder",
	} {
		_, err := load(uri, "a.bin")
		assert.ErrorContains(t, err, want)
	}
	text := parts{}.withURI("a.bin")
	_, err := read(text, collision.FileOptions{})
	assert.ErrorContains(t, err, `"a.bin" is a separate file`)
	_, err = gltf.Load(fstest.MapFS{"a.gltf": {Data: text}, "a.bin": {Data: data}}, "a.gltf", collision.FileOptions{MaxBytes: len(text) + len(data) - 1})
	assert.ErrorIs(t, err, collision.ErrTooLarge)
}

func TestFileFromAnotherWriter(t *testing.T) {
	rotation := mgl64.QuatRotate(0.7, mgl64.Vec3{1, 2, 3}.Normalize())
	doc := schema.NewDocument()
	doc.Meshes = []*schema.Mesh{{Primitives: []*schema.Primitive{{
		Indices:    new(modeler.WriteIndices(doc, []uint16{2, 1, 0})),
		Attributes: schema.PrimitiveAttributes{schema.POSITION: modeler.WritePosition(doc, [][3]float32{{0, 0, 0}, {1, 0, 0}, {4, 5, 6}})},
	}}}}
	doc.Nodes = []*schema.Node{{Mesh: new(0), Rotation: rotation.V.Vec4(rotation.W), Scale: [3]float64{1, 2, 3}}}
	doc.Scenes[0].Nodes = []int{0}
	var file bytes.Buffer
	require.NoError(t, schema.NewEncoder(&file).Encode(doc))
	g, err := gltf.Read(&file, collision.FileOptions{})
	require.NoError(t, err)
	require.Len(t, g, 1)
	assert.InDelta(t, 0, rotation.Rotate(mgl64.Vec3{4, 10, 18}).Sub(g[0].A).Len(), 1e-12)
}

func TestSameBitsDownALongChain(t *testing.T) {
	var nodes strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&nodes, `{"mesh":0,"children":[%d],"translation":[0.1,0.2,0.%[1]d],"rotation":[0.1,0.%[1]d,0.3,0.9],"scale":[1.001,0.999,1]},`, i+1)
	}
	g, err := read(parts{"nodes": "[" + nodes.String() + "{}]"}.glb(), collision.FileOptions{Scale: 0.3, ZUp: true})
	require.NoError(t, err)
	assert.Equal(t, "1ee35d556e501e81", fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, g))))
}
