package nav

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/tile"
)

// MaxTiles is the most tiles that a mesh may span. A tile is 64 times the capsule's radius
// on a side, so for the default capsule a level may be 3.8 km square.
const MaxTiles = 1 << 15

// layout is the grid of tiles and the measures that follow from the options. It never changes.
type layout struct {
	options Options
	walker  tile.Walker
	// bounds is the level's, and origin is the lowest corner of tile 0.
	bounds        geom.Box
	origin        geom.Vec
	side, perSide float64
	columns, rows int
	// climb is the most by which the ground's height can differ between neighbouring cells.
	climb float64
	// snap is how far a query looks for the mesh round a point.
	snap float64
	// leap is the furthest that a link goes in plan, and apex the highest.
	leap, apex float64
}

func newLayout(level *collision.Level, o Options) (*layout, error) {
	s := &o.Settings
	// A ramp modelled at the very limit is walkable, as it is for the motor.
	sin, cos := exact.SinCos(s.SlopeLimit + 0.05)
	// Walls are felt between the top of a step and the top of the head, so there must be room between them.
	step := min(s.StepHeight, 0.75*s.Capsule.Height)
	l := &layout{options: o, walker: tile.Walker{
		Radius: s.Capsule.Radius, Height: s.Capsule.Height, Step: step,
		SlopeCos: cos, SlopeTan: sin / cos, Strip: s.Plane == components.SideScrolling,
	}}
	if s.Plane == components.TopDown {
		l.walker.Step, l.walker.SlopeCos, l.walker.SlopeTan = 0.01, 0.9999, 0
	}
	cell := l.walker.Cell()
	l.side, l.perSide = tile.Cells*cell, 1/(tile.Cells*cell)
	l.climb = max(step, cell*l.walker.SlopeTan) + 0.01
	l.snap = max(1, 3.5*s.Capsule.Radius)
	if !o.NoJumps {
		l.apex = l.heightOfJump(l.airJumps())
	}
	// A link ends in its own tile or the next.
	l.leap = 0.8 * l.side
	if s.Gravity > 0 {
		l.leap = min(l.leap, l.rangeOfJump(-min(o.MaxDrop, 4), l.airJumps()))
	}
	return l, l.span(level)
}

// airJumps is the most jumps that a link makes in the air.
func (l *layout) airJumps() uint8 { return min(l.options.Settings.AirJumps, 3) }

// heightOfJump returns how high the feet get. The round foot may roll over a slightly higher ledge, but not every time.
func (l *layout) heightOfJump(airJumps uint8) float64 {
	s := &l.options.Settings
	return float64(1+airJumps) * s.JumpSpeed * s.JumpSpeed / (2 * s.Gravity)
}

// rangeOfJump returns an upper bound on the length in plan of a link that ends so much higher.
func (l *layout) rangeOfJump(rise float64, airJumps uint8) float64 {
	if l.options.NoJumps {
		return l.rangeOfDrop(-rise)
	}
	s := &l.options.Settings
	return l.rangeOfDrop(l.heightOfJump(airJumps)-rise) + s.Gait.Speed*float64(1+airJumps)*s.JumpSpeed/s.Gravity
}

// rangeOfDrop is the same for a fall. It includes the margins of the mesh at both ends.
func (l *layout) rangeOfDrop(depth float64) float64 {
	s := &l.options.Settings
	return float64(s.Gait.Speed*math.Sqrt(2*max(depth, 0)/s.Gravity)) + float64(4*s.Capsule.Radius)
}

// span lays the tiles over the level.
func (l *layout) span(level *collision.Level) error {
	if l.options.Bounds != nil {
		l.bounds = geom.Box{Lo: geom.From(l.options.Bounds.Min), Hi: geom.From(l.options.Bounds.Max)}
	} else {
		var err error
		if l.bounds, err = boundsOf(level); err != nil {
			return err
		}
	}
	size := l.bounds.Hi.Sub(l.bounds.Lo)
	columns, rows, spare := math.Floor(size.X/l.side)+1, math.Floor(size.Z/l.side)+1, 0.0
	if l.options.Bounds == nil {
		// Scenery can be built beyond the level. An empty tile costs little, so a small level gets many.
		const leastSpare, leastAcross = 2, 32
		spare = max(leastSpare, math.Ceil((leastAcross-max(columns, rows))/2))
	}
	l.origin = l.bounds.Lo.Sub(geom.Vec{X: spare, Z: spare}.Scale(l.side))
	columns, rows = columns+2*spare, rows+2*spare
	if l.walker.Strip {
		rows, l.origin.Z = 1, l.options.PlaneAt-float64(l.walker.Cell()/2)
	}
	if !(columns*rows <= MaxTiles) {
		return fmt.Errorf("%w: %.0f by %.0f m is %.0f tiles for a capsule of radius %g, and the limit is %d: set Options.Bounds to a part of it",
			collision.ErrTooLarge, size.X, size.Z, columns*rows, l.walker.Radius, MaxTiles)
	}
	l.columns, l.rows = int(columns), int(rows)
	return nil
}

func boundsOf(level *collision.Level) (geom.Box, error) {
	box := geom.Nowhere()
	if mesh, isMesh := level.Solid.(*collision.Mesh); level.Solid != nil && (!isMesh || mesh.Len() > 0) {
		solid, ok := level.Solid.(interface{ Bounds() (lo, hi mgl64.Vec3) })
		if !ok {
			return box, errors.New("the level's Solid has no Bounds method: set Options.Bounds")
		}
		lo, hi := solid.Bounds()
		box = geom.Box{Lo: geom.From(lo), Hi: geom.From(hi)}
	}
	for i := range level.Bodies {
		if body := &level.Bodies[i]; isStill(body.Path) && body.Mesh.Len() > 0 {
			placed := boxAt(body.Mesh, level.Pose(i, 0))
			box = box.Union(&placed)
		}
	}
	if box.Lo.X > box.Hi.X {
		return geom.Box{}, nil
	}
	return box, nil
}

func (l *layout) count() int { return l.columns * l.rows }

// tileAt returns the index of the tile that holds a point, or -1.
func (l *layout) tileAt(x, z float64) int32 {
	column, row := (x-l.origin.X)*l.perSide, (z-l.origin.Z)*l.perSide
	if !(column >= 0 && column < float64(l.columns) && row >= 0 && row < float64(l.rows)) {
		return -1
	}
	return int32(int(row)*l.columns + int(column))
}

// corner returns the lowest corner of a tile.
func (l *layout) corner(index int32) geom.Vec {
	return l.origin.Add(geom.Vec{X: exact.Mul(float64(int(index)%l.columns), l.side), Z: exact.Mul(float64(int(index)/l.columns), l.side)})
}

// box returns a tile with a margin round it, at every height.
func (l *layout) box(index int32, margin float64) geom.Box {
	box := geom.Box{Lo: l.corner(index), Hi: l.corner(index).Add(geom.Vec{X: l.side, Z: l.side})}
	if l.walker.Strip {
		box.Hi.Z = box.Lo.Z + l.walker.Cell()
	}
	box.Grow(margin)
	box.Lo.Y, box.Hi.Y = -maxReach, maxReach
	return box
}

// halo is how far round a tile the level can change it.
func (l *layout) halo() float64 { return float64((tile.Halo + 1) * l.walker.Cell()) }

// tilesNear yields the tiles within a margin of a box, in plan.
func (l *layout) tilesNear(box geom.Box, margin float64) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		first, last := l.between(box.Lo.X-l.origin.X-margin, box.Hi.X-l.origin.X+margin, l.columns)
		row, lastRow := l.between(box.Lo.Z-l.origin.Z-margin, box.Hi.Z-l.origin.Z+margin, l.rows)
		for ; row <= lastRow; row++ {
			for column := first; column <= last; column++ {
				if !yield(int32(row*l.columns + column)) {
					return
				}
			}
		}
	}
}

func (l *layout) between(low, high float64, count int) (first, last int) {
	return int(geom.Clamp(low*l.perSide, 0, float64(count))), int(geom.Clamp(float64(high*l.perSide)+1, 0, float64(count))) - 1
}

// around yields a tile and its eight neighbours.
func (l *layout) around(index int32) iter.Seq[int32] {
	return l.tilesNear(l.box(index, 0), l.side/4)
}

// point returns a position as queries take it: on the plane, for a side-scroller.
func (l *layout) point(position mgl64.Vec3) geom.Vec {
	p := geom.From(position)
	if l.walker.Strip {
		p.Z = l.options.PlaneAt
	}
	return p
}
