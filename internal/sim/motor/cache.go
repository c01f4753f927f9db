package motor

import (
	"unsafe"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// Cache is what a level has in a box along one character's way, so that the
// tree is searched once in many moves. It depends on the level alone:
// any Cache gives any character the same result. The zero value is ready.
type Cache struct {
	// bodies is the first of the level's, which its copies share.
	bodies *collision.Body
	tree   *geom.Tree
	box    geom.Box
	// hasBodies says that any of their paths comes by the box.
	hasBodies bool
	// holdsAll says that patch has all of the tree's triangles in the box.
	holdsAll bool
	// halvings shrink the next box, where triangles are too dense for the patch.
	halvings uint8
	patch    geom.Patch
}

func firstBody(level *collision.Level) *collision.Body {
	if level == nil || len(level.Bodies) == 0 {
		return nil
	}
	return &level.Bodies[0]
}

// cacheFor returns the character's cache, with a box that holds b.
func (m *Motor) cacheFor(b *geom.Box) *Cache {
	c := m.Cache
	if c == nil {
		c = &m.world.spare
	}
	if c.bodies != firstBody(m.Level) || c.tree != m.world.tree || !c.box.Contains(b) {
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
	c.bodies = firstBody(m.Level)
	c.tree = m.world.tree
	c.box = geom.Box{Lo: b.Lo.Sub(margin), Hi: b.Hi.Add(margin)}
	c.box.Stretch(m.vel.Scale(ahead * share))

	c.hasBodies = false
	if c.bodies != nil {
		w := &m.world
		w.probed = m.Level.BodiesNear(w.probed[:0], volumeOf(&c.box), m.To, m.To)
		c.hasBodies = len(w.probed) > 0 && w.probed[0] < len(m.Level.Bodies)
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

// PrefetchTriangles asks for the triangles that it last found. Call it a while after Prefetch.
func (c *Cache) PrefetchTriangles() { c.patch.PrefetchFound(c.tree) }

// IsSmall reports whether its level is small enough to stay in the processor's cache.
func (c *Cache) IsSmall() bool {
	const triangles = 8192
	return c.tree == nil || len(c.tree.Tris()) < triangles
}
