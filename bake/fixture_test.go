package bake_test

import (
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
)

type (
	vec    = mgl64.Vec3
	object = map[string]any
	floats = []float32
)

// channel animates a node. Its values are a slice of float32, int8 or int16.
type channel struct {
	node                int
	path, interpolation string
	times               floats
	values              any
}

// model is a file with the clips "Idle", which is empty, and "Act".
type model struct {
	// nodes is JSON. The default is one node.
	nodes    string
	channels []channel
	// extra replaces top-level properties.
	extra object
}

func acting(channels ...channel) model { return model{channels: channels} }

// slide moves a node to an offset in a second.
func slide(node int, x, y, z float32) channel {
	return channel{node, "translation", "", floats{0, 1}, floats{0, 0, 0, x, y, z}}
}

// turns returns quaternions about one of the axes.
func turns(axis int, degrees ...float64) (values floats) {
	for _, angle := range degrees {
		sin, cos := math.Sincos(mgl64.DegToRad(angle / 2))
		q := [4]float32{3: float32(cos)}
		q[axis] = float32(sin)
		values = append(values, q[:]...)
	}
	return values
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (m model) encode(buffer object) (text, data []byte) {
	var accessors, views, channels, samplers []object
	add := func(values any, width int) int {
		start := len(data)
		data = must(binary.Append(data, binary.LittleEndian, values))
		views = append(views, object{"buffer": 0, "byteOffset": start, "byteLength": len(data) - start})
		kind := reflect.TypeOf(values).Elem().Kind()
		accessors = append(accessors, object{
			"bufferView": len(views) - 1, "count": reflect.ValueOf(values).Len() / width, "normalized": kind != reflect.Float32,
			"componentType": map[reflect.Kind]int{reflect.Int8: 5120, reflect.Int16: 5122, reflect.Float32: 5126}[kind],
			"type":          map[int]string{1: "SCALAR", 3: "VEC3", 4: "VEC4"}[width],
		})
		return len(accessors) - 1
	}
	for i, c := range m.channels {
		width := map[string]int{"translation": 3, "rotation": 4, "scale": 3, "weights": 1}[c.path]
		sampler := object{"input": add(c.times, 1), "output": add(c.values, width)}
		if c.interpolation != "" {
			sampler["interpolation"] = c.interpolation
		}
		samplers = append(samplers, sampler)
		channels = append(channels, object{"sampler": i, "target": object{"node": c.node, "path": c.path}})
	}
	if m.nodes == "" {
		m.nodes = `[{"name":"hips"}]`
	}
	buffer["byteLength"] = len(data)
	document := object{
		"asset": object{"version": "2.0"}, "nodes": json.RawMessage(m.nodes),
		"accessors": accessors, "bufferViews": views, "buffers": []object{buffer},
		"animations": []object{{"name": "Idle"}, {"name": "Act", "channels": channels, "samplers": samplers}},
	}
	maps.Copy(document, m.extra)
	return must(json.Marshal(document)), data
}

// files has the model as art/hero.gltf, with a buffer beside it, and as hero.glb.
func (m model) files() fstest.MapFS {
	text, data := m.encode(object{"uri": "hero.bin"})
	inner, _ := m.encode(object{})
	glb := must(binary.Append([]byte("glTF"), binary.LittleEndian, []uint32{2, uint32(28 + len(inner) + len(data)), uint32(len(inner))}))
	glb = append(append(glb, "JSON"...), inner...)
	glb = append(append(binary.LittleEndian.AppendUint32(glb, uint32(len(data))), "BIN\x00"...), data...)
	return fstest.MapFS{"art/hero.gltf": {Data: text}, "art/hero.bin": {Data: data}, "hero.glb": {Data: glb}}
}
