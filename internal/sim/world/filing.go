package world

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

const (
	// The tree has a box for each track, which holds all its versions for filedFor on either
	// side of when it was filed. A track that changes is filed again after refileAfter.
	filedFor    = 2500 * time.Millisecond
	refileAfter = time.Second
	// filedAround is how far from the present the tree is sure to be true.
	filedAround = filedFor - refileAfter - 250*time.Millisecond
)

// filing is a track's place in the scenery's trees. A loose object's box holds all that it might fly through, and nothing
// collides with it there. So that box is in a tree of its own, and the main tree has only where the object is solid.
type filing struct {
	leaf, looseLeaf geom.Leaf
	filed           geom.Box
	filedAt         time.Duration
	// isBusy says that the track moves or has a past, and so is among the scenery's busy tracks.
	isBusy bool
}

// widen makes a track's box hold more.
func (s *Scenery) widen(k *Track, bounds geom.Box) {
	if !k.isBusy {
		k.isBusy = true
		s.busy = append(s.busy, k)
	}
	switch {
	case k.leaf == 0 && k.looseLeaf == 0:
		s.file(k, bounds)
	case !k.filed.Contains(&bounds):
		// Room to spare, since a piece that is steered once is often steered in every tick.
		size := bounds.Hi.Sub(bounds.Lo)
		bounds.Grow(geom.Min(size.Len()/8, 2))
		s.file(k, k.filed.Union(&bounds))
	case k.looseLeaf != 0:
		s.fileSolid(k)
	}
}

// window returns the times for which a track's box must hold it.
func (s *Scenery) window(k *Track) (from, to time.Duration) {
	if !k.isBusy {
		k.filedAt = s.now
	}
	return k.filedAt - filedFor, k.filedAt + filedFor
}

func (s *Scenery) file(k *Track, bounds geom.Box) {
	s.unfile(k)
	// A client files a version before its track has the piece.
	isLoose := k.Shape != nil && k.form.Loose != 0 || k.Newest() != nil && k.Newest().form.Loose != 0
	if k.filed = bounds; !isLoose {
		k.leaf = s.addToTree(bounds, k.Slot)
		return
	}
	k.looseLeaf = s.looseTree.Add(bounds, k.Slot)
	s.fileSolid(k)
}

// fileSolid files a track that is in the loose objects' tree wherever something can collide with it.
func (s *Scenery) fileSolid(k *Track) {
	solid := geom.Nowhere()
	if k.Shape != nil && !k.off {
		solid = k.bounds(s.now-remembered, s.now+filedFor)
	}
	for _, v := range k.versions {
		if v.piece != nil && !v.piece.off {
			around := v.piece.Around(s.now)
			solid = solid.Union(&around)
		}
	}
	if k.leaf != 0 {
		s.tree.Remove(k.leaf)
	}
	if k.leaf = 0; solid != geom.Nowhere() {
		k.leaf = s.addToTree(solid, k.Slot)
	}
}

func (s *Scenery) unfile(k *Track) {
	if k.leaf != 0 {
		s.tree.Remove(k.leaf)
	}
	if k.looseLeaf != 0 {
		s.looseTree.Remove(k.looseLeaf)
	}
	k.leaf, k.looseLeaf = 0, 0
}

// Advance begins a frame at a world time. It costs only as much as the pieces that have changed lately.
func (s *Scenery) Advance(now time.Duration) {
	s.now = now
	s.advancedTo = now
	s.busy = slices.DeleteFunc(s.busy, func(k *Track) bool {
		if (now - k.filedAt).Abs() >= refileAfter {
			s.refile(k)
		}
		return !k.isBusy
	})
}

// refile shrinks a track's box to what it needs now, and frees the number of a piece that is long gone.
func (s *Scenery) refile(k *Track) {
	k.forget(s.now)
	k.filedAt = s.now
	// A provisional piece's track has no versions.
	settled := !k.unpublished && (len(k.versions) == 0 || len(k.versions) == 1 && k.versions[0].snapshot == 0)
	if settled && k.Newest() == nil && !k.IsLive() {
		s.free(k)
		return
	}
	bounds := geom.Nowhere()
	if k.Shape != nil {
		bounds = k.bounds(s.now-remembered, s.now+filedFor)
	}
	for _, v := range k.versions {
		around := v.piece.Around(s.now)
		bounds = bounds.Union(&around)
	}
	if bounds != k.filed && bounds != geom.Nowhere() {
		s.file(k, bounds)
	} else if k.looseLeaf != 0 {
		s.fileSolid(k)
	}
	moves := k.Newest() != nil && !k.Newest().Motion.restsFrom(s.now-remembered)
	if moves && s.publishes {
		s.moved = append(s.moved, k)
	}
	k.isBusy = !settled || moves || len(k.motions) > 1
}

// Within appends the slots of at least the pieces that are Around a box.
func (s *Scenery) Within(dst []int, b *geom.Box) []int {
	start := len(dst)
	dst = s.tree.Find(dst, b)
	dst = dst[:start+len(slices.DeleteFunc(dst[start:], func(slot int) bool { return s.tracks[slot].looseLeaf != 0 }))]
	return s.looseTree.Find(dst, b)
}

// near is collision.Additions.Near for the scenery as it is, or for a view of it. around may be nil.
func (s *Scenery) near(pieces source, around *vicinity, dst []int, v collision.Volume, from, to time.Duration) []int {
	box, start := boxOf(v), len(dst)
	dst = around.find(dst, s, &box)
	if from < s.advancedTo-filedAround || to > s.advancedTo+filedAround {
		for _, k := range s.busy {
			dst = append(dst, k.Slot)
		}
	}
	kept := dst[start:start]
	for _, slot := range dst[start:] {
		index := indexOf(slot)
		if bounds, exists := pieces.bounds(index, from, to); exists && index >= s.levelBodies && bounds.Meets(&box) {
			kept = append(kept, index)
		}
	}
	if len(kept) > 1 {
		slices.Sort(kept)
		kept = slices.Compact(kept)
	}
	return dst[:start+len(kept)]
}
