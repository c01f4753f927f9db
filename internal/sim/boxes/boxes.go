// Package boxes finds the boxes along a line, among boxes that are all replaced at once.
package boxes

import (
	"slices"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

const (
	// scans is how many searches test every box. Together they cost about as much as building the tree.
	scans    = 16
	leafSize = 8
)

// List is some boxes. It builds a bounding-volume tree over them once they have been searched often enough.
type List struct {
	boxes    []geom.Box
	searches int
	// order has the boxes' indexes, leaf by leaf. nodes are in depth-first order.
	order []int32
	nodes []node
}

// node bounds the boxes in order[from:to]. next is the first node that is not under it.
type node struct {
	geom.Box
	from, to, next int32
}

// Clear removes all boxes.
func (l *List) Clear() { l.boxes, l.searches = l.boxes[:0], 0 }

// Add appends a box.
func (l *List) Add(box geom.Box) { l.boxes, l.searches = append(l.boxes, box), 0 }

// Set replaces a box.
func (l *List) Set(index int, box geom.Box) {
	if l.boxes[index] != box {
		l.boxes[index], l.searches = box, 0
	}
}

// Line is a cube that is swept along a segment.
type Line struct {
	start, way geom.Vec
	radius     float64
	bounds     geom.Box
}

// NewLine returns the line between two points, which may be equal. radius is half the cube's width.
func NewLine(from, to geom.Vec, radius float64) Line {
	line := Line{from, to.Sub(from), radius, geom.Cube(from, radius)}
	line.bounds.Stretch(line.way)
	return line
}

// Crosses reports whether the line touches a box.
func (line *Line) Crosses(box *geom.Box) bool { return box.Meets(&line.bounds) && line.clips(*box) }

func (line *Line) clips(box geom.Box) bool {
	box.Grow(line.radius)
	_, _, meets := box.Clip(line.start, line.way)
	return meets
}

// Along appends, in rising order, the indexes of the boxes that a line crosses.
func (l *List) Along(dst []int32, line *Line) []int32 {
	if l.searches++; l.searches <= scans || len(l.boxes) <= 2*leafSize {
		for i := range l.boxes {
			if box := &l.boxes[i]; box.Meets(&line.bounds) && line.clips(*box) {
				dst = append(dst, int32(i))
			}
		}
		return dst
	}
	if l.searches == scans+1 {
		l.order, l.nodes = l.order[:0], l.nodes[:0]
		for i := range l.boxes {
			l.order = append(l.order, int32(i))
		}
		l.build(0, int32(len(l.order)))
	}
	first := len(dst)
	for at := int32(0); int(at) < len(l.nodes); {
		n := &l.nodes[at]
		if at++; !line.Crosses(&n.Box) {
			at = n.next
		} else if at == n.next {
			for _, i := range l.order[n.from:n.to] {
				if line.Crosses(&l.boxes[i]) {
					dst = append(dst, i)
				}
			}
		}
	}
	slices.Sort(dst[first:])
	return dst
}

// build adds the subtree of order[from:to], and returns its bounds.
func (l *List) build(from, to int32) geom.Box {
	at, bounds := len(l.nodes), geom.Nowhere()
	l.nodes = append(l.nodes, node{})
	if to-from <= leafSize {
		for _, i := range l.order[from:to] {
			bounds = bounds.Union(&l.boxes[i])
		}
	} else {
		middle := from + int32(l.split(l.order[from:to]))
		low, high := l.build(from, middle), l.build(middle, to)
		bounds = low.Union(&high)
	}
	l.nodes[at] = node{bounds, from, to, int32(len(l.nodes))}
	return bounds
}

// split reorders some boxes into two groups, along the axis on which a sample of them is
// most spread out, and returns the size of the first group.
func (l *List) split(order []int32) int {
	const samples = 8
	spread, sum := geom.Nowhere(), geom.Vec{}
	for i := range samples {
		corner := l.boxes[order[i*len(order)/samples]].Lo
		spread.Include(corner)
		sum = sum.Add(corner)
	}
	size, axis := spread.Hi.Sub(spread.Lo), geom.Vec{X: 1}
	if size.Y > size.X && size.Y > size.Z {
		axis = geom.Vec{Y: 1}
	} else if size.Z > size.X {
		axis = geom.Vec{Z: 1}
	}
	mean, count := sum.Dot(axis)/samples, 0
	for at, i := range order {
		order[at], order[count] = order[count], i
		if l.boxes[i].Lo.Dot(axis) < mean {
			count++
		}
	}
	if count == 0 || count == len(order) {
		return len(order) / 2 // they are all in one place
	}
	return count
}
