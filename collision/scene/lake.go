package scene

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

const (
	// lakeStep is the least width of a lake's cells, and the height of the steps in a sloping surface, in metres.
	lakeStep = 0.25
	// lakeSlop is how far a mesh may reach into a cell and leave it dry, in metres.
	lakeSlop = 1e-3
	// mostLakeCells is along each axis. mostLakeBoxes keeps a move cheap, since a move tries every box.
	mostLakeCells, mostLakeBoxes = 128, 256
)

// lake is a mesh of water, seen from above as a grid.
type lake struct {
	// faces are the triangles that are not upright.
	faces collision.Geometry
	box   collision.Volume
	// xs and zs are the lines between cells.
	xs, zs []float64
	// tops has the height of the surface in each wet cell.
	tops map[cell]float64
}

// addMeshWater fills a mesh's outline with boxes, each up to the surface above it. A mesh
// with no underside is a surface, and its water reaches the level's bottom.
func (b *builder) addMeshWater(o *Object) error {
	l := lake{box: collision.Volume{Min: o.Geometry[0].A, Max: o.Geometry[0].A}}
	var up, down, upright bool
	for _, t := range o.Geometry {
		for axis := range 3 {
			l.box.Min[axis] = min(l.box.Min[axis], t.A[axis], t.B[axis], t.C[axis])
			l.box.Max[axis] = max(l.box.Max[axis], t.A[axis], t.B[axis], t.C[axis])
		}
		normal := normalOf(t)
		if math.Abs(normal[1]) <= exact.Mul(tilt, exact.Len(normal)) {
			upright = true
			continue
		}
		up, down = up || normal[1] > 0, down || normal[1] < 0
		l.faces = append(l.faces, t)
	}
	if isFlat(o.Size, 0) || isFlat(o.Size, 2) {
		return errNoArea
	}
	if isFlat(o.Size, 1) || !upright && up != down {
		l.box.Min[1] = min(b.Bounds.Min[1], l.box.Min[1]-1)
	}
	for cells := mostLakeCells; cells > 0; cells /= 2 {
		// Counting the work as triangles bounds it, whatever the mesh.
		if err := l.survey(cells, b.count); err != nil {
			return err
		}
		if boxes := l.boxes(); len(boxes) > 0 && len(boxes) <= mostLakeBoxes {
			b.level.Water = append(b.level.Water, boxes...)
			return nil
		}
	}
	b.level.Water = append(b.level.Water, l.box) // it has only sides
	return nil
}

func normalOf(t collision.Triangle) mgl64.Vec3 { return exact.Cross(t.B.Sub(t.A), t.C.Sub(t.A)) }

// lines returns even lines along an axis. It adds one through each corner if they are few, so that square shores are exact.
func (l *lake) lines(axis, cells int) (lines []float64) {
	for _, t := range l.faces {
		lines = append(lines, t.A[axis], t.B[axis], t.C[axis])
	}
	slices.Sort(lines)
	if lines = slices.Compact(lines); len(lines) > cells {
		lines = nil
	}
	low, high := l.box.Min[axis], l.box.Max[axis]
	steps := min(math.Ceil((high-low)/lakeStep), float64(cells))
	for step := range int(steps) {
		lines = append(lines, low+exact.Mul(high-low, float64(step)/steps))
	}
	slices.Sort(lines)
	kept := []float64{low}
	for _, line := range lines {
		if line > kept[len(kept)-1]+3*lakeSlop && line < high-3*lakeSlop {
			kept = append(kept, line)
		}
	}
	return append(kept, high)
}

// overlap returns the cells from first up to end that a stretch reaches into.
func overlap(lines []float64, from, to float64) (first, end int) {
	first, _ = slices.BinarySearch(lines, from+lakeSlop)
	end, _ = slices.BinarySearch(lines, to-lakeSlop)
	return max(first-1, 0), min(end, len(lines)-1)
}

// survey finds the surface over each cell that a face reaches into.
func (l *lake) survey(cells int, spend func(triangles int) error) error {
	const cellsInATriangle = 64
	l.xs, l.zs, l.tops = l.lines(0, cells), l.lines(2, cells), map[cell]float64{}
	for _, t := range l.faces {
		work := 0
		for column, end := overlap(l.xs, min(t.A[0], t.B[0], t.C[0]), max(t.A[0], t.B[0], t.C[0])); column < end; column++ {
			near, far := spanOf(t, l.xs[column], l.xs[column+1])
			for row, end := overlap(l.zs, near, far); row < end; row++ {
				c, top := cell{int32(column), int32(row)}, l.topOf(t, (l.xs[column]+l.xs[column+1])/2, (l.zs[row]+l.zs[row+1])/2)
				if known, ok := l.tops[c]; top > l.box.Min[1] && (!ok || top > known) {
					l.tops[c] = top
				}
				work++
			}
		}
		if err := spend(work / cellsInATriangle); err != nil {
			return err
		}
	}
	return nil
}

// spanOf returns the least and greatest Z of the part of a triangle between two values of X.
func spanOf(t collision.Triangle, left, right float64) (near, far float64) {
	near, far = math.Inf(1), math.Inf(-1)
	for _, side := range [...][2]mgl64.Vec3{{t.A, t.B}, {t.B, t.C}, {t.C, t.A}} {
		e := edge{{side[0][0], side[0][2]}, {side[1][0], side[1][2]}}
		if from, to := max(left, min(e[0][0], e[1][0])), min(right, max(e[0][0], e[1][0])); from < to {
			near, far = min(near, e.at(from), e.at(to)), max(far, e.at(from), e.at(to))
		}
	}
	return near, far
}

// topOf returns a face's height near a place. It is exact for a level face. For a slope it is in
// steps down from the lake's top, so that ripples give one box.
func (l *lake) topOf(t collision.Triangle, x, z float64) float64 {
	low, high := min(t.A[1], t.B[1], t.C[1]), max(t.A[1], t.B[1], t.C[1])
	if low == high {
		return high
	}
	normal := normalOf(t)
	y := t.A[1] - (exact.Mul(normal[0], x-t.A[0])+exact.Mul(normal[2], z-t.A[2]))/normal[1]
	return l.box.Max[1] - exact.Mul(math.Floor((l.box.Max[1]-min(max(y, low), high))/lakeStep), lakeStep)
}

// boxes joins the cells that have the same surface.
func (l *lake) boxes() (boxes []collision.Volume) {
	for row := range len(l.zs) - 1 {
		for column := range len(l.xs) - 1 {
			first := cell{int32(column), int32(row)}
			top, isWet := l.tops[first]
			if !isWet {
				continue
			}
			end := claim(l.tops, first, func(c cell) bool {
				other, ok := l.tops[c]
				return ok && other == top
			})
			boxes = append(boxes, collision.Volume{
				Min: mgl64.Vec3{l.xs[column], l.box.Min[1], l.zs[row]}, Max: mgl64.Vec3{l.xs[end.column], top, l.zs[end.row]},
			})
		}
	}
	return boxes
}
