package world

import (
	"unsafe"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// keptFilings is how many of the tree's newest boxes a vicinity can catch up with.
const keptFilings = 64

// filings is a ring of the boxes that were last added to the scenery's tree.
type filings struct {
	count uint64
	boxes [keptFilings]geom.Box
}

// addToTree is the only way into the scenery's main tree, so that no vicinity misses a piece.
func (s *Scenery) addToTree(bounds geom.Box, slot int) geom.Leaf {
	s.filings.boxes[s.filings.count%keptFilings] = bounds
	s.filings.count++
	return s.tree.Add(bounds, slot)
}

// vicinity is what the scenery's tree has in a box round one character, so that the tree is searched once in many
// moves. It may have more than the tree, and every caller tests each piece, so it never changes a result.
type vicinity struct {
	box geom.Box
	// filings is the scenery's count when the vicinity was last known to be complete.
	filings uint64
	// count is negative if the box has too many pieces to list.
	count int16
	slots [19]uint16
	// met are some of the pieces that the last move was near, for prefetching.
	met [3]*Piece
}

// cover makes the vicinity hold the box in which a move is likely to stay. spare is memory, which it returns.
func (v *vicinity) cover(s *Scenery, likely geom.Box, spare []int) []int {
	// In metres. The motor's probes reach past the box, and the margin lasts for some moves.
	const probes, margin = 0.6, 1.5
	if likely.Grow(probes); v.box.Contains(&likely) && !v.isOutdated(&s.filings) {
		return spare
	}
	likely.Grow(margin)
	v.box, v.filings, v.count = likely, s.filings.count, -1
	if spare = s.tree.Find(spare[:0], &v.box); len(spare) <= len(v.slots) {
		v.count = int16(len(spare))
		for i, slot := range spare {
			v.slots[i] = uint16(slot)
		}
	}
	return spare
}

// find appends at least the slots that the tree has in a box. The vicinity may be nil.
func (v *vicinity) find(dst []int, s *Scenery, b *geom.Box) []int {
	if v == nil || v.count < 0 || v.filings != s.filings.count || !v.box.Contains(b) {
		return s.tree.Find(dst, b)
	}
	for _, slot := range v.slots[:v.count] {
		dst = append(dst, int(slot))
	}
	return dst
}

// isOutdated reports whether the tree has had a box added that meets the vicinity.
func (v *vicinity) isOutdated(f *filings) bool {
	for ; v.filings != f.count; v.filings++ {
		if f.count-v.filings > keptFilings || f.boxes[v.filings%keptFilings].Meets(&v.box) {
			return true
		}
	}
	return false
}

// noteMet keeps the first few pieces of a move's list of indexes.
func (v *vicinity) noteMet(s *Scenery, indexes []int) {
	for i := range v.met {
		if v.met[i] = nil; i < len(indexes) && uint(indexOf(indexes[i])) < uint(len(s.latest)) {
			v.met[i] = s.latest[indexOf(indexes[i])].piece
		}
	}
}

func (v *vicinity) prefetchMet() {
	for _, p := range v.met {
		if p != nil {
			prefetch.Bytes(unsafe.Pointer(p), unsafe.Sizeof(*p)+unsafe.Sizeof(*p.body))
		}
	}
}
