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
	for number, at := first, start.ref; number != last; {
		from, n := &visits[number], g.node(at)
		from.guess = settled
		portals := n.portals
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
			var entry geom.Vec
			spent := from.spent
			if p.link == nil {
				entry = p.crossing(&from.entry, &goal.Vec)
				spent += n.cost * entry.Sub(from.entry).Len()
			} else {
				entry = p.right
				spent += n.cost*p.left.Sub(from.entry).Len() + p.link.cost
			}
			rest := goal.Sub(entry).Len()
			guess := spent + haste*rest
			if next == last {
				guess = spent + g.node(p.to).cost*rest
			}
			if spent+rest <= limit && (v.mark != mark || guess < v.guess) {
				v.entry, v.spent, v.guess, v.through, v.parent, v.mark = entry, spent, guess, p, number, mark
				q.open.push(guess, next)
			}
		}
		for visits[number].guess == settled {
			if len(q.open) == 0 {
				return false
			}
			number = q.open.pop()
		}
		at = visits[number].through.to
	}
	for number := last; number != first; number = visits[number].parent {
		q.corridor = append(q.corridor, visits[number].through)
	}
	slices.Reverse(q.corridor)
	return true
}

// crossing returns the point of the portal that makes the way from a to b shortest, in plan.
func (p *portal) crossing(a, b *geom.Vec) geom.Vec {
	along, toA, toB := p.right.Sub(p.left), a.Sub(p.left), b.Sub(p.left)
	offA, offB := math.Abs(cross(along, toA))+1e-12, math.Abs(cross(along, toB))
	share := (toA.FlatDot(along)*offB + toB.FlatDot(along)*offA) * p.perLength2 / (offA + offB)
	// This holds the share from 0 to 1 with no branch to mispredict.
	return p.left.AddScaled(along, (math.Abs(share)-math.Abs(share-1)+1)/2)
}

// heap is a binary heap of visits. An entry has the bits of a cost above those of a visit's number, so it sorts as an integer.
type heap []uint64

func (h *heap) push(cost float64, number int32) {
	entry := uint64(math.Float32bits(float32(cost)))<<32 | uint64(number)
	*h = append(*h, entry)
	s := *h
	i := len(s) - 1
	for ; i > 0 && s[(i-1)/2] > entry; i = (i - 1) / 2 {
		s[i] = s[(i-1)/2]
	}
	s[i] = entry
}

func (h *heap) pop() int32 {
	s, n := *h, len(*h)-1
	top, last := s[0], s[n]
	i := 0
	for child := 1; child < n; child = 2*i + 1 {
		// If the second child is the last entry itself, the loop ends either way.
		child += int((s[child+1] - s[child]) >> 63)
		if s[child] >= last {
			break
		}
		s[i], i = s[child], child
	}
	s[i], *h = last, s[:n]
	return int32(uint32(top))
}
