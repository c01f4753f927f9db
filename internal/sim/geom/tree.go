package geom

// Boxes in the tree lie on a grid, with the three coordinates of a corner in
// one word. The bit above each coordinate catches a subtraction's borrow, so
// one subtraction compares all three.
const (
	laneBits = 21
	gridMax  = 1<<(laneBits-1) - 1
	guards   = 1<<(laneBits-1) | 1<<(2*laneBits-1) | 1<<(3*laneBits-1)
	fanOut   = 4
)

// node holds its children's boxes. A child is a node's index, or the
// complement of a triangle's. An unused slot has a box that overlaps nothing.
type node struct {
	lo, hi [fanOut]uint64
	child  [fanOut]int32
}

// Tree is an immutable bounding-volume tree of triangles.
type Tree struct {
	tris      []Tri
	nodes     []node
	materials []string
	bounds    Box
	scale     float64 // grid cells in a metre
	arm       float64 // no less than any corner's distance from the Y axis
	hash      uint64
}

// Tris returns every triangle, which the caller must not change.
func (t *Tree) Tris() []Tri { return t.tris }

// Bounds returns the least box around the triangles.
func (t *Tree) Bounds() *Box { return &t.bounds }

// Material returns the name of one of the tree's triangles' material.
func (t *Tree) Material(tri *Tri) string { return t.materials[tri.Material] }

// Hash returns a digest of the triangles, their order and their materials.
func (t *Tree) Hash() uint64 { return t.hash }

// cell returns p's grid cell. Cells start at 1, which leaves 0 for unused slots.
func (t *Tree) cell(p Vec) (x, y, z uint32) {
	p = p.Sub(t.bounds.Lo)
	return gridLine(p.X * t.scale), gridLine(p.Y * t.scale), gridLine(p.Z * t.scale)
}

func gridLine(x float64) uint32 {
	if !(x > 0) {
		return 1
	}
	return uint32(int32(Min(x, gridMax-1))) + 1
}

func pack(x, y, z uint32) uint64 { return uint64(x) | uint64(y)<<laneBits | uint64(z)<<(2*laneBits) }

// corners returns a box on the grid, as meets takes it.
func (t *Tree) corners(b *Box) (lo, hi uint64) {
	return pack(t.cell(b.Lo)), pack(t.cell(b.Hi)) | guards
}

// Search is the scratch space of a tree query.
type Search struct{ queue, leaves []uint32 }

// Gather appends the triangles whose boxes may overlap b. Any two triangles come
// in the same order whatever the box, so a wider box changes no tie.
func (t *Tree) Gather(dst []*Tri, b *Box, s *Search) []*Tri {
	for _, leaf := range t.search(b, s) {
		dst = append(dst, &t.tris[^t.nodes[leaf/fanOut].child[leaf%fanOut]])
	}
	return dst
}

// search returns the leaves that overlap b, each as its node's index times fanOut plus its slot.
func (t *Tree) search(b *Box, s *Search) []uint32 {
	if len(t.nodes) == 0 || !t.bounds.Meets(b) {
		return nil
	}
	lo, hi := t.corners(b)
	// Breadth first, so that cache misses overlap; and without a branch on a box test.
	queue, leaves, queued, found := withRoom(s.queue, 0), s.leaves, 1, 0
	queue[0] = 0
	for next := 0; next < queued; next++ {
		queue, leaves = withRoom(queue, queued), withRoom(leaves, found)
		index := queue[next]
		n := &t.nodes[index]
		for k := range uint32(fanOut) {
			met, isLeaf := meets(n.lo[k], n.hi[k], lo, hi), int(uint32(n.child[k])>>31)
			queue[queued], leaves[found] = uint32(n.child[k]), index*fanOut+k
			queued, found = queued+met&^isLeaf, found+met&isLeaf
		}
	}
	s.queue, s.leaves = queue, leaves
	return leaves[:found]
}

// withRoom returns the list, long enough for a node's children after those used.
func withRoom(list []uint32, used int) []uint32 {
	if len(list) < used+fanOut {
		return append(list, make([]uint32, 256)...)
	}
	return list
}

// meets returns 1 if the boxes meet. Both upper corners carry the guard bits.
func meets(aLo, aHi, bLo, bHi uint64) int {
	if (aHi-bLo)&(bHi-aLo)&guards == guards {
		return 1
	}
	return 0
}
