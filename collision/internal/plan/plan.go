// Package plan is what the loaders of 2D editors share: it takes a map's pixels into
// the world, and gives its shapes depth.
package plan

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/internal/polygon"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// Pixel is a place on a map, with y down.
type Pixel = mgl64.Vec2

// Plan is one map.
type Plan struct {
	*Files
	// Tile is the width of a tile, and Height is the height of the map, in pixels.
	Tile, Height float64
}

// Outline is a shape's corners.
type Outline struct {
	Points []Pixel
	Open   bool
}

// Rectangle returns the outline between two opposite corners.
func Rectangle(from, to Pixel) Outline {
	return Outline{Points: []Pixel{from, {to[0], from[1]}, to, {from[0], to[1]}}}
}

// Rounded returns a rectangle at the origin whose corners are quarters of an ellipse with these radii.
func Rounded(size, radii Pixel) Outline {
	const steps = 6 // in each quarter
	var o Outline
	for quarter, corner := range [4]Pixel{size.Sub(radii), {radii[0], size[1] - radii[1]}, radii, {size[0] - radii[0], radii[1]}} {
		for step := range steps + 1 {
			sin, cos := exact.SinCos(float64(90*quarter + 90*step/steps))
			p := corner.Add(Pixel{exact.Mul(radii[0], cos), exact.Mul(radii[1], sin)})
			if len(o.Points) == 0 || p != o.Points[len(o.Points)-1] && p != o.Points[0] {
				o.Points = append(o.Points, p)
			}
		}
	}
	return o
}

// Map returns a copy with each point changed.
func (o Outline) Map(change func(Pixel) Pixel) Outline {
	mapped := Outline{Points: make([]Pixel, len(o.Points)), Open: o.Open}
	for i, p := range o.Points {
		mapped.Points[i] = change(p)
	}
	return mapped
}

// Way converts an offset on the map to an offset in the world. Adding zero leaves no -0.
func (p *Plan) Way(by Pixel) mgl64.Vec3 {
	x, y := exact.Mul(by[0]/p.Tile, p.Options.Scale)+0, exact.Mul(by[1]/p.Tile, p.Options.Scale)+0
	if p.Options.TopDown {
		return mgl64.Vec3{x, 0, y}
	}
	return mgl64.Vec3{x, 0 - y, 0}
}

// Point returns a place on the map as one on z = 0 or, from above, on y = 0.
func (p *Plan) Point(at Pixel) mgl64.Vec3 {
	if !p.Options.TopDown {
		at[1] -= p.Height
	}
	return p.Way(at)
}

// Middle returns the place halfway through the map's depth.
func (p *Plan) Middle(at Pixel) mgl64.Vec3 {
	back, deep := p.depth()
	return exact.AddScaled(p.Point(at).Add(back), deep, 0.5)
}

// depth returns the way from a Point to the back of the map, and from there to its front.
func (p *Plan) depth() (back, deep mgl64.Vec3) {
	if p.Options.TopDown {
		return mgl64.Vec3{}, mgl64.Vec3{0, p.Options.Depth, 0}
	}
	return mgl64.Vec3{0, 0, -p.Options.Depth / 2}, mgl64.Vec3{0, 0, p.Options.Depth}
}

// Scene returns a scene between an upper left and a lower right corner. It is empty but for the floor of one seen from above.
func (p *Plan) Scene(from, to Pixel) (*scene.Scene, error) {
	back, deep := p.depth()
	var box load.Bounds
	box.Add(p.Point(from).Add(back))
	box.Add(p.Point(to).Add(back).Add(deep))
	s := &scene.Scene{Bounds: box.Volume, MaxTriangles: p.Options.MaxTriangles, TileSize: p.Options.Scale}
	if p.Options.TopDown && to[0] > from[0] && to[1] > from[1] {
		corners := Rectangle(from, to).Points
		s.Geometry = collision.Geometry{
			{A: p.Point(from), B: p.Point(corners[3]), C: p.Point(to)},
			{A: p.Point(from), B: p.Point(to), C: p.Point(corners[1])},
		}
	}
	return s, load.CheckPoints(box.Min, box.Max)
}

// Layer returns an empty layer with cells of a size, the first of which is at an offset.
func (p *Plan) Layer(label scene.Label, offset, cell Pixel) (scene.Layer, error) {
	back, deep := p.depth()
	l := scene.Layer{Label: label, Origin: p.Point(offset).Add(back), Across: p.Way(Pixel{cell[0], 0}), Down: p.Way(Pixel{0, cell[1]}), Deep: deep}
	return l, load.CheckPoints(l.Origin, l.Across, l.Down)
}

// TileShape returns outlines that are about a cell's upper left corner as TileKind.Geometry.
func (p *Plan) TileShape(outlines []Outline) (collision.Geometry, error) {
	return p.solid(outlines, p.Way, mgl64.Vec3{})
}

// Place gives an object its place from its outline, which is turned so many degrees
// clockwise, and its geometry from the outlines of what is solid in it.
func (p *Plan) Place(o *scene.Object, outline Outline, degrees float64, solid []Outline) (err error) {
	back, deep := p.depth()
	if o.Roll = degrees; p.Options.TopDown {
		o.Yaw, o.Roll = exact.WrapAngle(0-degrees), 0
	}
	if err := p.Spend(len(outline.Points)); err != nil {
		return err
	}
	var box load.Bounds
	for _, corner := range outline.Points {
		point := p.Point(corner)
		o.Points = append(o.Points, point)
		box.Add(exact.RotateY(point.Add(back), -o.Yaw))
		box.Add(exact.RotateY(point.Add(back).Add(deep), -o.Yaw))
	}
	if len(o.Points) == 0 {
		return errors.New("it has no points")
	}
	if math.IsNaN(degrees) || math.IsInf(degrees, 0) {
		return fmt.Errorf("its rotation is %v", degrees)
	}
	if err := load.CheckPoints(o.Points...); err != nil {
		return err
	}
	box.Fit(o)
	if o.Shape == scene.Point {
		o.Size = mgl64.Vec3{p.Options.Scale, p.Options.Scale, p.Options.Depth}
		if p.Options.TopDown {
			o.Size = mgl64.Vec3{p.Options.Scale, p.Options.Depth, p.Options.Scale}
		}
	}
	o.Geometry, err = p.solid(solid, p.Point, back)
	return err
}

func (p *Plan) solid(outlines []Outline, place func(Pixel) mgl64.Vec3, back mgl64.Vec3) (collision.Geometry, error) {
	g := collision.Geometry{}
	_, deep := p.depth()
	front := back.Add(deep)
	add := func(a, b, c mgl64.Vec3) { g = load.Append(g, a, b, c, "") }
	for _, o := range outlines {
		const trianglesForEachCorner = 4
		if err := p.Spend(trianglesForEachCorner * len(o.Points)); err != nil {
			return nil, err
		}
		ring := make([]mgl64.Vec3, len(o.Points))
		for i, corner := range o.Points {
			ring[i] = place(corner)
		}
		if err := load.CheckPoints(ring...); err != nil {
			return nil, err
		}
		if o.Open || polygon.Normal(ring) == (mgl64.Vec3{}) {
			addSheet(ring, back, front, add)
			continue
		}
		end, ok := p.cutter.Cut(ring)
		if !ok {
			return nil, load.TooLarge("a polygon of %d corners is too intricate: split it", len(ring))
		}
		polygon.Extrude(ring, end, back, front, add)
	}
	return g, nil
}

// addSheet adds a face along each part of a line, wound upwards so that it can be a one-way floor.
func addSheet(line []mgl64.Vec3, back, front mgl64.Vec3, add func(a, b, c mgl64.Vec3)) {
	for i := 1; i < len(line); i++ {
		left, right := line[i-1], line[i]
		if left[0] > right[0] {
			left, right = right, left
		}
		add(right.Add(back), left.Add(back), left.Add(front))
		add(right.Add(back), left.Add(front), right.Add(front))
	}
}
