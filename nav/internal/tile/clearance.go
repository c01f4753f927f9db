package tile

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// closeNearLedges closes the two cells, or one radius, next to every place where the floor ends.
func (b *Builder) closeNearLedges() {
	for i := 1; i < len(b.floors); i++ {
		b.pace(i, 4)
		f := &b.floors[i]
		if f.beside[0] != 0 && f.beside[2] != 0 && (b.Strip || f.beside[1] != 0 && f.beside[3] != 0) {
			continue
		}
		f.marks |= closed
		for d, k := range f.beside {
			if k == 0 {
				b.closeNearTip(f, d)
				continue
			}
			next := &b.floors[k]
			next.marks |= closed
			b.floors[next.beside[(d+1)&3]].marks |= closed
			b.floors[next.beside[(d+3)&3]].marks |= closed
		}
	}
}

// closeNearTip closes the floors round the tip of a cliff, if side d of a floor is at one. A tip is where the side of a
// ramp or of stairs becomes low enough to step on to. A capsule that passes too near catches on it, or rides up its edge.
func (b *Builder) closeNearTip(f *floor, d int) {
	for turn, corner := range [2]int{d, (d + 1) & 3} {
		aside := (d + 3 + 2*turn) & 3
		round := b.floors[b.floors[f.beside[aside]].beside[d]].beside[(aside+2)&3]
		if round == 0 || b.floors[round].y > f.y {
			continue
		}
		tipX, tipZ, foot := int(f.x)+int(sideStarts[corner].X), int(f.z)+int(sideStarts[corner].Z), b.floors[round].y
		for z := max(tipZ-3, 0); z < min(tipZ+3, b.depth); z++ {
			for x := max(tipX-3, 0); x < min(tipX+3, b.width); x++ {
				// These are in half cells. The ground at the foot is closed further out, since that narrows no stairs.
				dx, dz := 2*(x-tipX)+1, 2*(z-tipZ)+1
				at := &b.floors[b.nearest(z*b.width+x, float32((f.y+foot)/2), 2*(f.y-foot))]
				if far := dx*dx + dz*dz; far <= 18 || far <= 34 && at.y < foot+float32(b.step()/4) {
					at.marks |= closed
				}
			}
		}
	}
}

// clearance is the least distance from an open floor to a wall, in radii. With it, the capsule
// also fits half way between two open floors, so no gap that is too narrow is taken for a passage.
const clearance = 1.035

// closeNearWalls closes the floors where the capsule would touch a steep face that it cannot step over.
func (b *Builder) closeNearWalls(faces []Face) {
	reach := clearance * b.Radius
	for i := range faces {
		f := &faces[i]
		if f.OneWay || math.Abs(f.Normal.Y) >= b.SlopeCos {
			continue
		}
		w := wall{whole: shapeOf(f, b.origin), low: math.NaN(), top: f.Top - b.origin.Y, bottom: min(f.A.Y, f.B.Y, f.C.Y) - b.origin.Y}
		cells := 0
		b.rows(&w.whole, reach, func(row, first, last int) {
			for _, k := range b.firstFloor[row*b.width+first : row*b.width+last+1] {
				for ; k != 0; k = b.floors[k].next {
					if at := &b.floors[k]; at.marks&closed == 0 && b.isBlocked(at, &w) {
						at.marks |= closed
					}
				}
			}
			cells += last - first + 1
		})
		b.Spend(time.Duration(200 + 25*cells))
	}
}

// wall is a steep face, and its part between the heights that were asked for last.
type wall struct {
	whole, part            shape
	low, high, top, bottom float64
}

// gap returns the shortest way in plan to the part of the wall that is between two heights.
func (w *wall) gap(x, z, low, high float64) (dx, dz float64) {
	if w.top <= low || w.bottom >= high {
		return math.Inf(1), 0
	}
	if low != w.low || high != w.high {
		w.part, w.low, w.high = w.whole, low, high
		w.part.clip(geom.Up, low, high)
	}
	return w.part.gap(x, z)
}

func (b *Builder) isBlocked(f *floor, w *wall) bool {
	x, z, reach := (float64(f.x)+0.5)*b.cell, (float64(f.z)+0.5)*b.cell, clearance*b.Radius
	head := float64(f.stand) + b.Height - together
	dx, dz := w.gap(x, z, float64(f.y+b.step()), head)
	if float64(dx*dx)+float64(dz*dz) >= reach*reach {
		return false
	}
	// On stairs and slopes, a step counts from the ground at its own foot.
	foot := b.highestOnWay(f, int(math.Round(dx/b.cell)), int(math.Round(dz/b.cell)))
	if foot > f.y {
		dx, dz = w.gap(x, z, float64(foot+b.step()), head)
	}
	return float64(dx*dx)+float64(dz*dz) < reach*reach
}

// highestOnWay returns the highest floor on a walk of so many cells, as far as the walk gets.
func (b *Builder) highestOnWay(f *floor, dx, dz int) float32 {
	highest := f.y
	for dx != 0 || dz != 0 {
		var d int
		switch {
		case dx*dx >= dz*dz && dx > 0:
			d, dx = 0, dx-1
		case dx*dx >= dz*dz:
			d, dx = 2, dx+1
		case dz > 0:
			d, dz = 1, dz-1
		default:
			d, dz = 3, dz+1
		}
		if f.beside[d] == 0 {
			break
		}
		f = &b.floors[f.beside[d]]
		highest = max(highest, f.y)
	}
	return highest
}
