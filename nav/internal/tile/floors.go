package tile

import (
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Index 0 of Builder.hits and Builder.floors stands for none.

// hit is where a surface crosses the middle of a column.
type hit struct {
	y, cost float32
	above   int32
	marks   marks
}

type marks uint8

const (
	walkable marks = 1 << iota
	sloping
	solid // or else one-way
	facesUp
	facesDown
	buried
	closed
)

// floor is a place to stand in a column.
type floor struct {
	y, ceiling, cost float32
	// stand is the highest that a capsule here may be held, by this floor or the next.
	stand float32
	// beside is the floor that a step leads to in each direction: +X, +Z, -X and -Z.
	beside [4]int32
	// next is another floor of the column.
	next   int32
	sheet  int32
	x, z   uint8
	marks  marks
	traced uint8
}

// together is the distance within which two surfaces count as one.
const together = 0.005

func (b *Builder) column(f *floor) int { return int(f.z)*b.width + int(f.x) }

// between returns the range of cells whose middles are from low to high.
func (b *Builder) between(low, high float64, count int) (first, last int) {
	return int(math.Ceil(geom.Clamp(low/b.cell-0.5, 0, float64(count)))), int(math.Floor(geom.Clamp(high/b.cell-0.5, -1, float64(count-1))))
}

// rows calls visit for each row of cells within a margin of a triangle, with the range of those cells.
func (b *Builder) rows(s *shape, margin float64, visit func(row, first, last int)) {
	p := &s.points
	low, high := geom.Min(p[0].Z, geom.Min(p[1].Z, p[2].Z)), geom.Max(p[0].Z, geom.Max(p[1].Z, p[2].Z))
	row, lastRow := b.between(low-margin, high+margin, b.depth)
	for ; row <= lastRow; row++ {
		z := float64((float64(row) + 0.5) * b.cell)
		from, to := s.extent(z-margin, z+margin)
		if first, last := b.between(from-margin, to+margin, b.width); first <= last {
			visit(row, first, last)
		}
	}
}

func zeroed(s []int32, n int) []int32 {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// sample lists the surfaces in each column, from the lowest up.
func (b *Builder) sample(faces []Face) {
	const upright, seam = 1e-4, 1e-7
	b.lowestHit, b.hits = zeroed(b.lowestHit, b.width*b.depth), append(slices.Grow(b.hits[:0], 2*b.width*b.depth), hit{})
	for i := range faces {
		f := &faces[i]
		n, m := f.Normal, b.marksOf(f)
		if math.Abs(n.Y) < upright || m == 0 {
			continue
		}
		s, cells := shapeOf(f, b.origin), 0
		a, perX, perZ := s.points[0], -n.X/n.Y, -n.Z/n.Y
		b.rows(&s, seam, func(row, first, last int) {
			y := a.Y + float64((float64((float64(first)+0.5)*b.cell)-a.X)*perX) + float64((float64((float64(row)+0.5)*b.cell)-a.Z)*perZ)
			for column := row*b.width + first; column <= row*b.width+last; column++ {
				b.addHit(column, hit{y: float32(y), cost: f.Cost, marks: m})
				y += float64(perX * b.cell)
			}
			cells += last - first + 1
		})
		b.Spend(time.Duration(300 + 8*cells))
	}
}

// marksOf returns the marks of a face's hits, or zero if it neither holds nor stops anything.
func (b *Builder) marksOf(f *Face) (m marks) {
	const level = 0.9999
	up := math.Abs(f.Normal.Y)
	if up >= b.SlopeCos {
		m |= walkable
	}
	if up < level {
		m |= sloping
	}
	switch {
	case f.OneWay && f.Normal.Y < b.SlopeCos:
		return 0
	case f.OneWay:
		return m
	case f.Normal.Y > 0:
		return m | solid | facesUp
	}
	return m | solid | facesDown
}

func (b *Builder) addHit(column int, h hit) {
	link := &b.lowestHit[column]
	for *link != 0 && b.hits[*link].y < h.y-together {
		link = &b.hits[*link].above
	}
	if old := &b.hits[*link]; *link != 0 && old.y <= h.y+together {
		// The underside of what stands on a floor does not give the floor its cost.
		if isTop, wasTop := h.marks&facesDown == 0, old.marks&(facesDown|facesUp) != facesDown; isTop && !wasTop {
			old.cost = h.cost
		} else if isTop == wasTop {
			old.cost = max(old.cost, h.cost)
		}
		old.y, old.marks = max(old.y, h.y), old.marks|h.marks
		return
	}
	h.above, *link = *link, int32(len(b.hits))
	b.hits = append(b.hits, h)
}

// solidFrom returns the first solid hit of a list, or zero.
func (b *Builder) solidFrom(i int32) int32 {
	for i != 0 && b.hits[i].marks&solid == 0 {
		i = b.hits[i].above
	}
	return i
}

func (b *Builder) ceilingAt(i int32) float32 {
	if i == 0 {
		return math.MaxFloat32
	}
	return b.hits[i].y
}

// findFloors keeps the walkable hits that have headroom.
func (b *Builder) findFloors() {
	b.firstFloor, b.floors = zeroed(b.firstFloor, len(b.lowestHit)), append(slices.Grow(b.floors[:0], len(b.hits)), floor{marks: closed})
	height := float32(b.Height)
	for z := range b.depth {
		b.Spend(time.Duration(10 * len(b.hits) / b.depth))
		for x, i := range b.lowestHit[z*b.width : (z+1)*b.width] {
			for within := 0; i != 0; i = b.hits[i].above {
				h := &b.hits[i]
				if h.marks&facesUp != 0 {
					within = max(within-1, 0)
				}
				if h.marks&facesDown != 0 {
					within++
				}
				over := b.solidFrom(h.above)
				if ceiling := b.ceilingAt(over); h.marks&walkable != 0 && ceiling-h.y >= height {
					m := h.marks
					// Two floors with a face on each side are not the bottom and the top of a block.
					if above := b.hits[over].marks; within > 0 && above&facesUp != 0 && (above&facesDown == 0 || m&facesUp == 0) {
						m |= buried
					}
					b.addFloor(x, z, h.y, ceiling, h.cost, m)
				}
			}
		}
	}
}

func (b *Builder) addFloor(x, z int, y, ceiling, cost float32, m marks) {
	column, i := z*b.width+x, len(b.floors)
	b.floors = append(b.floors, floor{})
	f := &b.floors[i]
	f.y, f.stand, f.ceiling, f.cost = y, y, ceiling, cost
	f.x, f.z, f.marks = uint8(x), uint8(z), m
	f.next, b.firstFloor[column] = b.firstFloor[column], int32(i)
}

// nearest returns the floor of a column that is nearest to a height, and within a reach of it, or zero.
func (b *Builder) nearest(column int, y, reach float32) (best int32) {
	for i := b.firstFloor[column]; i != 0; i = b.floors[i].next {
		if d := abs(b.floors[i].y - y); d <= reach {
			best, reach = i, d
		}
	}
	return best
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// step is the highest step, with room for how a file has rounded it.
func (b *Builder) step() float32 { return float32(b.Step + 1e-3) }

// bridgeGaps adds floors where a character crosses what is no floor: a crack between planks, or the steep face of a low step.
func (b *Builder) bridgeGaps() {
	step := b.step()
	for _, d := range [2][2]int{{1, 0}, {0, 1}} {
		stride := d[1]*b.width + d[0]
		for i, count := 1, len(b.floors); i < count; i++ {
			b.pace(i, 6)
			f := &b.floors[i]
			if int(f.x)+3*d[0] >= b.width || int(f.z)+3*d[1] >= b.depth {
				continue
			}
			// The bottom of a crack may be a step down from this side, and more than a step from the other.
			next := b.nearest(b.column(f)+stride, f.y, step)
			if next == 0 || b.floors[next].y < f.y-float32(step/8) && b.nearest(b.column(f)+2*stride, b.floors[next].y, step) == 0 {
				b.bridge(*f, d[0], d[1])
			}
		}
	}
}

func (b *Builder) bridge(from floor, dx, dz int) {
	const widest = 2
	start, stride := b.column(&from), dz*b.width+dx
	for gap := 1; gap <= widest; gap++ {
		far := b.nearest(start+(gap+1)*stride, from.y, b.step())
		if far == 0 {
			continue
		}
		to := b.floors[far]
		low, high := min(from.y, to.y)-together, max(from.y, to.y)+together
		var ceilings [widest]float32
		for k := range gap {
			i, onFace := b.solidFrom(b.lowestHit[start+(k+1)*stride]), false
			for ; i != 0 && b.hits[i].y <= high; i = b.solidFrom(b.hits[i].above) {
				onFace = b.hits[i].y >= low
			}
			if ceilings[k] = b.ceilingAt(i); ceilings[k]-high < float32(b.Height) || gap > 1 && !onFace {
				return
			}
		}
		for k := 1; k <= gap; k++ {
			y := from.y + (to.y-from.y)*float32(k)/float32(gap+1)
			b.addFloor(int(from.x)+k*dx, int(from.z)+k*dz, y, ceilings[k-1], max(from.cost, to.cost), from.marks)
		}
		return
	}
}

// price raises the cost of the floors in each area.
func (b *Builder) price(areas []Area) {
	for i := range areas {
		a := &areas[i]
		first, last := b.between(a.Box.Lo.X-b.origin.X, a.Box.Hi.X-b.origin.X, b.width)
		firstRow, lastRow := b.between(a.Box.Lo.Z-b.origin.Z, a.Box.Hi.Z-b.origin.Z, b.depth)
		for z := firstRow; z <= lastRow; z++ {
			for x := first; x <= last; x++ {
				for k := b.firstFloor[z*b.width+x]; k != 0; k = b.floors[k].next {
					f := &b.floors[k]
					feet := b.origin.Add(geom.Vec{X: float64((float64(x) + 0.5) * b.cell), Y: float64(f.y), Z: float64((float64(z) + 0.5) * b.cell)})
					if a.Cost > f.cost && a.Holds(feet) {
						f.cost = a.Cost
					}
				}
			}
			b.Spend(time.Duration(20 * max(last-first, 0)))
		}
	}
}

// connect joins the floors that a character can step between. Each must be the other's nearest.
func (b *Builder) connect() {
	step, height := b.step(), float32(b.Height)
	climb := max(step, float32(b.cell*b.SlopeTan))
	for i := 1; i < len(b.floors); i++ {
		b.pace(i, 22)
		f := &b.floors[i]
		column := b.column(f)
		for d, stride := range [2]int{1, b.width} {
			if d == 0 && int(f.x)+1 == b.width || d == 1 && int(f.z)+1 == b.depth {
				continue
			}
			k := b.nearest(column+stride, f.y, climb)
			g := &b.floors[k]
			if k == 0 || abs(g.y-f.y) > step && (f.marks|g.marks)&sloping == 0 || f.cost+g.cost > math.MaxFloat32 {
				continue
			}
			top, isAlone := f.y, f.next == 0 && b.firstFloor[column] == int32(i)
			if g.y > top {
				top = g.y
			}
			if f.ceiling-top < height || g.ceiling-top < height || !isAlone && b.nearest(column, g.y, climb) != int32(i) {
				continue
			}
			f.beside[d], g.beside[d+2] = k, int32(i)
			if top > f.stand {
				f.stand = top
			}
			if top > g.stand {
				g.stand = top
			}
		}
	}
}
