package outline

import (
	"cmp"
	"math"
	"slices"
)

func (m *mesh) start(edge int32) Point { return m.points[m.edges[edge].from].Point }

func (m *mesh) end(edge int32) Point { return m.start(m.edges[edge].next) }

func (m *mesh) chain(a, b int32) { m.edges[a].next, m.edges[b].prev = b, a }

// flip makes the triangulation a Delaunay triangulation, which has the fewest slivers.
func (m *mesh) flip() {
	var todo []int32
	for e := range int32(len(m.edges)) {
		if m.edges[e].twin > e {
			todo = append(todo, e)
		}
	}
	for len(todo) > 0 {
		e := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		t := m.edges[e].twin
		if t == none {
			continue
		}
		en, ep, tn, tp := m.edges[e].next, m.edges[e].prev, m.edges[t].next, m.edges[t].prev
		if !inCircle(m.start(e), m.start(en), m.start(ep), m.start(tp)) {
			continue
		}
		m.edges[e].from, m.edges[t].from = m.edges[tp].from, m.edges[ep].from
		for _, tri := range [2][3]int32{{e, ep, tn}, {t, tp, en}} {
			m.chain(tri[0], tri[1])
			m.chain(tri[1], tri[2])
			m.chain(tri[2], tri[0])
		}
		todo = append(todo, en, ep, tn, tp)
	}
}

// inCircle reports whether d is inside the circle through a, b and c.
func inCircle(a, b, c, d Point) bool {
	return distance2(d, a)*side(d, b, c)+distance2(d, b)*side(d, c, a)+distance2(d, c)*side(d, a, b) > 0
}

// retreat moves the corners of obstacles outwards, so that the simplified edges go round an
// obstacle and not through its rim. No triangle loses more than half of its area to one move,
// so a narrow passage stays open.
func (m *mesh) retreat() {
	// The traced outline stands about this far off a slanting wall already.
	const spare = 0.3 * Unit
	fans := make([][]int32, len(m.points))
	for e, edge := range m.edges {
		fans[edge.from] = append(fans[edge.from], int32(e))
	}
	for i := range m.points {
		p := &m.points[i]
		before, after := &m.points[p.before], &m.points[p.after]
		gained := max(p.gained, before.gained) - spare
		if gained <= 0 || p.across != Wall || before.across != Wall || side(before.Point, p.Point, after.Point) >= 0 {
			continue
		}
		ax, az := inward(before.Point, p.Point)
		bx, bz := inward(p.Point, after.Point)
		// This is the mitre of the two edges, kept short at a sharp corner.
		for scale := gained / max(1+float64(ax*bx)+float64(az*bz), 0.8); scale > 1; scale /= 2 {
			to := Point{p.X + int32(math.Round((ax+bx)*scale)), p.Z + int32(math.Round((az+bz)*scale))}
			if !slices.ContainsFunc(fans[i], func(e int32) bool {
				b, c := m.end(e), m.start(m.edges[e].prev)
				return 2*side(to, b, c) < side(p.Point, b, c)
			}) {
				p.Point = to
				break
			}
		}
	}
}

// inward returns the unit normal on the left of an edge.
func inward(a, b Point) (x, z float64) {
	length := math.Sqrt(float64(distance2(a, b)))
	return float64(a.Z-b.Z) / length, float64(b.X-a.X) / length
}

// merge removes every inner edge that leaves a convex polygon, the longest first.
func (m *mesh) merge() {
	var inner []int32
	for e := range int32(len(m.edges)) {
		if m.edges[e].twin > e {
			inner = append(inner, e)
		}
	}
	slices.SortFunc(inner, func(a, b int32) int {
		return cmp.Or(cmp.Compare(distance2(m.start(b), m.end(b)), distance2(m.start(a), m.end(a))), cmp.Compare(a, b))
	})
	for _, e := range inner {
		t := m.edges[e].twin
		en, ep, tn, tp := m.edges[e].next, m.edges[e].prev, m.edges[t].next, m.edges[t].prev
		if side(m.start(ep), m.start(e), m.end(tn)) >= 0 && side(m.start(tp), m.start(t), m.end(en)) >= 0 {
			m.chain(ep, tn)
			m.chain(tp, en)
			m.edges[e].removed, m.edges[t].removed = true, true
		}
	}
}

// appendPolygons appends the faces. An edge with another region across is left as a wall, and passed to seam.
func (m *mesh) appendPolygons(dst []Polygon, region int, seam func(polygon, vertex int, across int32, from, to Point)) []Polygon {
	faceOf := slices.Repeat([]int32{none}, len(m.edges))
	var firsts []int32
	for first := range int32(len(m.edges)) {
		if m.edges[first].removed || faceOf[first] != none {
			continue
		}
		for e := first; faceOf[e] == none; e = m.edges[e].next {
			faceOf[e] = int32(len(dst) + len(firsts))
		}
		firsts = append(firsts, first)
	}
	for _, first := range firsts {
		polygon := Polygon{Region: region}
		for e := first; e != first || polygon.Vertices == nil; e = m.edges[e].next {
			p := &m.points[m.edges[e].from]
			v := Vertex{Point: p.Point, Across: p.across, OnWall: p.across == Wall || m.points[p.before].across == Wall}
			if twin := m.edges[e].twin; twin != none {
				v.Across = faceOf[twin]
			} else if p.across >= 0 {
				v.Across = Wall
				seam(len(dst), len(polygon.Vertices), p.across, p.Point, m.end(e))
			}
			polygon.Vertices = append(polygon.Vertices, v)
		}
		dst = append(dst, polygon)
	}
	return dst
}
