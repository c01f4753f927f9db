package geom

import "math"

const (
	// Slop is how deep a sweep may graze a triangle without hitting it. It lets
	// a capsule that touches a floor or wall glide over the seams in it.
	Slop = 1e-6
	// Slack is the depth up to which a capsule touches rather than overlaps.
	// It exceeds Slop, so that no sweep ends in an overlap.
	Slack = 1e-5
	// headOn is the cosine under which a motion counts as parallel to a surface.
	headOn = 1e-9
)

// Capsule is an upright capsule. With no Length it is a ball.
type Capsule struct {
	// Low is the centre of the lower cap, and Length the way up to the upper one's.
	Low            Vec
	Length, Radius float64
}

// Standing returns the capsule whose lowest point is foot.
func Standing(foot Vec, radius, height float64) Capsule {
	return Capsule{foot.Raised(radius), Max(0, height-radius-radius), radius}
}

// Bounds returns the least box around the capsule.
func (c *Capsule) Bounds() Box {
	r := c.Radius
	return Box{Vec{c.Low.X - r, c.Low.Y - r, c.Low.Z - r}, Vec{c.Low.X + r, c.Low.Y + c.Length + r, c.Low.Z + r}}
}

// Contact is where a capsule meets a triangle.
type Contact struct {
	Tri *Tri
	// Normal points from Point, on the triangle, to the capsule's axis.
	Normal, Point Vec
	// Share is how much of a sweep was made, from 0 to 1.
	Share float64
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
	if least, greatest := c.planeSpan(t); least >= r || greatest <= -r {
		return Gap{}, false
	}
	g := t.GapToAxis(c.Low, c.Length)
	return g, g.Way.Len2() < r*r
}

// FirstOverlap returns the first triangle that the capsule overlaps, or nil.
func (c *Capsule) FirstOverlap(tris []*Tri) *Tri {
	r := c.Radius - Slack
	for _, t := range tris {
		if least, greatest := c.planeSpan(t); least >= r || greatest <= -r {
			continue
		}
		if t.GapToAxis(c.Low, c.Length).Way.Len2() < r*r {
			return t
		}
	}
	return nil
}

// Sweep moves the capsule along d until it hits a triangle, and fills in hit.
// One that it overlaps at the start stops it only from going deeper.
func (c *Capsule) Sweep(tris []*Tri, d Vec, hit *Contact) bool {
	hit.Tri, hit.Share = nil, 1
	r := c.Radius - Slop
	for _, t := range tris {
		least, greatest := c.planeSpan(t)
		change := t.Normal.Dot(d)
		if least >= r && least+change >= r || greatest <= -r && greatest+change <= -r {
			continue
		}
		c.advance(t, d, hit)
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
		if clearance >= closing*(1-share) {
			return
		}
		if distance > c.Radius-Slop/2 && step < maxSteps {
			before, share = share, share+clearance/closing
			continue
		}
		if closing*closing <= headOn*headOn*distance*distance*d.Len2() {
			return
		}
		touch := Clamp(share-float64((c.Radius-distance)*distance)/closing, before, share)
		if touch < hit.Share {
			*hit = Contact{t, g.Way.Scale(1 / distance), low.Raised(g.Along).Sub(g.Way), touch}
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
