package geom

import (
	"math/bits"

	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// PatchSize is the most triangles that a Patch holds.
const PatchSize = 128

// A patch has a coarser grid than its tree, so that a whole box fits in a word:
// each of the tree's lanes holds two coordinates, each under a guard bit.
const (
	patchBits   = 9
	eachLane    = guards >> (laneBits - 1)
	patchGuards = eachLane<<patchBits | eachLane<<(2*patchBits+1)
)

// Patch is the leaves of a tree within one box, side by side in memory. For a
// box inside that one it finds all that the tree would, in the same order.
type Patch struct {
	lo, hi uint64 // on the tree's grid
	// shift takes the tree's grid to the patch's.
	shift, count uint8
	// found has a bit for each triangle that the last Gather found.
	found [PatchSize / batch]uint64
	boxes [PatchSize]uint64
	tris  [PatchSize]int32
}

// Len returns the number of triangles.
func (p *Patch) Len() int { return int(p.count) }

// Fill takes the leaves of t that overlap b, and reports whether it has room for all.
func (p *Patch) Fill(t *Tree, b *Box, s *Search) bool {
	p.count = 0
	clear(p.found[:])
	leaves := t.search(b, s)
	if len(leaves) > PatchSize {
		return false
	}
	p.lo, p.hi = t.corners(b)
	size := excess(p.hi, p.lo)
	longest := (size | size>>laneBits | size>>(2*laneBits)) & gridMax
	p.shift, p.count = uint8(bits.Len64(longest>>patchBits)), uint8(len(leaves))
	for i, leaf := range leaves {
		n, k := &t.nodes[leaf/fanOut], leaf%fanOut
		p.tris[i], p.boxes[i] = ^n.child[k], p.insets(n.lo[k], n.hi[k])
	}
	return true
}

// insets returns how far a is above the patch's lower corner and b below its upper one.
func (p *Patch) insets(a, b uint64) uint64 {
	const coordinates = eachLane * (1<<patchBits - 1)
	return excess(a, p.lo)>>p.shift&coordinates | excess(p.hi, b)>>p.shift&coordinates<<(patchBits+1)
}

// excess returns a - b in each lane, or zero where that is negative.
func excess(a, b uint64) uint64 {
	difference := (a | guards) - b&^guards
	kept := difference & guards
	return difference & (kept - kept>>(laneBits-1))
}

// Gather is t.Gather, for the tree that the patch was filled from.
func (p *Patch) Gather(dst []*Tri, t *Tree, b *Box) []*Tri {
	lo, hi := t.corners(b)
	// A box overlaps b if it begins before b ends, seen from either corner.
	most := p.insets(hi, lo) | patchGuards
	for first := 0; first < int(p.count); first += batch {
		found := atMost(p.boxes[first:min(first+batch, int(p.count))], most)
		p.found[first/batch] = found
		for ; found != 0; found &= found - 1 {
			dst = append(dst, &t.tris[p.tris[first+bits.TrailingZeros64(found)]])
		}
	}
	return dst
}

// atMost returns a bit for each box that has no inset above those of most.
func atMost(boxes []uint64, most uint64) (mask uint64) {
	for i := len(boxes) - 1; i >= 0; i-- {
		borrowed := patchGuards &^ (most - boxes[i])
		mask += mask + (borrowed-1)>>63
	}
	return mask
}

// Prefetch asks for what a Gather reads of a patch that is not crowded.
func (p *Patch) Prefetch() {
	if p != nil {
		prefetch.Slice(p.boxes[:24])
		prefetch.Slice(p.tris[:24])
	}
}

// PrefetchFound asks for the triangles that the last Gather found.
func (p *Patch) PrefetchFound(t *Tree) {
	for i, found := range p.found {
		for ; found != 0; found &= found - 1 {
			prefetch.Value(&t.tris[p.tris[i*batch+bits.TrailingZeros64(found)]])
		}
	}
}
