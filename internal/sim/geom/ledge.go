package geom

import "math"

// OneWaySlack is how far a foot may be sunk in a one-way floor that still holds it.
const OneWaySlack = 1e-3

// Height returns how far p is in front of the triangle's plane.
func (t *Tri) Height(p Vec) float64 { return t.Normal.Dot(p.Sub(t.A)) }

// PlaneAt returns the height of the triangle's plane at p's X and Z. It must not be upright.
func (t *Tri) PlaneAt(p Vec) float64 { return t.A.Y - t.Normal.FlatDot(p.Sub(t.A))/t.Normal.Y }

// NearestFromAbove returns the triangle's point that is nearest to p as seen from
// above, and the square of that distance. The triangle must not be upright.
func (t *Tri) NearestFromAbove(p Vec) (Vec, float64) {
	flat := Tri{A: t.A.Flat(), B: t.B.Flat(), C: t.C.Flat(), Normal: Vec{Y: math.Copysign(1, t.Normal.Y)}}
	gap := flat.GapToPoint(p.Flat())
	point := p.Sub(gap)
	point.Y = t.PlaneAt(point)
	return point, gap.Len2()
}
