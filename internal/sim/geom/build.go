package geom

// NewTree builds a tree over tris, which it keeps. Their Material fields index materials.
func NewTree(tris []Tri, materials []string) *Tree {
	t := &Tree{tris: tris, materials: materials}
	digest := NewDigest()
	for _, name := range materials {
		digest.String(name)
	}
	if len(tris) > 0 {
		t.bounds = tris[0].Bounds()
	}
	for i := range tris {
		tri := &tris[i]
		for _, corner := range [...]Vec{tri.A, tri.B, tri.C} {
			t.bounds.Include(corner)
			digest.Vec(corner)
		}
		digest.Word(uint64(tri.Material))
	}
	t.hash = digest.Sum()
	if len(tris) == 0 {
		return t
	}
	lo, hi := t.bounds.Lo, t.bounds.Hi
	t.arm = Vec{X: Max(-lo.X, hi.X), Z: Max(-lo.Z, hi.Z)}.Len() + Slack
	size := hi.Sub(lo)
	t.scale = gridMax / Max(Max(size.X, size.Y), Max(size.Z, 1))

	items := make([]item, len(tris))
	for i := range tris {
		b, it := tris[i].Bounds(), &items[i]
		it.lo[0], it.lo[1], it.lo[2] = t.cell(b.Lo)
		it.hi[0], it.hi[1], it.hi[2] = t.cell(b.Hi)
		it.size = max(it.hi[0]-it.lo[0], it.hi[1]-it.lo[1], it.hi[2]-it.lo[2])
		it.tri = int32(i)
	}
	t.nodes = make([]node, 0, len(tris)/2+1)
	t.addNode(newGroup(items))
	return t
}

// item is a triangle's box on the grid.
type item struct {
	lo, hi [3]uint32
	size   uint32 // the longest side
	tri    int32
}

// group is a run of items with what a split needs to know about them.
type group struct {
	items             []item
	lo, hi            [3]uint32
	smallest, largest uint32
}

func newGroup(items []item) group {
	first := &items[0]
	x0, y0, z0, x1, y1, z1 := first.lo[0], first.lo[1], first.lo[2], first.hi[0], first.hi[1], first.hi[2]
	smallest, largest := first.size, first.size
	for i := 1; i < len(items); i++ {
		it := &items[i]
		x0, y0, z0 = min(x0, it.lo[0]), min(y0, it.lo[1]), min(z0, it.lo[2])
		x1, y1, z1 = max(x1, it.hi[0]), max(y1, it.hi[1]), max(z1, it.hi[2])
		smallest, largest = min(smallest, it.size), max(largest, it.size)
	}
	return group{items, [3]uint32{x0, y0, z0}, [3]uint32{x1, y1, z1}, smallest, largest}
}

func (t *Tree) addNode(whole group) int32 {
	parts, count := [fanOut]group{whole}, 1
	for count < fanOut {
		fullest := 0
		for i := range count {
			if len(parts[i].items) > len(parts[fullest].items) {
				fullest = i
			}
		}
		if len(parts[fullest].items) == 1 {
			break
		}
		items := parts[fullest].items
		cut := 1
		if len(whole.items) > fanOut {
			cut = parts[fullest].split()
		}
		parts[fullest], parts[count] = newGroup(items[:cut]), newGroup(items[cut:])
		count++
	}
	index := int32(len(t.nodes))
	t.nodes = append(t.nodes, node{})
	n := node{hi: [fanOut]uint64{guards, guards, guards, guards}}
	for i := range count {
		p := &parts[i]
		n.lo[i], n.hi[i] = pack(p.lo[0], p.lo[1], p.lo[2]), pack(p.hi[0], p.hi[1], p.hi[2])|guards
		if len(p.items) == 1 {
			n.child[i] = ^p.items[0].tri
		} else {
			n.child[i] = t.addNode(*p)
		}
	}
	t.nodes[index] = n
	return index
}

// split reorders the items into two runs and returns the length of the first.
func (g *group) split() int {
	axis := 0
	for a := 1; a < 3; a++ {
		if g.hi[a]-g.lo[a] > g.hi[axis]-g.lo[axis] {
			axis = a
		}
	}
	// Triangles that span the group, such as a floor under props, go apart from
	// the rest: they would blow up every box on their way down.
	if half := (g.hi[axis] - g.lo[axis]) / 2; g.largest > half && g.smallest <= half/4 {
		return partition(g.items, func(it *item) bool { return it.size > half })
	}
	for range 3 {
		middle := g.lo[axis] + g.hi[axis]
		cut := partition(g.items, func(it *item) bool { return it.lo[axis]+it.hi[axis] < middle })
		if cut > 0 && cut < len(g.items) {
			return cut
		}
		axis = (axis + 1) % 3
	}
	return len(g.items) / 2
}

func partition(items []item, first func(*item) bool) int {
	cut := 0
	for i := range items {
		if first(&items[i]) {
			items[i], items[cut] = items[cut], items[i]
			cut++
		}
	}
	return cut
}
