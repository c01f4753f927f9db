package scene

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

var errNoArea = errors.New("it is water, and has no area")

// tilt is an angle in radians, well over the rounding of a few rotations in 32 bits.
const tilt = 1e-5

// isFlat reports whether a box's size along an axis is no more than rounding gives a turned plane.
func isFlat(size mgl64.Vec3, axis int) bool {
	const least = 0.001 // metres, as for a zone
	return size[axis] < max(least, tilt*max(size[0], size[1], size[2]))
}

func (b *builder) addWater(to *frame, z collision.Zone, half mgl64.Vec3) error {
	if isFlat(z.Size, 0) || isFlat(z.Size, 2) {
		return errNoArea
	}
	// Water is not turned, so it takes the box around the turned one.
	sin, cos := exact.SinCos(z.Yaw)
	sin, cos = max(sin, -sin), max(cos, -cos)
	half = mgl64.Vec3{exact.Mul(half[0], cos) + exact.Mul(half[2], sin), half[1], exact.Mul(half[0], sin) + exact.Mul(half[2], cos)}
	water := collision.Volume{Min: z.Position.Sub(half), Max: z.Position.Add(half)}
	if isFlat(z.Size, 1) { // a plane is the water's surface
		water.Min[1] = min(b.Bounds.Min[1], water.Max[1]-1)
	}
	if to.moves() { // only a zone can
		return b.addZone(to, collision.Zone{Name: z.Name, Position: exact.Lerp(water.Min, water.Max, 0.5), Size: water.Max.Sub(water.Min), Water: true})
	}
	b.level.Water = append(b.level.Water, water)
	return nil
}

// isPolygon reports whether a 2D object encloses an area that is not its upright box.
func (o *Object) isPolygon() bool {
	if len(o.Points) < 3 || isFlat(o.Size, 1) {
		return false
	}
	switch o.Shape {
	case Line:
		return o.Points[0] == o.Points[len(o.Points)-1]
	case Polygon, Ellipse, Capsule:
		return true
	}
	return o.Roll != 0 || o.Yaw != 0
}

// edge is a side of a polygon that is not upright.
type edge [2]mgl64.Vec2

func (e edge) at(x float64) float64 {
	return e[0][1] + exact.Mul(e[1][1]-e[0][1], (x-e[0][0])/(e[1][0]-e[0][0]))
}

// addPolygonWater fills a 2D object with boxes, in strips from left to right. So from the side
// each box reaches from the bed to the surface.
func (b *builder) addPolygonWater(o *Object) error {
	const mostSteps = 64 // between two corners
	along, through := 1, 2
	if o.isFromAbove() {
		along, through = 2, 1
	}
	var edges []edge
	var cuts []float64
	for i, p := range o.Points {
		q := o.Points[(i+1)%len(o.Points)]
		cuts = append(cuts, p[0])
		if p[0] > q[0] {
			p, q = q, p
		}
		edges = append(edges, edge{{p[0], p[along]}, {q[0], q[along]}})
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)

	f := filler{along: along, open: map[[2]float64]int{}}
	half := exact.Mul(o.Size[through], 0.5)
	f.box.Min[through], f.box.Max[through] = o.Centre[through]-half, o.Centre[through]+half
	for i := 1; i < len(cuts); i++ {
		left, right, rise := cuts[i-1], cuts[i], 0.0
		crossing := slices.DeleteFunc(slices.Clone(edges), func(e edge) bool { return e[0][0] > left || e[1][0] < right })
		for _, e := range crossing {
			rise = max(rise, math.Abs(e.at(right)-e.at(left)))
		}
		steps := max(1, min(math.Ceil(min(right-left, rise)/(b.tile()/4)), mostSteps))
		// Counting the work as triangles bounds it, whatever the polygon.
		if err := b.count(len(edges) + int(steps)*len(crossing)); err != nil {
			return err
		}
		for step, from := 1.0, left; step <= steps; step++ {
			to := right - exact.Mul(right-left, (steps-step)/steps)
			f.addStrip(from, to, crossing)
			from = to
		}
	}
	if len(f.boxes) == 0 {
		return errNoArea
	}
	b.level.Water = append(b.level.Water, f.boxes...)
	return nil
}

// filler joins a polygon's strips into boxes.
type filler struct {
	// along is the axis that strips lie along, and box has their extent on the third axis.
	along int
	box   collision.Volume
	boxes []collision.Volume
	// open has the index of the last box with each extent.
	open map[[2]float64]int
}

func (f *filler) addStrip(left, right float64, crossing []edge) {
	heights := make([]float64, len(crossing))
	for i, e := range crossing {
		heights[i] = e.at(float64((left + right) / 2))
	}
	slices.Sort(heights)
	for i := 1; i < len(heights); i += 2 {
		extent := [2]float64{heights[i-1], heights[i]}
		if last, ok := f.open[extent]; ok && f.boxes[last].Max[0] == left {
			f.boxes[last].Max[0] = right
		} else if extent[0] < extent[1] && left < right {
			box := f.box
			box.Min[0], box.Max[0] = left, right
			box.Min[f.along], box.Max[f.along] = extent[0], extent[1]
			f.open[extent] = len(f.boxes)
			f.boxes = append(f.boxes, box)
		}
	}
}
