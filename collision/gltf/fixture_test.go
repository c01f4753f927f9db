package gltf_test

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
)

// The fixture's buffer views, in order.
var views = []struct {
	data   any
	stride int
}{
	0: {data: []float32{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0}},
	1: {data: []uint8{0, 1, 2, 9}},
	2: {data: []uint16{0, 1, 2, 0}},
	3: {data: []uint32{0, 1, 2}},
	4: {data: []float32{7, 0, 0, 0, 7, 1, 0, 0, 7, 0, 1, 0}, stride: 16},
	5: {data: []int16{0, 0, 0, 0, 32767, 0, 0, 0, 0, -32768, 0, 0}, stride: 8},
	6: {data: []int8{0, 0, 0, 0, 127, 0, 0, 0, 0, -128, 0, 0}, stride: 4},
	7: {data: []int8{0, 0, 0, 127, 0, 0, 90, 90}},
	8: {data: []uint32{0x7fc00000, 0, 0, 0, 0, 0, 0, 0, 0}},
	// Joints, and their weights as floats, bytes and shorts.
	9:  {data: []uint8{0, 9, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}},
	10: {data: []float32{1, 0, 0, 0, 1, 0, 0, 0, 0.5, 0.5, 0, 0, -1, 0, 0, 0}},
	11: {data: []uint8{255, 0, 0, 0, 255, 0, 0, 0, 127, 127, 0, 0}},
	12: {data: []uint16{65535, 0, 0, 0, 65535, 0, 0, 0, 32767, 32767, 0, 0}},
	// Inverse bind matrices: a doubling, and a step down.
	13: {data: []float32{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1}},
}

const (
	positions = `{"bufferView":0,"componentType":5126,"type":"VEC3","count":3}`
	four      = `{"bufferView":0,"componentType":5126,"type":"VEC3","count":4}`
	plain     = "[{[0 0 0] [1 0 0] [0 1 0] }]"
)

// parts replaces top-level properties of a file with one triangle. An empty
// value removes the property.
type parts map[string]string

func primitive(fields string, accessors ...string) parts {
	return parts{
		"meshes":    `[{"primitives":[{"attributes":{"POSITION":0}` + fields + `}]}]`,
		"accessors": "[" + strings.Join(accessors, ",") + "]",
	}
}

func indices(view, componentType, count int) string {
	return fmt.Sprintf(`{"bufferView":%d,"componentType":%d,"type":"SCALAR","count":%d}`, view, componentType, count)
}

func instanced(attributes string, accessors ...string) parts {
	return parts{
		"nodes":              `[{"mesh":0,"translation":[0,0,5],"scale":[2,2,2],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":` + attributes + `}}}]`,
		"accessors":          "[" + positions + "," + strings.Join(accessors, ",") + "]",
		"extensionsRequired": `["EXT_mesh_gpu_instancing"]`,
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func buffer() (data []byte, viewsJSON string) {
	var list []string
	for _, view := range views {
		start := len(data)
		data = must(binary.Append(data, binary.LittleEndian, view.data))
		list = append(list, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d,"byteStride":%d}`, start, len(data)-start, view.stride))
	}
	return data, "[" + strings.Join(list, ",") + "]"
}

func (p parts) withURI(uri string) []byte {
	data, viewsJSON := buffer()
	all := primitive("", positions)
	maps.Copy(all, parts{
		"asset": `{"version":"2.0"}`, "scenes": `[{"nodes":[0]}]`, "nodes": `[{"mesh":0}]`, "bufferViews": viewsJSON,
		"buffers": fmt.Sprintf(`[{"byteLength":%d,"uri":%q}]`, len(data), uri),
	})
	maps.Copy(all, p)
	document := map[string]json.RawMessage{}
	for key, value := range all {
		if value != "" {
			document[key] = json.RawMessage(value)
		}
	}
	return must(json.Marshal(document))
}

func (p parts) embedded() []byte {
	data, _ := buffer()
	return p.withURI("data:application/gltf-buffer;base64," + base64.StdEncoding.EncodeToString(data))
}

func (p parts) glb() []byte {
	data, _ := buffer()
	text := p.withURI("")
	text = append(text, "   "[:-len(text)&3]...)
	put := func(to []byte, n int) []byte { return binary.LittleEndian.AppendUint32(to, uint32(n)) }
	file := put(put([]byte("glTF"), 2), 28+len(text)+len(data))
	file = append(append(put(file, len(text)), "JSON"...), text...)
	return append(append(put(file, len(data)), "BIN\x00"...), data...)
}

func read(data []byte, options collision.FileOptions) (collision.Geometry, error) {
	return gltf.Read(bytes.NewReader(data), options)
}
