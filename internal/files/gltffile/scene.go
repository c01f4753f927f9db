package gltffile

import (
	"errors"
	"fmt"
	"slices"

	schema "github.com/qmuntal/gltf"
)

// none is the parent of a root node.
const none = -1

// placement is a node that shows a mesh.
type placement struct {
	node      int
	mesh      *mesh
	world     transform
	instances instances
	morph     morph
	skin      skin // nil if it has none
	// first and end say which of the scene's triangles are its own.
	first, end int
}

func (f *file) nodeError(index int, err error) error {
	if name := f.Nodes[index].Name; name != "" {
		return fmt.Errorf("node %d %.80q: %w", index, name, err)
	}
	return fmt.Errorf("node %d: %w", index, err)
}

// walkScene lists the scene's meshes depth first. It does not recurse, so a
// hierarchy may be of any depth.
func (f *file) walkScene() ([]placement, error) {
	roots, err := f.sceneRoots()
	if err != nil {
		return nil, err
	}
	type siblings struct {
		nodes  []int
		parent transform
	}
	var placements []placement
	seen := make([]bool, len(f.Nodes))
	for stack := []siblings{{roots, identity}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.nodes) == 0 {
			stack = stack[:len(stack)-1]
			continue
		}
		index := top.nodes[0]
		top.nodes = top.nodes[1:]
		node, err := item(f.Nodes, index, "node")
		if err != nil {
			return nil, fmt.Errorf("scene: %w", err)
		}
		if seen[index] {
			return nil, f.nodeError(index, errors.New("it is in the scene twice"))
		}
		seen[index] = true
		local, err := localTransform(node)
		if err != nil {
			return nil, f.nodeError(index, err)
		}
		world := top.parent.times(local)
		stack = append(stack, siblings{node.Children, world})
		f.visits = append(f.visits, visit{index, world})
		if node.Mesh == nil {
			continue
		}
		p, err := f.place(index, world)
		if err != nil {
			return nil, f.nodeError(index, err)
		}
		placements = append(placements, p)
	}
	return placements, nil
}

func (f *file) place(index int, world transform) (p placement, err error) {
	node := &f.Nodes[index]
	p = placement{node: index, world: world}
	if p.mesh, err = f.mesh(*node.Mesh); err != nil {
		return p, err
	}
	p.morph = p.mesh.morph
	if len(node.Weights) > 0 {
		p.morph = newMorph(node.Weights)
	}
	if node.Skin != nil && p.mesh.triangles > 0 {
		p.world = identity // glTF places a skinned mesh by its joints alone
		if p.skin, err = f.skin(*node.Skin); err != nil {
			return p, err
		}
	}
	if p.instances, err = f.instancesOf(node); err != nil {
		return p, fmt.Errorf("%s: %w", instancing, err)
	}
	return p, nil
}

func (f *file) sceneRoots() ([]int, error) {
	parentless, err := f.checkHierarchy()
	if err != nil {
		return nil, err
	}
	index := 0
	switch name := f.options.Scene; {
	case name != "":
		if index = slices.IndexFunc(f.Scenes, func(s schema.Scene) bool { return s.Name == name }); index < 0 {
			var names []string
			for _, scene := range f.Scenes[:min(len(f.Scenes), 20)] {
				names = append(names, scene.Name)
			}
			return nil, fmt.Errorf("FileOptions.Scene is %q, but the file's scenes are %.80q", name, names)
		}
	case f.Scene != nil:
		index = *f.Scene
	case len(f.Scenes) == 0:
		return parentless, nil
	}
	scene, err := item(f.Scenes, index, "scene")
	if err != nil {
		return nil, err
	}
	f.sceneLabel = labelOf(scene.Name, scene.Extras)
	return scene.Nodes, nil
}

// checkHierarchy makes sure that the nodes form trees, and returns their roots.
func (f *file) checkHierarchy() (roots []int, err error) {
	parents := slices.Repeat([]int{none}, len(f.Nodes))
	f.parents = parents
	for parent := range f.Nodes {
		for _, child := range f.Nodes[parent].Children {
			if _, err := item(f.Nodes, child, "child node"); err != nil {
				return nil, f.nodeError(parent, err)
			}
			if parents[child] != none {
				return nil, f.nodeError(child, fmt.Errorf("it has two parents, nodes %d and %d", parents[child], parent))
			}
			parents[child] = parent
		}
	}
	reachedFrom := slices.Repeat([]int{none}, len(f.Nodes))
	for start := range f.Nodes {
		if parents[start] == none {
			roots = append(roots, start)
		}
		at := start
		for ; at != none && reachedFrom[at] == none; at = parents[at] {
			reachedFrom[at] = start
		}
		if at != none && reachedFrom[at] == start {
			return nil, f.nodeError(at, errors.New("it is its own ancestor: the nodes form a cycle"))
		}
	}
	return roots, nil
}
