package gltffile

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"
)

// instances are the copies of a node's mesh. A plain node has one, unmoved.
type instances struct {
	count                        int
	translation, rotation, scale *accessor
}

func (f *file) instancesOf(node *schema.Node) (instances, error) {
	in := instances{count: 1}
	value, ok := node.Extensions[instancing]
	if !ok {
		return in, nil
	}
	// The value is raw JSON, unless the program has registered a type for it.
	var extension struct{ Attributes map[string]int }
	text, err := json.Marshal(value)
	if err != nil || json.Unmarshal(text, &extension) != nil {
		return in, errors.New("attributes must map names to accessors")
	}
	for i, name := range slices.Sorted(maps.Keys(extension.Attributes)) {
		index := extension.Attributes[name]
		source, err := item(f.Accessors, index, "accessor")
		if err != nil {
			return in, err
		}
		if source.Count < 0 || i > 0 && source.Count != in.count {
			return in, fmt.Errorf("%.40q has a count of %d, not %d", name, source.Count, in.count)
		}
		in.count = source.Count
		switch name {
		case "TRANSLATION":
			in.translation, err = f.accessor(index, schema.AccessorVec3)
		case "ROTATION":
			in.rotation, err = f.accessor(index, schema.AccessorVec4)
		case "SCALE":
			in.scale, err = f.accessor(index, schema.AccessorVec3)
		}
		if err != nil {
			return in, fmt.Errorf("%s: %w", name, err)
		}
	}
	return in, nil
}

func (in instances) transform(i int) (transform, error) {
	read := func(a *accessor, otherwise mgl64.Vec4) mgl64.Vec4 {
		if a == nil {
			return otherwise
		}
		return a.vector(i)
	}
	return compose(
		read(in.translation, mgl64.Vec4{}).Vec3(),
		read(in.rotation, schema.DefaultRotation),
		read(in.scale, mgl64.Vec4{1, 1, 1}).Vec3(),
	)
}
