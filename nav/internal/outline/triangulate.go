package outline

import (
	"cmp"
	"math"
	"slices"
)

// mesh is one region as half-edges. It is reused for each region.
type mesh struct {
	points []point
	edges  []halfEdge
	// loop is what is left to triangulate, as indexes of points.
	loop []int32
	// unpaired finds a half-edge by its ends, until its twin is made.
	unpaired map[[2]int32]int32
}

// point is a kept corner.
type point struct {
	Point
	// before and after are its neighbours on the outline.
	before, after int32
	across        int32
	// gained is how far the edge to after has moved into a wall.
	gained float64
}

type halfEdge struct {
	from, next, prev int32
	// twin is none on the outline.
	twin    int32
	removed bool
}

const none = -1

// span is the points of one ring, and the point among them with the greatest X.
type span struct{ first, end, rightmost int32 }

// triangulate joins the region's holes to its outer ring, and clips ears.
func (m *mesh) triangulate(region Region) bool {
	m.points, m.edges, m.loop = m.points[:0], m.edges[:0], m.loop[:0]
	var holes []span
	for _, ring := range region {
		s := m.addRing(ring)
		if ring.area(false) < 0 {
			holes = append(holes, s)
			continue
		}
		for i := s.first; i < s.end; i++ {
			m.loop = append(m.loop, i)
		}
	}
	slices.SortStableFunc(holes, func(a, b span) int { return cmp.Compare(m.points[b.rightmost].X, m.points[a.rightmost].X) })
	for _, hole := range holes {
		if !m.bridge(hole) {
			return false
		}
	}
	return m.clipEars()
}

func (m *mesh) addRing(ring Ring) span {
	first := int32(len(m.points))
	s := span{first: first, rightmost: first}
	for i, c := range ring {
		if !c.keep {
			continue
		}
		next := i + 1
		for !ring[next%len(ring)].keep {
			next++
		}
		var gained int64
		to := ring[next%len(ring)].Point
		for k := i + 1; k < next; k++ {
			gained = max(gained, side(c.Point, to, ring[k%len(ring)].Point))
		}
		n := int32(len(m.points))
		m.points = append(m.points, point{c.Point, n - 1, n + 1, c.Across, float64(gained) / math.Sqrt(float64(distance2(c.Point, to)))})
		if c.X > m.points[s.rightmost].X {
			s.rightmost = n
		}
	}
	s.end = int32(len(m.points))
	m.points[first].before, m.points[s.end-1].after = s.end-1, first
	return s
}

// at returns the point at a place in the loop, which may be one lap out.
func (m *mesh) at(i int) Point {
	if n := len(m.loop); i < 0 {
		i += n
	} else if i >= n {
		i -= n
	}
	return m.points[m.loop[i]].Point
}

// opensTo reports whether the way to p from a place in the loop begins inside the region.
func (m *mesh) opensTo(i int, p Point) bool {
	a, b, c := m.at(i-1), m.at(i), m.at(i+1)
	if side(a, b, c) >= 0 {
		return side(a, b, p) > 0 && side(b, c, p) > 0
	}
	return side(a, b, p) > 0 || side(b, c, p) > 0
}

// bridge joins a hole to the nearest point that it can see on its right. No hole that is still loose reaches that far.
func (m *mesh) bridge(hole span) bool {
	from := m.points[hole.rightmost].Point
	best, least := none, int64(math.MaxInt64)
	for i := range m.loop {
		to := m.at(i)
		if d := distance2(from, to); to.X > from.X && d < least && m.opensTo(i, from) && !m.crossesLoop(from, to) {
			best, least = i, d
		}
	}
	if best == none {
		return false
	}
	n := hole.end - hole.first
	detour := make([]int32, 0, n+2)
	for k := range n + 1 {
		detour = append(detour, hole.first+(hole.rightmost-hole.first+k)%n)
	}
	m.loop = slices.Insert(m.loop, best+1, append(detour, m.loop[best])...)
	return true
}

func (m *mesh) crossesLoop(a, b Point) bool {
	for i := range m.loop {
		c, d := m.at(i), m.at(i+1)
		if c != b && onSegment(a, b, c) || side(a, b, c)*side(a, b, d) < 0 && side(c, d, a)*side(c, d, b) < 0 {
			return true
		}
	}
	return false
}

func (m *mesh) clipEars() bool {
	if m.unpaired == nil {
		m.unpaired = map[[2]int32]int32{}
	}
	clear(m.unpaired)
	for i, misses := 0, 0; len(m.loop) > 2; i++ {
		n := len(m.loop)
		i %= n
		if !m.isEar(i) {
			if misses++; misses > n {
				return false
			}
			continue
		}
		m.addTriangle([3]int32{m.loop[(i+n-1)%n], m.loop[i], m.loop[(i+1)%n]})
		m.loop, misses = slices.Delete(m.loop, i, i+1), 0
	}
	return true
}

func (m *mesh) isEar(i int) bool {
	a, b, c := m.at(i-1), m.at(i), m.at(i+1)
	if side(a, b, c) <= 0 {
		return false
	}
	for _, k := range m.loop {
		if p := m.points[k].Point; side(c, a, p) >= 0 && side(a, b, p) >= 0 && side(b, c, p) >= 0 && p != a && p != b && p != c {
			return false
		}
	}
	return true
}

func (m *mesh) addTriangle(corners [3]int32) {
	first := int32(len(m.edges))
	for k := range int32(3) {
		from, to := corners[k], corners[(k+1)%3]
		e := halfEdge{from: from, next: first + (k+1)%3, prev: first + (k+2)%3, twin: none}
		if m.points[from].after != to {
			if twin, found := m.unpaired[[2]int32{to, from}]; found {
				e.twin, m.edges[twin].twin = twin, first+k
			} else {
				m.unpaired[[2]int32{from, to}] = first + k
			}
		}
		m.edges = append(m.edges, e)
	}
}
