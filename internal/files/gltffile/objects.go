package gltffile

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

var errLostShape = errors.New("its physics shape has no type, and is left out: Godot exports only boxes, round shapes, hulls and meshes")

// visit is a node of the scene, at its place.
type visit struct {
	node  int
	world transform
}

// Scene returns a scene with an object for each node that has a name or a physics shape. The
// triangles of any other node go to its nearest parent that is an object.
func (s Source) Scene() (*scene.Scene, error) {
	f, placements, err := s.walk()
	if err != nil {
		return nil, err
	}
	geometry, err := f.geometry(placements)
	if err != nil {
		return nil, err
	}
	out := &scene.Scene{Label: f.sceneLabel, MaxTriangles: f.options.MaxTriangles, Is3D: true, Up: f.editorUp()}
	owners, parts, err := f.objects(out)
	if err != nil {
		return nil, err
	}
	var whole load.Bounds
	whole.AddGeometry(geometry, 0)
	for _, p := range placements {
		own := &out.Geometry
		if i, isOwned := owners[p.node]; isOwned {
			own = &out.Objects[i].Geometry
		}
		*own = append(*own, geometry[p.first:p.end]...)
	}
	for i := range out.Objects {
		o := &out.Objects[i]
		if o.Geometry, err = f.collisionGeometry(&parts[i], o.Geometry); err != nil {
			return nil, f.nodeError(parts[i].node, err)
		}
		if parts[i].shape != nil {
			whole.AddGeometry(o.Geometry, 0)
		}
		if len(o.Geometry) > 0 {
			var box load.Bounds
			box.AddGeometry(o.Geometry, -o.Yaw)
			box.Fit(o)
			o.Shape = scene.Mesh
		}
	}
	out.Bounds = whole.Volume
	return out, nil
}

// editorUp returns the axis that was up for whoever typed the file's extras.
func (f *file) editorUp() scene.Axis {
	generator := strings.ToLower(f.Asset.Generator)
	wrote := func(editor string) bool { return strings.Contains(generator, editor) }
	switch {
	case f.options.ZUp || wrote("blender"):
		return scene.ZUp
	case slices.ContainsFunc([]string{"godot", "three", "unity", "babylon", "maya"}, wrote):
		return scene.YUp
	}
	return scene.UnknownUp
}

// objects adds a scene's objects as points. It returns the object that each node belongs to, and each object's physics.
func (f *file) objects(out *scene.Scene) (owners map[int]int, parts []part, _ error) {
	owners = map[int]int{}
	var labels []*scene.Label
	byNode := map[int]part{}
	for _, v := range f.visits {
		node := &f.Nodes[v.node]
		p, err := f.partOf(v, byNode[f.parents[v.node]])
		if err != nil {
			return nil, nil, f.nodeError(v.node, err)
		}
		byNode[v.node] = p
		if p.isLost {
			out.Warnings = append(out.Warnings, f.nodeError(v.node, errLostShape))
		}
		parent, hasParent := owners[f.parents[v.node]]
		if node.Name == "" && p.physics == scene.Unsaid {
			if hasParent {
				owners[v.node] = parent
			}
			continue
		}
		o, err := f.point(&v)
		if err != nil {
			return nil, nil, f.nodeError(v.node, err)
		}
		if o.Label = labelOf(node.Name, node.Extras); hasParent {
			o.Parent = labels[parent]
		}
		if o.Physics = p.physics; p.bareName != "" {
			o.Tags = []string{p.bareName}
		}
		owners[v.node] = len(out.Objects)
		labels = append(labels, new(o.Label))
		out.Objects = append(out.Objects, o)
		parts = append(parts, p)
	}
	return owners, parts, nil
}

func labelOf(name string, extras any) scene.Label {
	properties := load.Value(extras).Fields
	return scene.Label{Name: name, Class: cmp.Or(properties.Get("class").Text, properties.Get("type").Text), Properties: properties}
}

func (f *file) point(v *visit) (o scene.Object, err error) {
	o.ID = strconv.Itoa(v.node)
	if o.Position, err = load.Place(&f.options, v.world.origin); err != nil {
		return o, err
	}
	o.Centre = o.Position
	var axes [3]mgl64.Vec3
	for i := range axes {
		if axes[i], err = load.Place(&f.options, v.world.axes[i]); err != nil {
			return o, err
		}
	}
	if f.options.ZUp {
		axes[1], axes[2] = axes[2], axes[1]
	}
	o.Size = exact.Scale(mgl64.Vec3{exact.Len(axes[0]), exact.Len(axes[1]), exact.Len(axes[2])}, 2)
	o.Yaw = exact.Atan2(0-axes[0][2], axes[0][0])
	return o, nil
}
