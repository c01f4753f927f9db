package nav

import (
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// visit is the best way found into one polygon.
type visit struct {
	// entry is the point at which the way enters.
	entry geom.Vec
	// spent is its cost so far, and guess adds the estimate of the rest.
	spent, guess float64
	through      *portal
	parent       int32
	mark         uint32
}

// settled is the guess of a visit that has been expanded.
const settled = -1

// haste inflates the estimate of the rest of the way. The search then tries few of the many routes
// that are nearly as short as each other, and straightening takes out most of the difference.
const haste = 1.15

// guidedHaste is the same for the estimate from landmarks. It is higher, to outweigh their error in large polygons.
const guidedHaste = 1.27

// search is A* over polygons. It leaves the portals on the way in q.corridor. A route enters each portal at
// the best point on the way to the goal, not at the middle, so large polygons do not distort its cost.
// It gives up on routes that would cost more than a limit.
func (q *Query) search(start, goal place, links bool, limit float64) bool {
	q.corridor = q.corridor[:0]
	if start.ref == goal.ref {
		return true
	}
	q.restart()
	g, visits, mark := q.graph, q.visits, q.mark
	first, last := g.number(start.ref), g.number(goal.ref)
	visits[first] = visit{entry: start.Vec, mark: mark}
	q.open = q.open[:0]
	guide := g.guideFor(start, goal)
	for number, at := first, start.ref; number != last; {
		from, n := &visits[number], g.node(at)
		from.guess = settled
		portals, best := n.portals, nothingQueued
		if !links {
			portals = portals[:n.walks]
		}
		for i := range portals {
			p := &portals[i]
			next := g.number(p.to)
			v := &visits[next]
			if v.mark == mark && v.guess == settled {
				continue
			}
			entry, share, spent := p.right, 1.0, from.spent
			if p.link == nil {
				share = p.crossing(&from.entry, &goal.Vec)
				entry = p.at(share)
				spent += float64(n.cost * entry.Sub(from.entry).Len())
			} else {
				spent += float64(n.cost*p.left.Sub(from.entry).Len()) + p.link.cost
			}
			rest := goal.Sub(entry).Len()
			guess := spent + float64(haste*rest)
			if next == last {
				guess = spent + float64(g.node(p.to).cost*rest)
			} else if guide.landmarks != nil {
				guess = spent + greater(float64(haste*rest), float64(guidedHaste*guide.estimate(guide.firstEnd[number]+2*int32(i), share)))
			}
			if spent+rest <= limit && (v.mark != mark || guess < v.guess) {
				v.entry, v.spent, v.guess, v.through, v.parent, v.mark = entry, spent, guess, p, number, mark
				// The best way on is usually the next to be expanded, and then it need not go through the heap.
				queued := queue(guess, next)
				if queued < best {
					queued, best = best, queued
				}
				if queued != nothingQueued {
					q.open.push(queued)
				}
			}
		}
		if best != nothingQueued && (len(q.open) == 0 || best <= q.open[0]) {
			number = best.number()
		} else if best != nothingQueued {
			q.open.push(best)
		}
		for visits[number].guess == settled {
			if len(q.open) == 0 {
				return false
			}
			number = q.open.pop().number()
		}
		at = visits[number].through.to
	}
	for number := last; number != first; number = visits[number].parent {
		q.corridor = append(q.corridor, visits[number].through)
	}
	slices.Reverse(q.corridor)
	return true
}

// at returns the point that is a share of the way from left to right.
func (p *portal) at(share float64) geom.Vec { return p.left.AddScaled(p.right.Sub(p.left), share) }

// crossing returns the share of the portal at which the way from a to b is shortest, in plan.
func (p *portal) crossing(a, b *geom.Vec) float64 {
	along, toA, toB := p.right.Sub(p.left), a.Sub(p.left), b.Sub(p.left)
	offA, offB := math.Abs(cross(along, toA))+1e-12, math.Abs(cross(along, toB))
	return clampShare((float64(toA.FlatDot(along)*offB) + float64(toB.FlatDot(along)*offA)) * p.perLength2 / (offA + offB))
}

// clampShare holds a number from 0 to 1, with no branch to mispredict.
func clampShare(x float64) float64 { return (math.Abs(x) - math.Abs(x-1) + 1) / 2 }

// greater is max with no branch.
func greater(a, b float64) float64 { return float64((a + b + math.Abs(a-b)) / 2) }
