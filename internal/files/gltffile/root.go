package gltffile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	schema "github.com/qmuntal/gltf"
)

// namedRoot returns the one node with a name.
func (f *file) namedRoot(name string) (int, error) {
	var found []int
	names := make([]string, len(f.Nodes))
	for i := range f.Nodes {
		names[i] = f.Nodes[i].Name
		if names[i] == name {
			found = append(found, i)
		}
	}
	if len(found) != 1 {
		return 0, fmt.Errorf("Options.Root is %q, the name of %d nodes: the nodes are %s", name, len(found), list(names))
	}
	return found[0], nil
}

// findRoot returns the highest node that a clip moves or turns.
func (f *file) findRoot(c *clip, tops []int) (int, error) {
	moved := f.highestMoved(c, tops)
	if named := slices.DeleteFunc(slices.Clone(moved), func(node int) bool { return !f.isCalledRoot(node) }); len(named) == 1 {
		return named[0], nil
	}
	if len(moved) == 0 {
		return 0, errors.New("it moves no node: for a clip on the spot, name one in Options.Root")
	}
	names := make([]string, len(moved))
	for i, node := range moved {
		names[i] = f.Nodes[node].Name
	}
	// Under a root bone that stands still, the hips' sway is no root motion.
	if bone := f.rootBoneAbove(moved[0]); bone != none {
		return 0, fmt.Errorf("it has no root motion, since the bone %.80q stands still: set Options.Root to that for a clip on the spot, or to one of %s",
			f.Nodes[bone].Name, list(names))
	}
	if len(moved) > 1 {
		return 0, fmt.Errorf("it moves several nodes side by side: set Options.Root to one of %s", list(names))
	}
	return moved[0], nil
}

// highestMoved returns the nodes that a clip moves or turns, less those under another.
func (f *file) highestMoved(c *clip, tops []int) (moved []int) {
	for queue := slices.Clone(tops); len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if t := c.nodes[node]; t[translation] != nil && t[translation].varies() || t[rotation] != nil && t[rotation].varies() {
			moved = append(moved, node)
		} else {
			queue = append(queue, f.Nodes[node].Children...)
		}
	}
	return moved
}

// rootBoneAbove returns the nearest ancestor that is called root, if it is a joint, or none.
func (f *file) rootBoneAbove(node int) int {
	above := f.parents[node]
	for above != none && !f.isCalledRoot(above) {
		above = f.parents[above]
	}
	if slices.ContainsFunc(f.Skins, func(s schema.Skin) bool { return slices.Contains(s.Joints, above) }) {
		return above
	}
	return none
}

// isCalledRoot ignores a rig's prefix, as in "hero:Root".
func (f *file) isCalledRoot(node int) bool {
	name := f.Nodes[node].Name
	return strings.EqualFold(name[strings.LastIndexAny(name, ":|")+1:], "root")
}
