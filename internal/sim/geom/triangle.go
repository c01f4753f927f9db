package geom

import "math"

// Tri is a triangle ready for queries.
type Tri struct {
	A, B, C Vec
	// Normal has length 1 and faces the side from which A, B, C run counter-clockwise.
	Normal Vec
	// Top is the height of the highest corner.
	Top float64
	// Material indexes the names of the tree or scene that the triangle is from.
	Material uint32
	// Body is the index of the level's body that it belongs to plus one, or zero.
	Body uint16
}

// thinnest is the width below which a triangle has no trustworthy normal.
const thinnest = 1e-9

// Set gives the triangle its corners, and reports whether they span a surface.
func (t *Tri) Set(a, b, c Vec) bool {
	ab, ac := b.Sub(a), c.Sub(a)
	n := ab.Cross(ac)
	if !(n.Len2() > thinnest*thinnest*Max(ab.Len2(), ac.Len2())) {
		return false
	}
	t.A = a
	t.B = b
	t.C = c
	t.Normal = n.Unit()
	t.Top = Max(a.Y, Max(b.Y, c.Y))
	return true
}

// Bounds returns the least box around the triangle.
func (t *Tri) Bounds() Box {
	b := Box{t.A, t.A}
	b.Include(t.B)
	b.Include(t.C)
	return b
}

// covers reports whether p lies straight over or under the face, along its normal.
func (t *Tri) covers(p Vec) bool {
	a, b, c := t.A.Sub(p), t.B.Sub(p), t.C.Sub(p)
	acrossA, acrossB := t.Normal.Cross(a), t.Normal.Cross(b)
	return acrossA.Dot(b) >= 0 && acrossA.Dot(c) <= 0 && acrossB.Dot(c) >= 0
}

// isBehind reports whether every corner is at least depth behind p along a unit normal.
func (t *Tri) isBehind(p, normal Vec, depth float64) bool {
	a, b, c := p.Sub(t.A).Dot(normal)-depth, p.Sub(t.B).Dot(normal)-depth, p.Sub(t.C).Dot(normal)-depth
	return int64(math.Float64bits(a)|math.Float64bits(b)|math.Float64bits(c)) >= 0
}

// Gap is the shortest way from a triangle to a point or to a capsule's axis.
type Gap struct {
	// Way leads from the triangle's nearest point. It is zero if the axis pierces the face.
	Way Vec
	// Along is the height at which it ends, above the axis's lower end.
	Along float64
}

// GapToPoint returns the shortest way from the triangle to p.
func (t *Tri) GapToPoint(p Vec) Vec {
	ab, ac, ap := t.B.Sub(t.A), t.C.Sub(t.A), p.Sub(t.A)
	// Beyond an edge, the nearest point is on that edge or, past its end, on the next.
	if ab.Cross(t.Normal).Dot(ap) > 0 {
		return pastEdge(ap, ab, ac)
	}
	if t.Normal.Cross(ac).Dot(ap) > 0 {
		return pastEdge(ap, ac, ab)
	}
	bc, bp := t.C.Sub(t.B), p.Sub(t.B)
	if bc.Cross(t.Normal).Dot(bp) > 0 {
		return fromSegment(bp, bc)
	}
	return t.Normal.Scale(t.Normal.Dot(ap))
}

// pastEdge is GapToPoint for a point beyond the edge e. All three vectors
// start at one corner, and other leads to the corner that e lacks.
func pastEdge(p, e, other Vec) Vec {
	along, length2 := p.Dot(e), e.Len2()
	switch {
	case along <= 0:
		return fromSegment(p, other)
	case along >= length2:
		return fromSegment(p.Sub(e), other.Sub(e))
	}
	return p.AddScaled(e, -along/length2)
}

// fromSegment returns the shortest way to p from the segment between zero and e.
func fromSegment(p, e Vec) Vec {
	along := p.Dot(e)
	if along <= 0 {
		return p
	}
	if length2 := e.Len2(); along < length2 {
		return p.AddScaled(e, -along/length2)
	}
	return p.Sub(e)
}

// GapToAxis returns the shortest way from the triangle to the vertical segment
// that rises from low by length.
func (t *Tri) GapToAxis(low Vec, length float64) Gap {
	if t.Top <= low.Y || length == 0 {
		return Gap{Way: t.GapToPoint(low)}
	}
	below := t.Normal.Dot(low.Sub(t.A))
	above := below + float64(t.Normal.Y*length)
	switch {
	case below*above < 0:
		if along := float64(length*below) / (below - above); t.covers(low.Raised(along)) {
			return Gap{Along: along}
		}
	case math.Abs(below) <= math.Abs(above):
		if t.covers(low) {
			return Gap{Way: t.Normal.Scale(below)}
		}
	case t.covers(low.Raised(length)):
		return Gap{t.Normal.Scale(above), length}
	}
	best := edgeToAxis(low.Sub(t.A), t.B.Sub(t.A), length)
	if g := edgeToAxis(low.Sub(t.B), t.C.Sub(t.B), length); g.Way.Len2() < best.Way.Len2() {
		best = g
	}
	if g := edgeToAxis(low.Sub(t.C), t.A.Sub(t.C), length); g.Way.Len2() < best.Way.Len2() {
		best = g
	}
	return best
}

// edgeToAxis is GapToAxis for the segment between zero and e. Seen from above
// the axis is a point; only if the nearest spot is past an end does that end matter.
func edgeToAxis(low, e Vec, length float64) Gap {
	way := low
	if along := low.FlatDot(e); along > 0 {
		way = low.AddScaled(e, -Min(1, along/e.FlatDot(e)))
	}
	switch {
	case way.Y > 0:
		return Gap{Way: fromSegment(low, e)}
	case way.Y < -length:
		return Gap{fromSegment(low.Raised(length), e), length}
	}
	return Gap{way.Flat(), -way.Y}
}

// Ray returns the share of d at which a ray from p hits the triangle.
func (t *Tri) Ray(p, d Vec) (float64, bool) {
	share := t.Normal.Dot(t.A.Sub(p)) / t.Normal.Dot(d)
	if !(share >= 0 && share <= 1) {
		return 0, false
	}
	// The margin keeps a ray from slipping between two triangles that share an edge.
	const margin = 1e-9
	return share, t.GapToPoint(p.AddScaled(d, share)).Len2() <= margin*margin
}
