package nav

import (
	"iter"
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/tile"
)

// graph is one version of a mesh. Once published it never changes, and later versions share its tiles.
type graph struct {
	*layout
	version uint64
	// These have an entry for each tile. ground is nil where nothing is walkable.
	ground []*tile.Tile
	wiring []*wiring
	links  []*tileLinks
	// firstNode and firstSheet number the polygons and the sheets of all tiles.
	firstNode, firstSheet []int32
	nodeCount             int
	// islandOf has an entry for each sheet.
	islandOf []int32
	islands  []island
	// landmarks is nil for a while after a rebake.
	landmarks *landmarks
}

// ref names a polygon.
type ref struct{ tile, polygon int32 }

// wiring is how a tile's polygons lead to others.
type wiring struct {
	nodes []node
	joins []join
	// areas has each sheet's area in plan.
	areas []float64
}

// node is a polygon and its ways out.
type node struct {
	*tile.Polygon
	// portals has the edges that are walked through first, and then the links.
	portals []portal
	walks   int
	cost    float64
}

// portal is a way out of a polygon: a part of an edge, or a link from left to right.
type portal struct {
	// left and right are as seen on the way out.
	left, right geom.Vec
	// perLength2 is the inverse square of its length in plan.
	perLength2 float64
	to         ref
	link       *Link
	// leftFree and rightFree say that no wall ends there, so a path has no reason to bend round that end.
	leftFree, rightFree bool
}

// join says that one of a tile's sheets leads to another sheet.
type join struct {
	from, toTile, to int32
	byLink           bool
}

func newGraph(l *layout) *graph {
	return &graph{layout: l, ground: make([]*tile.Tile, l.count()), wiring: make([]*wiring, l.count()), links: make([]*tileLinks, l.count())}
}

func (g *graph) node(at ref) *node { return &g.wiring[at.tile].nodes[at.polygon] }

func (g *graph) number(at ref) int32 { return g.firstNode[at.tile] + at.polygon }

func (g *graph) sheet(at ref) *tile.Sheet {
	t := g.ground[at.tile]
	return &t.Sheets[t.Polygons[at.polygon].Sheet]
}

func (g *graph) allNodes() iter.Seq2[ref, *node] {
	return func(yield func(ref, *node) bool) {
		for t, w := range g.wiring {
			for i := 0; w != nil && i < len(w.nodes); i++ {
				if !yield(ref{int32(t), int32(i)}, &w.nodes[i]) {
					return
				}
			}
		}
	}
}

// revision lists the tiles that a change makes stale, at each stage of baking.
type revision struct {
	changed              []geom.Box
	baked, linked, wired []int32
}

// worker is the scratch space of one baking goroutine.
type worker struct {
	world    *world
	gatherer gatherer
	builder  tile.Builder
	linker   linker
}

func newWorker(w *world, spend func(time.Duration)) *worker {
	return &worker{world: w, builder: tile.Builder{Walker: w.walker, Spend: spend}, linker: linker{spend: spend}}
}

// revise returns the next version. each calls a function for tiles, perhaps in parallel, and may stop early if the result is not wanted.
func (g *graph) revise(r revision, each func([]int32, func(*worker, int32)), spend func(time.Duration)) *graph {
	next := &graph{layout: g.layout, version: g.version + 1, ground: slices.Clone(g.ground), wiring: slices.Clone(g.wiring), links: slices.Clone(g.links)}
	each(r.baked, func(w *worker, t int32) {
		w.gatherer.gather(w.world, t)
		spend(time.Duration(len(w.gatherer.faces)) * 50)
		next.ground[t] = w.builder.Build(g.corner(t), w.gatherer.faces, w.gatherer.areas)
	})
	// Links are sought on ground that is wired for walking, and only then wired in.
	each(r.wired, func(_ *worker, t int32) { next.wiring[t] = next.wire(t, nil, spend) })
	next.findIslands(spend)
	if !g.options.hasLinks() {
		return next
	}
	each(r.linked, func(w *worker, t int32) { next.links[t] = w.linker.findLinks(next, w.world, t, r.changed) })
	each(r.wired, func(_ *worker, t int32) {
		if exits := next.exits(t); len(exits) > 0 {
			next.wiring[t] = next.wire(t, exits, spend)
		}
	})
	next.findIslands(spend)
	return next
}

// exits returns the links that begin in a tile, by polygon.
func (g *graph) exits(index int32) map[int32][]portal {
	var exits map[int32][]portal
	for t := range g.around(index) {
		for i := 0; g.links[t] != nil && i < len(g.links[t].links); i++ {
			link := g.links[t].links[i]
			if g.tileAt(link.From[0], link.From[2]) != index {
				continue
			}
			from, begins := g.under(geom.From(link.From), g.climb)
			to, ends := g.under(geom.From(link.To), g.climb)
			if !begins || !ends {
				continue
			}
			if exits == nil {
				exits = map[int32][]portal{}
			}
			exits[from.polygon] = append(exits[from.polygon], portal{left: geom.From(link.From), right: geom.From(link.To), to: to.ref, link: link})
		}
	}
	return exits
}

func (g *graph) wire(index int32, exits map[int32][]portal, spend func(time.Duration)) *wiring {
	t := g.ground[index]
	if t == nil {
		return nil
	}
	w := &wiring{nodes: make([]node, len(t.Polygons)), areas: make([]float64, len(t.Sheets))}
	portals, ends := make([]portal, 0, 3*len(t.Polygons)+1), make([]int, len(t.Polygons))
	for i := range t.Polygons {
		p, first := &t.Polygons[i], len(portals)
		for k := range p.Vertices {
			switch a, b := &p.Vertices[k], p.Next(k); a.Across {
			case tile.Wall:
			case tile.Outside:
				portals = g.appendBorder(portals, ref{index, int32(i)}, a, b)
			default:
				portals = append(portals, newPortal(b, a, ref{index, a.Across}))
			}
		}
		w.nodes[i] = node{Polygon: p, walks: len(portals) - first, cost: t.Sheets[p.Sheet].Cost}
		portals = append(portals, exits[int32(i)]...)
		ends[i] = len(portals)
		w.areas[p.Sheet] += area(p)
		for _, out := range portals[first:] {
			j := join{p.Sheet, out.to.tile, g.ground[out.to.tile].Polygons[out.to.polygon].Sheet, out.link != nil}
			if (j.toTile != index || j.to != j.from) && !slices.Contains(w.joins, j) {
				w.joins = append(w.joins, j)
			}
		}
	}
	first := 0
	for i, end := range ends {
		w.nodes[i].portals, first = portals[first:end], end
	}
	spend(time.Duration(len(portals)) * 300)
	return w
}

func newPortal(left, right *tile.Vertex, to ref) portal {
	return portal{
		left: left.Vec, right: right.Vec, perLength2: 1 / left.Sub(right.Vec).Flat().Len2(),
		to: to, leftFree: !left.OnWall, rightFree: !right.OnWall,
	}
}

// appendBorder appends the portals through an edge on a tile's border, from a to b.
func (g *graph) appendBorder(dst []portal, from ref, a, b *tile.Vertex) []portal {
	cell, along := g.walker.Cell(), geom.Vec{X: a.InZ, Z: -a.InX}
	out := geom.Vec{X: -a.InX, Z: -a.InZ}.Scale(cell / 2)
	beyond := a.AddScaled(along, cell/2).Add(out)
	index := g.tileAt(beyond.X, beyond.Z)
	if index < 0 || g.ground[index] == nil {
		return dst
	}
	t := g.ground[index]
	for i := range t.Polygons {
		p := &t.Polygons[i]
		for k := range p.Vertices {
			left, right := &p.Vertices[k], p.Next(k)
			if left.Across != tile.Outside || float64(left.InX*a.InX)+float64(left.InZ*a.InZ) > -0.5 {
				continue
			}
			left, right = firstAlong(along, b, left, cell), firstAlong(along.Neg(), a, right, cell)
			if left.Sub(right.Vec).FlatDot(along) < cell/2 {
				continue
			}
			// The edges may be on different storeys. Both tiles compare the same two cells, so they agree.
			probe := right.AddScaled(along, cell/2)
			if along.X+along.Z < 0 {
				probe = left.AddScaled(along, -cell/2)
			}
			inside, outside := probe.Sub(out), probe.Add(out)
			if math.Abs(g.sheet(from).Height(inside.X, inside.Z)-t.Sheets[p.Sheet].Height(outside.X, outside.Z)) <= g.climb {
				dst = append(dst, newPortal(left, right, ref{index, int32(i)}))
			}
		}
	}
	return dst
}

// firstAlong returns the vertex that comes first in a direction. Of two at one place, it prefers the one on a wall.
func firstAlong(direction geom.Vec, a, b *tile.Vertex, cell float64) *tile.Vertex {
	if lead := b.Sub(a.Vec).FlatDot(direction); lead > cell/2 || lead > -cell/2 && !b.OnWall {
		return a
	}
	return b
}

// cross is positive if b points to the left of a, in plan.
func cross(a, b geom.Vec) float64 { return float64(a.X*b.Z) - float64(a.Z*b.X) }

func area(p *tile.Polygon) (sum float64) {
	for k := 2; k < len(p.Vertices); k++ {
		sum += fanArea(p, k)
	}
	return sum
}

// fanArea returns the area of the triangle of vertices 0, k-1 and k.
func fanArea(p *tile.Polygon, k int) float64 {
	return cross(p.Vertices[k-1].Sub(p.Vertices[0].Vec), p.Vertices[k].Sub(p.Vertices[0].Vec)) / 2
}
