package geom

import (
	"cmp"
	"math"
	"slices"
)

// Everywhere returns the box of something that states no bounds.
func Everywhere() Box {
	far := Vec{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32}
	return Box{far.Neg(), far}
}

// Boxed is a numbered box.
type Boxed struct {
	Box
	Index int
}

// BoxTree is a broad phase: it finds the boxes that meet another. The zero value is empty.
type BoxTree struct{ nodes []boxNode }

// boxNode is followed by its descendants, which end before next. Only a leaf has an index.
type boxNode struct {
	Box
	index, next int32
}

// Fill replaces the boxes. It reorders the list.
func (t *BoxTree) Fill(boxes []Boxed) {
	t.nodes = t.nodes[:0]
	// A box without bounds would swell every node above it.
	bounded := 0
	for i := range boxes {
		if boxes[i].Box == Everywhere() {
			t.add(boxes[i : i+1])
		} else {
			boxes[bounded], boxes[i] = boxes[i], boxes[bounded]
			bounded++
		}
	}
	if bounded > 0 {
		t.add(boxes[:bounded])
	}
}

func (t *BoxTree) add(boxes []Boxed) {
	at := len(t.nodes)
	node := boxNode{Box: boxes[0].Box, index: int32(boxes[0].Index)}
	t.nodes = append(t.nodes, node)
	if len(boxes) > 1 {
		node.index = -1
		for i := range boxes {
			node.Include(boxes[i].Lo)
			node.Include(boxes[i].Hi)
		}
		axis := longestAxis(node.Hi.Sub(node.Lo))
		slices.SortFunc(boxes, func(a, b Boxed) int { return cmp.Compare(a.Lo.Add(a.Hi).Dot(axis), b.Lo.Add(b.Hi).Dot(axis)) })
		t.add(boxes[:len(boxes)/2])
		t.add(boxes[len(boxes)/2:])
	}
	node.next = int32(len(t.nodes))
	t.nodes[at] = node
}

func longestAxis(size Vec) Vec {
	switch {
	case size.X >= size.Y && size.X >= size.Z:
		return Vec{X: 1}
	case size.Z >= size.Y:
		return Vec{Z: 1}
	}
	return Vec{Y: 1}
}

// Find appends the indexes of the boxes that meet b, in rising order.
func (t *BoxTree) Find(dst []int, b *Box) []int {
	start := len(dst)
	for at := 0; at < len(t.nodes); {
		node := &t.nodes[at]
		if !node.Meets(b) {
			at = int(node.next)
			continue
		}
		if node.index >= 0 {
			dst = append(dst, int(node.index))
		}
		at++
	}
	if len(dst) > start+1 {
		slices.Sort(dst[start:])
	}
	return dst
}

// Swept returns the box that holds the tree at any yaw, with its origin at zero.
func (t *Tree) Swept() Box {
	return Box{Vec{-t.arm, t.bounds.Lo.Y, -t.arm}, Vec{t.arm, t.bounds.Hi.Y, t.arm}}
}

// Plus returns the box that holds b, with its origin anywhere in places.
func (b Box) Plus(places Box) Box { return Box{b.Lo.Add(places.Lo), b.Hi.Add(places.Hi)} }

// Gap returns the distance from the box to a point.
func (b *Box) Gap(p Vec) float64 {
	return Vec{Clamp(p.X, b.Lo.X, b.Hi.X), Clamp(p.Y, b.Lo.Y, b.Hi.Y), Clamp(p.Z, b.Lo.Z, b.Hi.Z)}.Sub(p).Len()
}
