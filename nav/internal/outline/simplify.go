package outline

import (
	"math"
	"slices"
)

// How far a simplified edge may stray from the traced outline.
const (
	// mostGained is towards a wall. mesh.retreat gives most of it back.
	mostGained = 1.05 * Unit
	// mostLost is away from a wall, and either way between two regions.
	mostLost = 1.5 * Unit
)

// simplifier chooses the corners to keep of one chain: a run of edges with the same thing across.
type simplifier struct {
	chain []*Corner
	id    int32
	// beside are the regions on the chain's two sides. The second is nil at a wall.
	beside [2]Region
	kept   []int
}

func simplify(regions []Region) {
	pairTwins(regions)
	var s simplifier
	for r, region := range regions {
		for _, ring := range region {
			s.ring(regions, int32(r), ring)
		}
	}
	// Keeping more of one ring changes its neighbours, so go on until all are sound.
	for changed := true; changed; {
		changed = false
		for _, region := range regions {
			for _, ring := range region {
				if ring.area(true)*ring.area(false) <= 0 {
					changed = ring.keepAll() || changed
				}
			}
		}
	}
}

func pairTwins(regions []Region) {
	type key struct {
		low, high int32
		at        Point
	}
	seen := map[key]*Corner{}
	for r, region := range regions {
		for _, ring := range region {
			for i := range ring {
				c := &ring[i]
				if c.Across < 0 || ring.isJunction(i) {
					continue
				}
				k := key{min(int32(r), c.Across), max(int32(r), c.Across), c.Point}
				if twin := seen[k]; twin != nil {
					c.twin, twin.twin = twin, c
				}
				seen[k] = c
			}
		}
	}
}

func (r Ring) isJunction(i int) bool { return r[i].Across != r[(i+len(r)-1)%len(r)].Across }

func (c *Corner) setKept() {
	c.keep = true
	if c.twin != nil {
		c.twin.keep = true
	}
}

func (r Ring) keepAll() (changed bool) {
	for i := range r {
		changed = changed || !r[i].keep
		r[i].setKept()
	}
	return changed
}

// area returns twice the signed area of the ring, or of its kept corners. A hole's is negative.
func (r Ring) area(keptOnly bool) (sum int64) {
	var first, last *Corner
	for i := range r {
		if c := &r[i]; c.keep || !keptOnly {
			if first == nil {
				first, last = c, c
			}
			sum += side(first.Point, last.Point, c.Point)
			last = c
		}
	}
	return sum
}

func (s *simplifier) ring(regions []Region, region int32, ring Ring) {
	start := 0
	for i := range ring {
		if ring.isJunction(i) {
			start = i
			break
		}
		if p, q := ring[i], ring[start]; p.X+p.Z < q.X+q.Z {
			start = i
		}
	}
	s.chain = append(s.chain[:0], &ring[start])
	for k := 1; k <= len(ring); k++ {
		i := (start + k) % len(ring)
		s.chain = append(s.chain, &ring[i])
		if k < len(ring) && !ring.isJunction(i) {
			continue
		}
		switch across := s.chain[0].Across; {
		case across == Outside:
			for _, c := range s.chain {
				c.setKept()
			}
		case across == Wall:
			s.reduce(regions[region], nil)
		case across > region:
			s.reduce(regions[region], regions[across])
		}
		ring[i].keep = ring[i].keep || ring.isJunction(i)
		s.chain = append(s.chain[:0], &ring[i])
	}
}

func (s *simplifier) reduce(own, across Region) {
	s.beside = [2]Region{own, across}
	s.id++
	for i, c := range s.chain {
		c.chain, c.order = s.id, int32(i)
		if c.twin != nil {
			c.twin.chain, c.twin.order = s.id, int32(i)
		}
	}
	s.kept = append(s.kept[:0], 0)
	s.split(0, len(s.chain)-1)
	// An early split may turn out to be needless.
	for k := 1; k+1 < len(s.kept); {
		if _, ok := s.shortcut(s.kept[k-1], s.kept[k+1]); ok {
			s.kept = slices.Delete(s.kept, k, k+1)
		} else {
			k++
		}
	}
	for _, i := range s.kept {
		s.chain[i].setKept()
	}
}

func (s *simplifier) split(i, j int) {
	worst, ok := s.shortcut(i, j)
	if ok {
		s.kept = append(s.kept, j)
		return
	}
	s.split(i, worst)
	s.split(worst, j)
}

// shortcut reports whether one edge can replace the chain from i to j, and the corner that strays most from that edge.
func (s *simplifier) shortcut(i, j int) (worst int, ok bool) {
	if j == i+1 {
		return i, true
	}
	a, b := s.chain[i].Point, s.chain[j].Point
	length2, most := distance2(a, b), -1.0
	for k := i + 1; k < j; k++ {
		p := s.chain[k].Point
		left, along := side(a, b, p), dot(a, b, p)
		var stray2 float64
		switch {
		case along <= 0:
			stray2 = float64(distance2(a, p))
		case along >= length2:
			stray2 = float64(distance2(b, p))
		default:
			stray2 = float64(left*left) / float64(length2)
		}
		if left > 0 && s.beside[1] == nil {
			stray2 /= mostGained * mostGained
		} else {
			stray2 /= mostLost * mostLost
		}
		if stray2 > most {
			worst, most = k, stray2
		}
	}
	return worst, most <= 1 && a != b && !s.sweepsCorner(i, j)
}

// sweepsCorner reports whether any other corner lies between the chain from i to j and its shortcut.
func (s *simplifier) sweepsCorner(i, j int) bool {
	part := s.chain[i : j+1]
	a, b := part[0].Point, part[len(part)-1].Point
	lo, hi := Point{math.MaxInt32, math.MaxInt32}, Point{}
	for _, c := range part {
		lo, hi = Point{min(lo.X, c.X), min(lo.Z, c.Z)}, Point{max(hi.X, c.X), max(hi.Z, c.Z)}
	}
	for _, region := range s.beside {
		for _, ring := range region {
			for k := range ring {
				c := &ring[k]
				if c.X < lo.X || c.X > hi.X || c.Z < lo.Z || c.Z > hi.Z || c.Point == a || c.Point == b {
					continue
				}
				isOwn := c.chain == s.id && int(c.order) > i && int(c.order) < j
				if !isOwn && (onSegment(a, b, c.Point) || encloses(part, c.Point)) {
					return true
				}
			}
		}
	}
	return false
}

// encloses applies the even-odd rule to a closed line.
func encloses(line []*Corner, p Point) (inside bool) {
	a := line[len(line)-1].Point
	for _, c := range line {
		b := c.Point
		if (a.Z > p.Z) != (b.Z > p.Z) && (side(a, b, p) > 0) == (b.Z > a.Z) {
			inside = !inside
		}
		a = b
	}
	return inside
}
