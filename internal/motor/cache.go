package motor

import (
	"unsafe"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/geom"
	"github.com/surefoot-go/surefoot/internal/prefetch"
)

// Cache is what a level has in a box along one character's way, so that the
// tree is searched once in many moves. It holds facts about the level alone:
// any Cache gives any character the same result. The zero value is ready.
type Cache struct {
	level *collision.Level
	tree  *geom.Tree
	box   geom.Box
	// bodies has at least those whose paths come by the box.
	bodies bodySet
	// holdsAll says that patch has all of the tree's triangles in the box.
	holdsAll bool
	// halvings shrink the next box, where triangles are too dense for the patch.
	halvings uint8
	patch    geom.Patch
}

// bodySet is a set of indices in Level.Bodies. Those 64 apart share a bit.
type bodySet uint64

func (s bodySet) has(index int) bool { return s>>(uint(index)%64)&1 != 0 }

// cacheFor returns the character's cache, with a box that holds b.
func (m *Motor) cacheFor(b *geom.Box) *Cache {
	c := m.Cache
	if c == nil {
		c = &m.world.spare
	}
	if c.level != m.Level || c.tree != m.world.tree || !c.box.Contains(b) {
		m.refill(c, b)
	}
	return c
}

func (m *Motor) refill(c *Cache, b *geom.Box) {
	const (
		secondsAhead = 0.4
		radiiAhead   = 8
		maxHalvings  = 5
	)
	share := 1 / float64(int(1)<<c.halvings)
	margin := vec{X: m.radius, Y: m.height, Z: m.radius}.Scale(share)
	ahead := geom.Min(secondsAhead, radiiAhead*m.radius/m.vel.Len())
	c.level, c.tree, c.box = m.Level, m.world.tree, geom.Box{Lo: b.Lo.Sub(margin), Hi: b.Hi.Add(margin)}
	c.box.Stretch(m.vel.Scale(ahead * share))

	c.bodies = 0
	for i := 0; m.Level != nil && i < len(m.Level.Bodies); i++ {
		if mayEverMeet(&m.Level.Bodies[i], &c.box) {
			c.bodies |= 1 << (i % 64)
		}
	}
	switch c.holdsAll = c.patch.Fill(c.tree, &c.box, &m.world.search); {
	case c.holdsAll && c.halvings > 0 && c.patch.Len() < geom.PatchSize/3:
		c.halvings--
	case !c.holdsAll:
		c.box, c.halvings = geom.Box{}, min(c.halvings+1, maxHalvings)
	}
}

// Prefetch asks for the cache of a character that will move soon.
func (c *Cache) Prefetch() {
	if c != nil {
		prefetch.Bytes(unsafe.Pointer(c), unsafe.Offsetof(c.patch)+1)
		c.patch.Prefetch()
	}
}

// PrefetchTriangles asks for those that it last met. Call it a while after Prefetch.
func (c *Cache) PrefetchTriangles() { c.patch.PrefetchFound(c.tree) }

// IsSmall reports whether its level is small enough to stay in the processor's cache.
func (c *Cache) IsSmall() bool {
	const triangles = 8192
	return c.tree == nil || len(c.tree.Tris()) < triangles
}
