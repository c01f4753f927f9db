package nav

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/nav/internal/tile"
)

// island is ground that is connected by walking. Islands tell at once that a goal is unreachable.
type island struct {
	sheets []sheetRef
	// leadsTo are the other islands at the ends of its links.
	leadsTo []int32
	// exposed is false for the inside of a closed shape, which queries ignore.
	exposed bool
}

type sheetRef struct {
	*tile.Sheet
	tile, index int32
}

func (g *graph) island(at ref) int32 {
	return g.islandOf[g.firstSheet[at.tile]+g.ground[at.tile].Polygons[at.polygon].Sheet]
}

func (g *graph) isHidden(t, sheet int32) bool {
	return g.ground[t].Sheets[sheet].Buried && !g.islands[g.islandOf[g.firstSheet[t]+sheet]].exposed
}

// findIslands numbers the polygons and the sheets, and groups the sheets.
func (g *graph) findIslands(spend func(time.Duration)) {
	const perTile = 60 * time.Nanosecond
	g.firstNode, g.firstSheet = make([]int32, len(g.wiring)), make([]int32, len(g.wiring))
	g.nodeCount, g.islands = 0, nil
	var sets unionFind
	for t, w := range g.wiring {
		g.firstNode[t], g.firstSheet[t] = int32(g.nodeCount), int32(len(sets))
		if w != nil {
			g.nodeCount += len(w.nodes)
			for range w.areas {
				sets = append(sets, int32(len(sets)))
			}
		}
	}
	joins := func(byLink bool, visit func(from, to int32)) {
		for t, w := range g.wiring {
			for i := 0; w != nil && i < len(w.joins); i++ {
				if j := w.joins[i]; j.byLink == byLink && g.wiring[j.toTile] != nil {
					visit(g.firstSheet[t]+j.from, g.firstSheet[j.toTile]+j.to)
				}
			}
			spend(perTile)
		}
	}
	joins(false, sets.unite)
	g.islandOf = make([]int32, len(sets))
	for t, w := range g.wiring {
		for i := int32(0); w != nil && int(i) < len(w.areas); i++ {
			number, sheet := g.firstSheet[t]+i, &g.ground[t].Sheets[i]
			if root := sets.find(number); root < number {
				g.islandOf[number] = g.islandOf[root]
			} else {
				g.islandOf[number], g.islands = int32(len(g.islands)), append(g.islands, island{})
			}
			own := &g.islands[g.islandOf[number]]
			own.sheets, own.exposed = append(own.sheets, sheetRef{sheet, int32(t), i}), own.exposed || !sheet.Buried
			spend(perTile)
		}
	}
	joins(true, func(from, to int32) {
		if own, other := &g.islands[g.islandOf[from]], g.islandOf[to]; other != g.islandOf[from] && !slices.Contains(own.leadsTo, other) {
			own.leadsTo = append(own.leadsTo, other)
		}
	})
}

// unionFind has each member's parent. The root of a set is its lowest member.
type unionFind []int32

func (u unionFind) find(i int32) int32 {
	for u[i] != i {
		u[i] = u[u[i]]
		i = u[i]
	}
	return i
}

func (u unionFind) unite(a, b int32) {
	a, b = u.find(a), u.find(b)
	u[max(a, b)] = min(a, b)
}

// spread lists in q.reached the islands that can be reached from one, and marks them.
// It stops early, and reports true, if it comes to the goal.
func (q *Query) spread(from, goal int32) bool {
	if from == goal {
		return true
	}
	q.restart()
	q.reached, q.islandMarks[from] = append(q.reached[:0], from), q.mark
	for i := 0; i < len(q.reached); i++ {
		for _, next := range q.islands[q.reached[i]].leadsTo {
			if next == goal {
				return true
			}
			if q.islandMarks[next] != q.mark {
				q.reached, q.islandMarks[next] = append(q.reached, next), q.mark
			}
		}
	}
	return false
}

// noIsland is a goal that spread never comes to.
const noIsland = -1
