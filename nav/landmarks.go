package nav

import (
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// landmarkCount is how many landmarks each connected part of a mesh has.
const landmarkCount = 8

// landmarks hold the walking distances from a few far-flung points to both ends of every portal. By the
// triangle inequality, they bound the distance between any two places (Goldberg and Harrelson's ALT).
// That bound steers a search through a maze or a building, where the straight line misleads.
type landmarks struct {
	// firstEnd is the number of each polygon's first portal end. A portal's left end comes before its right.
	firstEnd  []int32
	distances [][landmarkCount]float32
}

// survey is the graph in which landmarks are measured. Its links go both ways, so that distances are symmetric.
type survey struct {
	ends []portalEnd
	// within lists the ends in each polygon, and costs has the polygons' costs.
	within [][]int32
	costs  []float64
	open   heap
	// reached is the ends that the last flood came to.
	reached []int32
	spend   func(time.Duration) bool
}

type portalEnd struct {
	geom.Vec
	// polygon is where a walk goes on from here.
	polygon int32
	// link is the cost of getting to the portal's other end, or zero if it is not a link.
	link float32
}

// withLandmarks returns the same version with landmarks. It gives up, and returns g, when spend reports false.
func (g *graph) withLandmarks(spend func(time.Duration) bool) *graph {
	with := *g
	with.landmarks = &landmarks{}
	if g.isOpen() {
		return &with
	}
	s := survey{within: make([][]int32, g.nodeCount), costs: make([]float64, g.nodeCount), spend: spend}
	l := with.landmarks
	l.firstEnd = make([]int32, g.nodeCount)
	for at, n := range g.allNodes() {
		own := g.number(at)
		l.firstEnd[own], s.costs[own] = int32(len(s.ends)), n.cost
		s.within[own] = slices.Grow(s.within[own], 2*len(n.portals))
		for i := range n.portals {
			p, left := &n.portals[i], int32(len(s.ends))
			if to := g.number(p.to); p.link == nil {
				s.ends = append(s.ends, portalEnd{p.left, to, 0}, portalEnd{p.right, to, 0})
				s.within[own] = append(s.within[own], left, left+1)
			} else {
				s.ends = append(s.ends, portalEnd{p.left, own, float32(p.link.cost)}, portalEnd{p.right, to, float32(p.link.cost)})
				s.within[own], s.within[to] = append(s.within[own], left), append(s.within[to], left+1)
			}
		}
		if !spend(200 * time.Nanosecond) {
			return g
		}
	}
	var far [landmarkCount]float32
	for k := range far {
		far[k] = math.MaxFloat32
	}
	l.distances = slices.Repeat([][landmarkCount]float32{far}, len(s.ends))
	for first := range int32(len(s.ends)) {
		if l.distances[first] != far {
			continue
		}
		for k, from := 0, first; k < landmarkCount; k++ {
			if !s.flood(l.distances, k, from) {
				return g
			}
			// The next landmark is as far as can be from all before it.
			most := float32(-1)
			for _, end := range s.reached {
				if d := slices.Min(l.distances[end][:k+1]); d > most {
					from, most = end, d
				}
			}
		}
	}
	return &with
}

// isOpen reports whether nearly every tile is one polygon. On such a plain, the straight line is as good a guide as any landmark.
func (g *graph) isOpen() bool {
	tiles := 0
	for _, t := range g.ground {
		if t != nil {
			tiles++
		}
	}
	return g.nodeCount <= tiles+tiles/16
}

// flood is Dijkstra's algorithm for landmark k.
func (s *survey) flood(distances [][landmarkCount]float32, k int, from int32) bool {
	relax := func(end int32, d float32) {
		if d < distances[end][k] {
			distances[end][k] = d
			s.open.push(queue(float64(d), end))
		}
	}
	s.open, s.reached = s.open[:0], s.reached[:0]
	for relax(from, 0); len(s.open) > 0; {
		top := s.open.pop()
		i, d := top.number(), top.cost()
		if d > distances[i][k] {
			continue
		}
		s.reached = append(s.reached, i)
		end := &s.ends[i]
		for _, next := range s.within[end.polygon] {
			if distances[next][k] > d {
				relax(next, d+float32(s.costs[end.polygon]*s.ends[next].Sub(end.Vec).Len()))
			}
		}
		if end.link > 0 {
			relax(i^1, d+end.link)
		}
		if !s.spend(150 * time.Nanosecond) {
			return false
		}
	}
	return true
}

// guide is the two landmarks that say most about one search, with their distances to its goal.
type guide struct {
	*landmarks
	chosen [2]uint8
	toGoal [2]float32
}

// guideFor returns a guide with no landmarks if the straight line is as good an estimate.
func (g *graph) guideFor(start, goal place) (best guide) {
	from, to := g.node(start.ref), g.node(goal.ref)
	if g.landmarks == nil || g.landmarks.distances == nil || from.walks == 0 || to.walks == 0 {
		return best
	}
	// One portal end stands in for each place.
	l, goalEnds := g.landmarks, g.landmarks.firstEnd[g.number(goal.ref)]
	a, b := &l.distances[l.firstEnd[g.number(start.ref)]], &l.distances[goalEnds]
	// One landmark is behind the start, and the other beyond the goal.
	var behind, beyond float32
	for k := range a {
		if d := b[k] - a[k]; d > behind {
			behind, best.chosen[0] = d, uint8(k)
		} else if -d > beyond {
			beyond, best.chosen[1] = -d, uint8(k)
		}
	}
	if float64(max(behind, beyond)) <= haste*to.portals[0].left.Sub(from.portals[0].left).Len() {
		return best
	}
	best.landmarks, best.toGoal = l, [2]float32{math.MaxFloat32, math.MaxFloat32}
	for i := range to.walks {
		p, end := &to.portals[i], goalEnds+2*int32(i)
		for _, share := range [3]float64{0, p.crossing(&goal.Vec, &goal.Vec), 1} {
			rest := float32(to.cost * goal.Sub(p.at(share)).Len())
			for c, k := range best.chosen {
				best.toGoal[c] = min(best.toGoal[c], l.along(end, share, k)+rest)
			}
		}
	}
	return best
}

// along returns the distance from landmark k to a point of the portal with this left end.
func (l *landmarks) along(left int32, share float64, k uint8) float32 {
	a := l.distances[left][k]
	return a + float32((l.distances[left+1][k]-a)*float32(share))
}

// estimate returns about the least that it can cost to reach the goal from a point of the portal with this left end.
func (g *guide) estimate(left int32, share float64) float64 {
	l, r, s := &g.distances[left], &g.distances[left+1], float32(share)
	j, k := g.chosen[0]%landmarkCount, g.chosen[1]%landmarkCount
	return greater(math.Abs(float64(l[j]-g.toGoal[0]+float32((r[j]-l[j])*s))), math.Abs(float64(l[k]-g.toGoal[1]+float32((r[k]-l[k])*s))))
}
