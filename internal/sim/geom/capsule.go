package geom

import (
	"math"
	"math/bits"
)

const (
	// Slop is how deep a sweep may graze a triangle without hitting it. It lets
	// a capsule that touches a floor or wall glide over the seams in it.
	Slop = 1e-6
	// Slack is the depth up to which a capsule touches rather than overlaps.
	// It exceeds Slop, so that no sweep ends in an overlap.
	Slack = 1e-5
	// parallel is the cosine under which a motion counts as parallel to a surface.
	parallel = 1e-9
	// inwards is a cosine that no seam can show to a capsule that grazes it by Slop.
	inwards = 0.02
	// rounding is more than the error in a unit vector.
	rounding = 1e-12
)

// Capsule is an upright capsule. With no Length it is a ball.
type Capsule struct {
	// Low is the centre of the lower cap, and Length the way up to the upper one's.
	Low            Vec
	Length, Radius float64
	// touched is zero, or a unit normal that does not point down.
	touched Vec
}

// Standing returns the capsule whose lowest point is foot.
func Standing(foot Vec, radius, height float64) (c Capsule) {
	c.Stand(foot, radius, height)
	return c
}

// Stand is Standing in place. Copying a struct just written field by field stalls the processor.
func (c *Capsule) Stand(foot Vec, radius, height float64) {
	c.Low = foot.Raised(radius)
	c.Length = Max(0, height-radius-radius)
	c.Radius = radius
}

// Touch names the normal of a floor or wall that the capsule may be touching.
// Queries then pass quickly over the triangles behind it. A wrong one does no harm.
func (c *Capsule) Touch(normal Vec) {
	if normal.Y >= -rounding && normal.Len2() < 1+rounding {
		c.touched = normal
	}
}

// BoundWay sets b to the least box around the capsule on its way along d.
func (c *Capsule) BoundWay(d Vec, b *Box) {
	x, y, z, r := float64(0.5*d.X), float64(0.5*d.Y), float64(0.5*d.Z), c.Radius
	middle, half := c.Low.Add(Vec{x, y, z}), Vec{math.Abs(x) + r, math.Abs(y) + r, math.Abs(z) + r}
	b.Lo, b.Hi = middle.Sub(half), middle.Add(half).Raised(c.Length)
}

// Contact is where a capsule touches a triangle.
type Contact struct {
	Tri *Tri
	// Normal points from Point, on the triangle, to the capsule's axis.
	Normal, Point Vec
	// Share is how much of a sweep was made, from 0 to 1.
	Share float64
	// Other names what was hit, if that is not a triangle of a level.
	Other uint32
}

// planeSpan returns the least and greatest signed distance of the axis from t's plane.
func (c *Capsule) planeSpan(t *Tri) (least, greatest float64) {
	half := float64(0.5 * c.Length * t.Normal.Y)
	middle := t.Normal.Dot(c.Low.Sub(t.A)) + half
	return middle - math.Abs(half), middle + math.Abs(half)
}

// Overlap reports whether the capsule sinks into t by more than Slack, and the gap to it.
func (c *Capsule) Overlap(t *Tri) (Gap, bool) {
	r := c.Radius - Slack
	g := t.GapToAxis(c.Low, c.Length)
	return g, g.Way.Len2() < r*r
}

// batch is how many triangles one mask covers.
const batch = 64

// nearPlanes returns a bit for each of the first triangles whose plane comes
// within r of the axis on its way along d. Without branches, the loop costs no
// mispredictions and its cache misses overlap.
func (c *Capsule) nearPlanes(tris []*Tri, d Vec, r float64) (mask uint64) {
	half, halfway := float64(0.5*c.Length), d.Scale(0.5)
	middle := c.Low.Raised(half).Add(halfway)
	for i, t := range tris[:min(len(tris), batch)] {
		n := t.Normal
		var near uint64
		if math.Abs(n.Dot(middle.Sub(t.A)))-math.Abs(n.Dot(halfway))-math.Abs(float64(n.Y*half)) < r {
			near = 1
		}
		mask |= near << (i % batch)
	}
	return mask
}

// isPastTouched reports whether t lies wholly behind the plane that the capsule touches.
func (c *Capsule) isPastTouched(t *Tri) bool { return t.isBehind(c.Low, c.touched, c.Radius-Slop/100) }

// Overlaps reports whether the capsule overlaps any of the triangles.
func (c *Capsule) Overlaps(tris []*Tri) bool {
	r := c.Radius - Slack
	for first := 0; first < len(tris); first += batch {
		for mask := c.nearPlanes(tris[first:], Vec{}, r); mask != 0; mask &= mask - 1 {
			if t := tris[first+bits.TrailingZeros64(mask)]; !c.isPastTouched(t) && t.GapToAxis(c.Low, c.Length).Way.Len2() < r*r {
				return true
			}
		}
	}
	return false
}

// Sweep moves the capsule along d until it hits a triangle, and fills in hit.
// One that it overlaps at the start stops it only from going deeper.
func (c *Capsule) Sweep(tris []*Tri, d Vec, hit *Contact) bool {
	hit.Tri, hit.Share = nil, 1
	keepsOff := c.touched != Vec{} && d.Dot(c.touched) >= -1e-15
	for first := 0; first < len(tris); first += batch {
		for mask := c.nearPlanes(tris[first:], d, c.Radius-Slop); mask != 0 && hit.Share > 0; mask &= mask - 1 {
			if t := tris[first+bits.TrailingZeros64(mask)]; !keepsOff || !c.isPastTouched(t) {
				c.advance(t, d, hit)
			}
		}
	}
	return hit.Tri != nil
}

// advance sweeps against one triangle by Newton's method. The distance between
// convex shapes is convex along a line, so each tangent is a safe bound: it
// either proves a miss or gives a step that cannot pass the contact.
func (c *Capsule) advance(t *Tri, d Vec, hit *Contact) {
	const maxSteps = 32
	share, before := 0.0, 0.0
	for step := 0; ; step++ {
		low := c.Low.AddScaled(d, share)
		g := t.GapToAxis(low, c.Length)
		closing := -g.Way.Dot(d)
		if closing <= 0 {
			return
		}
		// Clearance and closing are both scaled by the distance, which saves dividing.
		distance := g.Way.Len()
		clearance := float64((distance - c.Radius + Slop) * distance)
		if clearance >= closing*(hit.Share-share) {
			return
		}
		// Touching is a hit if the way leads clearly inwards. A graze must go deeper to prove itself.
		cos2 := closing * closing / (distance * distance * d.Len2())
		if distance > c.Radius-Slop/2 && (distance > c.Radius+thinnest || cos2 < inwards*inwards) && step < maxSteps {
			before, share = share, share+clearance/closing
			continue
		}
		if cos2 <= parallel*parallel {
			return
		}
		touch := Clamp(share-float64((c.Radius-distance)*distance)/closing, before, share)
		if touch < hit.Share {
			hit.Tri, hit.Share = t, touch
			hit.Normal, hit.Point = g.Way.Scale(1/distance), low.Raised(g.Along).Sub(g.Way)
		}
		return
	}
}

// WayOut returns the direction and distance that free the capsule from a
// triangle that it overlaps with this gap. If the axis pierces the face, that is
// the nearer side of its plane.
func (c *Capsule) WayOut(t *Tri, g Gap) (Vec, float64) {
	if distance := g.Way.Len(); distance > thinnest {
		return g.Way.Scale(1 / distance), c.Radius - distance
	}
	least, greatest := c.planeSpan(t)
	if -least <= greatest {
		return t.Normal, c.Radius - least
	}
	return t.Normal.Neg(), c.Radius + greatest
}
