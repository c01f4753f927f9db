package geom

// PatchSize is the most triangles that a Patch holds.
const PatchSize = 128

// Patch is the leaves of a tree within one box, side by side in memory. For a
// box inside that one it finds just what the tree would, in the same order.
type Patch struct {
	count int
	tris  [PatchSize]int32
	boxes [PatchSize]struct{ lo, hi uint64 }
}

// Len returns the number of triangles.
func (p *Patch) Len() int { return p.count }

// Fill takes the leaves of t that meet b, and reports whether it has room for all.
func (p *Patch) Fill(t *Tree, b *Box, s *Search) bool {
	leaves := t.search(b, s)
	if len(leaves) > PatchSize {
		return false
	}
	for i, leaf := range leaves {
		n, k := &t.nodes[leaf/fanOut], leaf%fanOut
		p.tris[i], p.boxes[i].lo, p.boxes[i].hi = ^n.child[k], n.lo[k], n.hi[k]
	}
	p.count = len(leaves)
	return true
}

// Gather is t.Gather, for the tree that the patch was filled from.
func (p *Patch) Gather(dst []*Tri, t *Tree, b *Box) []*Tri {
	if p.count == 0 || !t.bounds.Meets(b) {
		return dst
	}
	lo, hi := t.corners(b)
	var picked [PatchSize]uint8
	found := 0
	for i, box := range p.boxes[:p.count] {
		picked[found%PatchSize] = uint8(i)
		found += meets(box.lo, box.hi, lo, hi)
	}
	for _, i := range picked[:found] {
		dst = append(dst, &t.tris[p.tris[i]])
	}
	return dst
}
