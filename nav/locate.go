package nav

import (
	"iter"
	"math"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/tile"
)

// place is a point on the mesh.
type place struct {
	geom.Vec
	ref
}

// under returns the ground straight under a point, or up to a step over it, that is nearest in height.
func (g *graph) under(p geom.Vec, depth float64) (best place, found bool) {
	index := g.tileAt(p.X, p.Z)
	if index < 0 || g.ground[index] == nil {
		return best, false
	}
	t := g.ground[index]
	for _, i := range t.Near(p.X, p.Z) {
		polygon := &t.Polygons[i]
		if p.X < polygon.MinX || p.X > polygon.MaxX || p.Z < polygon.MinZ || p.Z > polygon.MaxZ || !polygon.Contains(p.X, p.Z) {
			continue
		}
		y := t.Sheets[polygon.Sheet].Height(p.X, p.Z)
		if d := math.Abs(p.Y - y); d <= depth && y-p.Y <= g.climb && !g.isHidden(index, polygon.Sheet) {
			best, found, depth = place{geom.Vec{X: p.X, Y: y, Z: p.Z}, ref{index, i}}, true, d
			if d < g.walker.Radius/2 {
				break
			}
		}
	}
	return best, found
}

// locate puts a character's position on the mesh: where it stands, or the nearest place, or where it will land.
func (g *graph) locate(p geom.Vec) (place, bool) {
	if at, ok := g.under(p, g.climb); ok {
		return at, true
	}
	if at, ok := g.nearest(p, g.snap); ok {
		return at, true
	}
	return g.under(p, maxReach)
}

// locateStart is locate with a wider search, since a character must be able to walk back to the mesh.
func (g *graph) locateStart(p geom.Vec) (place, bool) {
	if at, ok := g.locate(p); ok {
		return at, true
	}
	return g.nearest(p, 2*g.snap)
}

// closest is a search for the place nearest to a point.
type closest struct {
	target geom.Vec
	// least is the square of the distance to beat.
	least float64
	best  place
	found bool
}

func (g *graph) nearest(p geom.Vec, reach float64) (place, bool) {
	c := closest{target: p, least: reach * reach}
	if !p.Within(2*maxReach) || !(reach >= 0) {
		return c.best, false
	}
	for index := range g.tilesNear(geom.Box{Lo: p, Hi: p}, reach) {
		t := g.ground[index]
		for i := 0; t != nil && i < len(t.Sheets); i++ {
			if s := &t.Sheets[i]; c.gapTo(s) <= c.least && !g.isHidden(index, int32(i)) {
				g.trySheet(&c, index, s)
			}
		}
	}
	return c.best, c.found
}

// nearestReached returns the nearest place on the islands that spread has listed.
func (q *Query) nearestReached(p geom.Vec) place {
	c := closest{target: p, least: math.Inf(1)}
	// The sheet with the nearest box goes first, and then rules out most others.
	var first *sheetRef
	least := math.Inf(1)
	for _, i := range q.reached {
		for k := range q.islands[i].sheets {
			s := &q.islands[i].sheets[k]
			if gap := c.gapTo(s.Sheet); gap < least {
				first, least = s, gap
			}
		}
	}
	q.trySheet(&c, first.tile, first.Sheet)
	for _, i := range q.reached {
		for _, s := range q.islands[i].sheets {
			if s.Sheet != first.Sheet && c.gapTo(s.Sheet) < c.least {
				q.trySheet(&c, s.tile, s.Sheet)
			}
		}
	}
	return c.best
}

// outside returns the square of the distance from x to a range.
func outside(x, low, high float64) float64 {
	// Each term is twice the overshoot at one end, or zero. A branch here would be mispredicted.
	d := low - x + math.Abs(low-x) + x - high + math.Abs(x-high)
	return float64(d * d / 4)
}

func (c *closest) gapTo(s *tile.Sheet) float64 {
	p, b := &c.target, &s.Box
	return outside(p.X, b.Lo.X, b.Hi.X) + outside(p.Y, b.Lo.Y, b.Hi.Y) + outside(p.Z, b.Lo.Z, b.Hi.Z)
}

func (g *graph) trySheet(c *closest, index int32, s *tile.Sheet) {
	p, polygons := c.target, g.ground[index].Polygons
	gapY := outside(p.Y, s.Box.Lo.Y, s.Box.Hi.Y)
	gap := func(i int32) float64 {
		return gapY + outside(p.X, polygons[i].MinX, polygons[i].MaxX) + outside(p.Z, polygons[i].MinZ, polygons[i].MaxZ)
	}
	first, least := s.First, math.Inf(1)
	for i := s.First; i < s.End && !c.found; i++ {
		if d := gap(i); d < least {
			first, least = i, d
		}
	}
	for k := s.First; k < s.End; k++ {
		i := k
		switch k {
		case s.First:
			i = first
		case first:
			i = s.First
		}
		if gap(i) > c.least {
			continue
		}
		x, z := polygons[i].Nearest(p.X, p.Z)
		if g.walker.Strip {
			z = g.options.PlaneAt
		}
		if gapY+float64((x-p.X)*(x-p.X))+float64((z-p.Z)*(z-p.Z)) > c.least {
			continue
		}
		at := geom.Vec{X: x, Y: s.Height(x, z), Z: z}
		if d := at.Sub(p).Len2(); d <= c.least {
			c.least, c.best, c.found = d, place{at, ref{index, i}}, true
		}
	}
}

// floorsAt yields the ground at every height over and under a point.
func (g *graph) floorsAt(p geom.Vec) iter.Seq[place] {
	return func(yield func(place) bool) {
		index := g.tileAt(p.X, p.Z)
		if index < 0 || g.ground[index] == nil {
			return
		}
		t := g.ground[index]
		for _, i := range t.Near(p.X, p.Z) {
			polygon := &t.Polygons[i]
			if !polygon.Contains(p.X, p.Z) || g.isHidden(index, polygon.Sheet) {
				continue
			}
			if p.Y = t.Sheets[polygon.Sheet].Height(p.X, p.Z); !yield(place{p, ref{index, i}}) {
				return
			}
		}
	}
}
