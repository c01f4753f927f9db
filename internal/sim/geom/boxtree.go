package geom

import "math"

// Everywhere returns the box of something that states no bounds.
func Everywhere() Box {
	far := Vec{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32}
	return Box{far.Neg(), far}
}

// BoxTree is a broad phase: a bounding-volume tree whose boxes can be added and removed
// one at a time, in logarithmic time. The zero value is empty.
type BoxTree struct {
	// nodes[0] is unused, so that zero means no node.
	nodes      []boxNode
	root, free Leaf
}

// Leaf is the handle of a box in a BoxTree. Zero is none.
type Leaf int32

// boxNode is a leaf if its height is zero, and child[0] is then the caller's index.
type boxNode struct {
	Box
	parent Leaf
	child  [2]Leaf
	height int32
}

// maxLean is the largest difference in height between two siblings that is left alone.
// Some lean lets the tree keep near boxes together.
const maxLean = 4

// Add adds a box, which Find will report by this index.
func (t *BoxTree) Add(b Box, index int) Leaf {
	leaf := t.newNode(boxNode{Box: b, child: [2]Leaf{Leaf(index)}})
	if t.root == 0 {
		t.root = leaf
		return leaf
	}
	sibling := t.siblingFor(&b)
	parent := t.newNode(boxNode{})
	t.replace(sibling, parent)
	t.adopt(parent, 0, sibling)
	t.adopt(parent, 1, leaf)
	t.refitFrom(parent)
	return leaf
}

// Remove removes a box.
func (t *BoxTree) Remove(leaf Leaf) {
	parent := t.nodes[leaf].parent
	t.release(leaf)
	if parent == 0 {
		t.root = 0
		return
	}
	sibling := t.nodes[parent].child[0] ^ t.nodes[parent].child[1] ^ leaf
	t.replace(parent, sibling)
	t.release(parent)
	t.refitFrom(t.nodes[sibling].parent)
}

// Find appends the indexes of the boxes that overlap b, in no particular order.
func (t *BoxTree) Find(dst []int, b *Box) []int {
	if t.root == 0 {
		return dst
	}
	var room [64]Leaf
	for stack := append(room[:0], t.root); len(stack) > 0; {
		n := &t.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		switch {
		case !n.Meets(b):
		case n.height == 0:
			dst = append(dst, int(n.child[0]))
		default:
			stack = append(stack, n.child[0], n.child[1])
		}
	}
	return dst
}

func (t *BoxTree) newNode(n boxNode) Leaf {
	if at := t.free; at != 0 {
		t.free = t.nodes[at].parent
		t.nodes[at] = n
		return at
	}
	if len(t.nodes) == 0 {
		t.nodes = append(t.nodes, boxNode{})
	}
	t.nodes = append(t.nodes, n)
	return Leaf(len(t.nodes) - 1)
}

func (t *BoxTree) release(at Leaf) {
	t.nodes[at].parent = t.free
	t.free = at
}

func (t *BoxTree) adopt(parent Leaf, side int, child Leaf) {
	t.nodes[parent].child[side] = child
	t.nodes[child].parent = parent
}

// replace puts a node where another hangs.
func (t *BoxTree) replace(old, with Leaf) {
	switch parent := t.nodes[old].parent; {
	case parent == 0:
		t.root = with
		t.nodes[with].parent = 0
	case t.nodes[parent].child[0] == old:
		t.adopt(parent, 0, with)
	default:
		t.adopt(parent, 1, with)
	}
}

// siblingFor descends to the node beside which a box adds the least surface.
func (t *BoxTree) siblingFor(b *Box) Leaf {
	at := t.root
	for n := &t.nodes[at]; n.height > 0; n = &t.nodes[at] {
		var costs [2]float64
		for side, child := range n.child {
			c := &t.nodes[child]
			costs[side] = surfaceOf(&c.Box, b)
			if c.height > 0 {
				costs[side] += surfaceOf(b, b) - surfaceOf(&c.Box, &c.Box)
			}
		}
		if Min(costs[0], costs[1]) > surfaceOf(&n.Box, &n.Box) {
			break
		}
		at = n.child[0]
		if costs[1] < costs[0] || costs[1] == costs[0] && t.nodes[n.child[1]].height < t.nodes[at].height {
			at = n.child[1]
		}
	}
	return at
}

// surfaceOf returns half the surface of the box that holds two others.
func surfaceOf(a, b *Box) float64 {
	both := a.Union(b)
	d := both.Hi.Sub(both.Lo)
	return d.Dot(Vec{d.Y, d.Z, d.X})
}

func (t *BoxTree) refitFrom(at Leaf) {
	for ; at != 0; at = t.nodes[at].parent {
		t.rotate(at)
		t.refit(at)
	}
}

func (t *BoxTree) refit(at Leaf) {
	n := &t.nodes[at]
	a, b := &t.nodes[n.child[0]], &t.nodes[n.child[1]]
	n.Box = a.Union(&b.Box)
	n.height = 1 + max(a.height, b.height)
}

// rotate swaps one of a node's children with a grandchild, where that saves surface or ends a lean.
func (t *BoxTree) rotate(at Leaf) {
	bestSide, bestInner, bestGain := 0, 0, 0.0
	for side := range 2 {
		uncle, parent := &t.nodes[t.nodes[at].child[side]], &t.nodes[t.nodes[at].child[1-side]]
		for inner := 0; inner < 2 && parent.height > 0; inner++ {
			raised, kept := &t.nodes[parent.child[inner]], &t.nodes[parent.child[1-inner]]
			gain := surfaceOf(&parent.Box, &parent.Box) - surfaceOf(&uncle.Box, &kept.Box)
			switch {
			case parent.height-uncle.height > maxLean && raised.height >= kept.height:
				gain = math.Inf(1)
			case parent.height-uncle.height > maxLean, 1+max(uncle.height, kept.height)-raised.height > maxLean:
				continue
			}
			if gain > bestGain {
				bestSide, bestInner, bestGain = side, inner, gain
			}
		}
	}
	if bestGain > 0 {
		uncle, parent := t.nodes[at].child[bestSide], t.nodes[at].child[1-bestSide]
		t.adopt(at, bestSide, t.nodes[parent].child[bestInner])
		t.adopt(parent, bestInner, uncle)
		if math.IsInf(bestGain, 1) {
			t.rotate(parent) // the lean may only have moved down
		}
		t.refit(parent)
	}
}
