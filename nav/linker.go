package nav

import (
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/tile"
)

// tileLinks are the links that were found from one tile's edges and ladders.
type tileLinks struct {
	links []*Link
	// proofs remembers what the motor made of each attempt, so that a rebake repeats only the attempts near a change.
	proofs map[attempt]*Link
}

// attempt is a link that might work.
type attempt struct {
	kind     LinkKind
	from, to geom.Vec
}

// linker finds the links of one tile at a time.
type linker struct {
	Query
	prover prover
	spend  func(time.Duration)
	level  *collision.Level

	found, before *tileLinks
	changed       []geom.Box
	landings      []landing
}

// Distances, in radii.
const (
	// linkSpacing is between the places along an edge where links are sought.
	linkSpacing = 6
	// linkInset is from the edge to the start of a link.
	linkInset = 0.3
	// clearOfLedge is how far from its start a drop is well past the ledge.
	clearOfLedge = 4.5
)

func (k *linker) findLinks(g *graph, w *world, index int32, changed []geom.Box) *tileLinks {
	k.use(g)
	box := g.box(index, g.leap+g.halo())
	k.found, k.before, k.changed = &tileLinks{proofs: map[attempt]*Link{}}, g.links[index], k.changed[:0]
	for i := range changed {
		if changed[i].Meets(&box) {
			k.changed = append(k.changed, changed[i])
		}
	}
	k.level = w.near(box).Indexed()
	k.spend(time.Duration(5*len(changed) + 500*len(k.level.Bodies)))
	k.prover.enter(k.level, &g.options.Settings)
	for i := range k.level.Zones {
		if z := &k.level.Zones[i]; g.isLadder(z) && g.tileAt(z.Position[0], g.point(z.Position).Z) == index {
			k.ladder(z)
		}
	}
	for i := 0; g.ground[index] != nil && i < len(g.ground[index].Polygons) && (!g.options.NoJumps || !g.options.NoDrops); i++ {
		if p := &g.ground[index].Polygons[i]; !g.isHidden(index, p.Sheet) {
			k.fromEdges(p, &g.ground[index].Sheets[p.Sheet])
		}
	}
	if len(k.found.links) == 0 && len(k.found.proofs) == 0 {
		return nil
	}
	return k.found
}

func (k *linker) fromEdges(p *tile.Polygon, sheet *tile.Sheet) {
	radius := k.walker.Radius
	for i := range p.Vertices {
		a := &p.Vertices[i]
		along, out := p.Next(i).Sub(a.Vec).Flat(), geom.Vec{X: -a.InX, Z: -a.InZ}
		isLedge := a.IsWall() && (along.Len() >= radius || sheet.End == sheet.First+1)
		isOneWay := sheet.OneWay && (isLedge || a.Across == tile.Outside)
		if k.walker.Strip {
			isLedge, isOneWay = a.IsWall() && out.X != 0, sheet.OneWay && out.Z > 0
		}
		count := math.Ceil(along.Len() / (linkSpacing * radius))
		for n := 0.5; n < count && (isLedge || isOneWay); n++ {
			edge := k.point(a.AddScaled(along, n/count).AddScaled(out, -linkInset*radius).Vec3())
			edge.Y = sheet.Height(edge.X, edge.Z)
			start, ok := k.under(edge, k.climb)
			if ok && isLedge {
				k.fromLedge(start, out)
			}
			if ok && isOneWay {
				k.throughFloor(start)
			}
		}
	}
}

// throughFloor links a one-way floor with the ground straight below it.
func (k *linker) throughFloor(start place) {
	below := start.Vec
	below.Y -= k.climb + float64(k.walker.Radius/4)
	if end, ok := k.under(below, k.options.MaxDrop+k.apex); ok {
		k.try(DropThrough, start, end)
		k.try(Jump, end, start)
	}
}

// landing is a stretch of one floor along the line out from a ledge.
type landing struct {
	// places are one radius apart, and the first is so many radii from the start.
	places []place
	first  int
}

// at returns the place nearest to so many radii from the start, but not at the landing's far end.
func (l *landing) at(radii float64) place {
	return l.places[max(min(int(math.Ceil(radii))-l.first, max(len(l.places)/2, len(l.places)-2)), 0)]
}

// fromLedge links a place at the mesh's edge with each floor that lies out from it.
func (k *linker) fromLedge(start place, out geom.Vec) {
	k.findLandings(start, out)
	for i := range k.landings {
		l := &k.landings[i]
		end := l.at(max(float64(l.first+1), clearOfLedge))
		if !k.isWorthLinking(start, end) {
			continue
		}
		rise, isNear := end.Y-start.Y, float64(l.first) < clearOfLedge
		// A jump up on to a near ledge is found from above, where the ledge is known.
		if rise > k.climb && isNear {
			continue
		}
		if !k.try(Drop, start, end) && !k.try(Jump, start, end) && !isNear {
			k.try(Jump, start, l.places[0])
		}
		for _, from := range [3]place{end, l.at(clearOfLedge + 2), l.at(3)} {
			if rise >= -k.climb || !isNear || k.try(Jump, from, start) {
				break
			}
		}
	}
}

func (k *linker) findLandings(start place, out geom.Vec) {
	const mostLandings = 8
	k.landings = k.landings[:0]
	radius := k.walker.Radius
	for n := 2; float64(n)*radius <= k.leap; n++ {
		for at := range k.floorsAt(start.AddScaled(out, float64(n)*radius)) {
			i := slices.IndexFunc(k.landings, func(l landing) bool {
				return l.first+len(l.places) >= n && math.Abs(l.places[len(l.places)-1].Y-at.Y) <= 2*k.climb
			})
			switch rise := at.Y - start.Y; {
			case i >= 0 && k.landings[i].first+len(k.landings[i].places) == n:
				k.landings[i].places = append(k.landings[i].places, at)
			case i < 0 && len(k.landings) < mostLandings && rise <= k.apex && -rise <= max(k.options.MaxDrop, k.apex):
				k.landings = slices.Grow(k.landings, 1)[:len(k.landings)+1]
				l := &k.landings[len(k.landings)-1]
				l.places, l.first = append(l.places[:0], at), n
			}
		}
	}
	k.spend(time.Duration(50 * k.leap / radius))
}

// detour is the longest walk that is better than a link over a distance.
func (l *layout) detour(distance float64) float64 {
	return float64(1.3*distance) + float64(12*l.walker.Radius)
}

func (k *linker) isWorthLinking(a, b place) bool {
	k.spend(time.Microsecond)
	if k.island(a.ref) != k.island(b.ref) {
		return true
	}
	return !k.search(a, b, false, k.node(a.ref).cost*k.detour(b.Sub(a.Vec).Len()))
}

// try adds a link, if it is allowed and the motor can take it.
func (k *linker) try(kind LinkKind, from, to place) bool {
	way := to.Sub(from.Vec)
	switch {
	case kind == Jump && k.options.NoJumps, kind != Jump && (k.options.NoDrops || way.Y > -k.walker.Radius/2):
		return false
	case -way.Y > k.options.MaxDrop, -way.Y > k.climb && k.options.NoDrops:
		return false
	case kind == Jump && !k.isInRange(way, k.airJumps()), kind == Drop && way.Flat().Len() > k.rangeOfDrop(-way.Y)+2*k.walker.Radius:
		return false
	}
	a := attempt{kind, from.Vec, to.Vec}
	link, known := k.found.proofs[a]
	if known {
		return link != nil
	}
	if k.before != nil && !k.isNearChange(a) {
		link, known = k.before.proofs[a]
	}
	if !known {
		link = k.prove(a)
	}
	if k.found.proofs[a] = link; link != nil {
		k.found.links = append(k.found.links, link)
	}
	return link != nil
}

func (l *layout) isInRange(way geom.Vec, airJumps uint8) bool {
	return way.Y <= l.heightOfJump(airJumps) && way.Flat().Len() <= l.rangeOfJump(way.Y, airJumps)
}

func (k *linker) isNearChange(a attempt) bool {
	box := geom.Box{Lo: a.from, Hi: a.from}
	box.Include(a.to)
	box.Grow(float64(4 * k.walker.Radius))
	box.Hi.Y += k.apex + k.walker.Height
	return slices.ContainsFunc(k.changed, func(c geom.Box) bool { return c.Meets(&box) })
}
