package tile

import (
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/outline"
)

// floor.sheet is the number of a floor's sheet from 1, or one of these.
const (
	unassigned = 0
	inWall     = -1
	inHalo     = -2
)

// sideStarts are the corners of a cell at which its sides begin, in the order of floor.beside.
var sideStarts = [4]outline.Point{{X: 1}, {X: 1, Z: 1}, {Z: 1}, {}}

// findSheets groups the open floors into the tile's sheets, and returns their outlines.
func (b *Builder) findSheets(t *Tile) []outline.Region {
	for i := range b.floors {
		f := &b.floors[i]
		if x, z := int(f.x)-Halo, int(f.z)-b.haloZ; f.marks&closed != 0 {
			f.sheet = inWall
		} else if x < 0 || x >= Cells || z < 0 || z >= Cells {
			f.sheet = inHalo
		}
	}
	// A row before and after spares a strip any test of bounds.
	b.owner = zeroed(b.owner, b.width*(b.depth+2))
	for i := range b.floors {
		if b.floors[i].sheet == unassigned {
			b.grow(int32(i), int32(len(t.Sheets)+1))
			t.Sheets = append(t.Sheets, b.measure())
			b.Spend(time.Duration(8 * len(b.members)))
		}
	}
	regions := make([]outline.Region, len(t.Sheets))
	for i := range b.floors {
		f := &b.floors[i]
		b.pace(i, 10)
		for d := 0; d < 4 && f.sheet > 0; d++ {
			if b.floors[f.beside[d]].sheet != f.sheet && f.traced&(1<<d) == 0 {
				regions[f.sheet-1] = append(regions[f.sheet-1], b.trace(f, d))
			}
		}
	}
	return regions
}

// grow floods a sheet from a floor, into b.members. Level ground goes first, so that
// a sheet takes a whole storey before it climbs a ramp.
func (b *Builder) grow(seed, sheet int32) {
	b.members = b.members[:0]
	b.sloped = append(b.sloped[:0], seed)
	b.lowest, b.highest = b.floors[seed].y, b.floors[seed].y
	cost, kind := b.floors[seed].cost, b.floors[seed].marks&solid
	for next, nextSloped := 0, 0; nextSloped < len(b.sloped); nextSloped++ {
		b.take(b.sloped[nextSloped], sheet)
		for ; next < len(b.members); next++ {
			f := &b.floors[b.members[next]]
			b.pace(next, 40)
			for _, k := range f.beside {
				switch g := &b.floors[k]; {
				case g.sheet != unassigned || g.cost != cost || g.marks&solid != kind:
				case g.y == f.y:
					b.take(k, sheet)
				default:
					b.sloped = append(b.sloped, k)
				}
			}
		}
	}
}

// take adds a floor to a sheet, unless the sheet would then lie over itself or touch itself in plan.
func (b *Builder) take(i, sheet int32) {
	f := &b.floors[i]
	if f.sheet != unassigned {
		return
	}
	column, w := b.column(f)+b.width, b.width
	has := func(offset int) bool { return b.floors[b.owner[column+offset]].sheet == sheet }
	if has(0) {
		return
	}
	var sides [4]bool
	for d, offset := range [4]int{1, w, -1, -w} {
		if sides[d] = has(offset); sides[d] && b.owner[column+offset] != f.beside[d] {
			return
		}
	}
	for d, offset := range [4]int{1 + w, w - 1, -1 - w, 1 - w} {
		if !sides[d] && !sides[(d+1)&3] && has(offset) {
			return
		}
	}
	if storey := float32(b.Height); !b.Strip && (f.y-b.lowest >= storey || b.highest-f.y >= storey) {
		// Simplifying an outline shifts it, so two storeys of a sheet must be well apart in plan.
		for _, offset := range [8]int{1, 1 + w, w, w - 1, -1, -1 - w, -w, 1 - w} {
			for _, at := range [2]int{column + 2*offset, column + 4*offset} {
				if other := &b.floors[b.owner[at]]; other.sheet == sheet && abs(other.y-f.y) >= storey {
					return
				}
			}
		}
	}
	if f.y < b.lowest {
		b.lowest = f.y
	} else if f.y > b.highest {
		b.highest = f.y
	}
	f.sheet, b.owner[column] = sheet, i
	b.members = append(b.members, i)
}

// measure returns the sheet of b.members, without its polygons.
func (b *Builder) measure() Sheet {
	first := &b.floors[b.members[0]]
	x0, x1, z0, z1, low, high, shared := first.x, first.x, first.z, first.z, b.lowest, b.highest, first.marks
	for _, i := range b.members {
		f := &b.floors[i]
		x0, x1, z0, z1, shared = min(x0, f.x), max(x1, f.x), min(z0, f.z), max(z1, f.z), shared&f.marks
	}
	corner := b.origin.Add(geom.Vec{X: float64(float64(x0) * b.cell), Y: float64(low), Z: float64(float64(z0) * b.cell)})
	s := Sheet{
		Box: geom.Box{Lo: corner, Hi: corner.Raised(float64(high - low))}, Cost: float64(first.cost),
		OneWay: shared&solid == 0, Buried: shared&buried != 0,
	}
	if high-low < together {
		return s
	}
	s.x, s.z, s.perCell, s.rise = corner.X, corner.Z, 1/b.cell, float64(high-low)/(noHeight-1)
	s.width, s.depth = int(x1-x0)+1, int(z1-z0)+1
	s.heights = slices.Repeat([]uint16{noHeight}, s.width*s.depth)
	perRise := 1 / s.rise
	for _, i := range b.members {
		f := &b.floors[i]
		s.heights[int(f.z-z0)*s.width+int(f.x-x0)] = uint16(math.Round(float64(f.y-low) * perRise))
	}
	return s
}

// trace follows a sheet's outline from one side of a floor, with the sheet on its left.
func (b *Builder) trace(f *floor, d int) (ring outline.Ring) {
	sheet, firstSide, lastSide := f.sheet, d, -1
	for f.traced&(1<<d) == 0 {
		f.traced |= 1 << d
		across := b.floors[f.beside[d]].sheet - 1
		switch across + 1 {
		case inWall:
			across = Wall
		case inHalo:
			across = Outside
		}
		if d != lastSide || across != ring[len(ring)-1].Across {
			x, z := int32(f.x)-Halo+sideStarts[d].X, int32(f.z)-int32(b.haloZ)+sideStarts[d].Z
			ring = append(ring, outline.Corner{Point: outline.Point{X: x * outline.Unit, Z: z * outline.Unit}, Across: across})
		}
		lastSide = d
		ahead := &b.floors[f.beside[(d+1)&3]]
		if ahead.sheet != sheet {
			d = (d + 1) & 3
		} else if round := &b.floors[ahead.beside[d]]; round.sheet == sheet {
			f, d = round, (d+3)&3
		} else {
			f = ahead
		}
	}
	if lastSide == firstSide && ring[0].Across == ring[len(ring)-1].Across {
		return ring[1:] // it began in the middle of an edge
	}
	return ring
}
