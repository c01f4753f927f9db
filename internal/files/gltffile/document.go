package gltffile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	schema "github.com/qmuntal/gltf"

	"github.com/surefoot-go/surefoot/internal/files/load"
)

const (
	instancing = "EXT_mesh_gpu_instancing"
	draco      = "KHR_draco_mesh_compression"
)

var (
	meshopt = []string{"EXT_meshopt_compression", "KHR_meshopt_compression"}
	// harmless holds the prefixes of extensions that we read or that move no triangle.
	harmless = []string{
		instancing, "KHR_mesh_quantization", "KHR_materials_", "KHR_texture_", "EXT_texture_", "MSFT_texture_",
		"KHR_lights_", "EXT_lights_", "KHR_technique", "KHR_animation_", "KHR_xmp", "KHR_node_visibility",
		"OMI_physics_", "OMI_collider", "GODOT_single_root",
	}
)

// document is the part of a glTF file that we read. The library's Decoder
// is not used, because it allocates whatever size a file declares. Two fields are
// shadowed, because the library reads an unknown code as FLOAT or TRIANGLES.
type document struct {
	Asset              schema.Asset
	ExtensionsRequired []string
	Scene              *int
	Scenes             []schema.Scene
	Nodes              []schema.Node
	Meshes             []meshJSON
	Skins              []schema.Skin
	Materials          []struct{ Name string }
	Accessors          []accessorJSON
	BufferViews        []schema.BufferView
	Buffers            []schema.Buffer
	// Animations are decoded on demand, so that a fault in one spoils no level.
	Animations json.RawMessage
	// Extensions has the physics shapes, which only a scene needs.
	Extensions json.RawMessage
}

type meshJSON struct {
	Name       string
	Primitives []primitiveJSON
	Weights    []float64
}

type primitiveJSON struct {
	schema.Primitive
	Mode *int `json:"mode"`
}

type accessorJSON struct {
	schema.Accessor
	ComponentType componentType `json:"componentType"`
}

// item returns list[index], or an error that names the missing kind of thing.
func item[T any](list []T, index int, kind string) (*T, error) {
	if index < 0 || index >= len(list) {
		return nil, fmt.Errorf("%s %d is out of range: the file has %d", kind, index, len(list))
	}
	return &list[index], nil
}

func compressed(extension string) error {
	// gltfpack cannot read Draco, nor glTF Transform the KHR form of meshopt.
	name, command := "meshopt", "npx gltfpack -i packed.glb -o plain.glb -noq -km -kn"
	if extension == draco {
		name, command = "Draco", "npx @gltf-transform/cli copy packed.glb plain.glb"
	}
	return fmt.Errorf("%s compression (%s): %w: export the level without it, or unpack it: %s",
		name, extension, errors.ErrUnsupported, command)
}

// splitGLB returns a GLB's JSON and binary chunks. Any other file is all JSON.
func splitGLB(data []byte) (text, chunk []byte, err error) {
	const header, chunkHeader = 12, 8
	if !bytes.HasPrefix(data, []byte("glTF")) {
		return data, nil, nil
	}
	if len(data) < header {
		return nil, nil, errors.New("the GLB header is cut short")
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("GLB version %d: %w: export glTF 2.0", version, errors.ErrUnsupported)
	}
	size := int64(binary.LittleEndian.Uint32(data[8:]))
	if size > int64(len(data)) {
		return nil, nil, fmt.Errorf("the GLB is cut short: it declares %d bytes and has %d", size, len(data))
	}
	for rest := data[header:max(header, size)]; len(rest) >= chunkHeader; {
		length, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:chunkHeader])
		if rest = rest[chunkHeader:]; length > int64(len(rest)) {
			return nil, nil, fmt.Errorf("GLB chunk %q is cut short: it declares %d bytes and has %d", kind, length, len(rest))
		}
		switch {
		case kind == "JSON" && text == nil:
			text = rest[:length]
		case kind == "BIN\x00" && chunk == nil:
			chunk = rest[:length]
		}
		rest = rest[length:]
	}
	if text == nil {
		return nil, nil, errors.New("the GLB has no JSON chunk")
	}
	return text, chunk, nil
}

func (d *document) decode(text []byte) error {
	if len(text) == 0 {
		return errors.New("the file is empty")
	}
	if !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return fmt.Errorf("not a glTF or GLB file: it starts with %.16q", text)
	}
	err := load.JSON(text, d)
	if version := d.Asset.Version; version != "" && version != "2" && !strings.HasPrefix(version, "2.") {
		return fmt.Errorf("glTF version %.16q: %w: export glTF 2.0", version, errors.ErrUnsupported)
	}
	if _, isWellFormed := errors.AsType[load.ValueError](err); isWellFormed {
		return invalid(err)
	}
	return err
}

// invalid words an error from decoding JSON that is well formed.
func invalid(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("not valid glTF 2.0: unexpected %.40s in %.80q", wrong.Value, wrong.Field)
	}
	return fmt.Errorf("not valid glTF 2.0: %.120q", err.Error())
}

func checkExtensions(required []string) error {
	for _, name := range required {
		if name == draco || slices.Contains(meshopt, name) {
			return compressed(name)
		}
		if !slices.ContainsFunc(harmless, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return fmt.Errorf("required extension %.80q: %w", name, errors.ErrUnsupported)
		}
	}
	return nil
}
