package tile

import (
	"math"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/outline"
)

// plain returns the one region of a tile that has only a level, rectangular floor, or else nil. It saves sampling an empty plain.
func (b *Builder) plain(t *Tile, faces []Face) []outline.Region {
	top, floor := b.levelFloor(faces)
	if top == nil || math.IsInf(float64(top.Cost), 1) {
		return nil
	}
	// open is the last cell that is clear of the ledge on each side, in the order of floor.beside.
	const nearLedge = 2
	firstX, lastX := b.between(floor.Lo.X, floor.Hi.X, b.width)
	firstZ, lastZ := b.between(floor.Lo.Z, floor.Hi.Z, b.depth)
	open := [4]int{lastX - nearLedge - Halo, lastZ - nearLedge - Halo, firstX + nearLedge - Halo, firstZ + nearLedge - Halo}
	xs, zs := [2]int{max(open[2], 0), min(open[0]+1, Cells)}, [2]int{max(open[3], 0), min(open[1]+1, Cells)}
	if xs[0] >= xs[1] || zs[0] >= zs[1] {
		return nil
	}
	corner := geom.Vec{X: t.x + float64(float64(xs[0])*b.cell), Y: top.Top, Z: t.z + float64(float64(zs[0])*b.cell)}
	t.Sheets = []Sheet{{Box: geom.Box{Lo: corner, Hi: corner}, Cost: float64(top.Cost)}}
	ring := make(outline.Ring, len(sideStarts))
	for d, c := range sideStarts {
		ring[d] = outline.Corner{Point: outline.Point{X: int32(xs[c.X]) * outline.Unit, Z: int32(zs[c.Z]) * outline.Unit}, Across: Wall}
		if open[d] < 0 || open[d] >= Cells {
			ring[d].Across = Outside
		}
	}
	return []outline.Region{{ring}}
}

// levelFloor returns a face of the floor, and the floor's box from the halo's corner. The face is nil unless the floor fills its box, and is all that there is.
func (b *Builder) levelFloor(faces []Face) (top *Face, box geom.Box) {
	top = &faces[0]
	for i := range faces {
		f := &faces[i]
		if f.A.Y != f.Top || f.B.Y != f.Top || f.C.Y != f.Top || f.OneWay || b.Strip {
			return nil, box
		}
		if f.Top > top.Top {
			top = f
		}
	}
	box = geom.Nowhere()
	side, covered := float64(b.width)*b.cell, 0.0
	for i := range faces {
		f := &faces[i]
		// A face that looks down from under the floor is the bottom of the ground.
		if f.Top < top.Top && f.Normal.Y > 0 || f.Top == top.Top && f.Cost != top.Cost {
			return nil, box
		}
		if f.Top == top.Top && f.Normal.Y > 0 {
			part := shapeOf(f, b.origin)
			part.clip(geom.Vec{X: 1}, 0, side)
			part.clip(geom.Vec{Z: 1}, 0, side)
			covered += part.area()
			for _, p := range part.points[:part.count] {
				box.Include(p)
			}
		}
	}
	if size := box.Hi.Sub(box.Lo); covered == 0 || math.Abs(covered-float64(size.X*size.Z)) > 1e-3*b.cell*b.cell {
		return nil, box
	}
	return top, box
}
