package geom

import "math"

// Dropper is the scratch space of Drop.
type Dropper struct{ rims []rim }

// rim is a triangle whose edges may hold a ball, at no more than a known height.
type rim struct {
	tri   *Tri
	bound float64
}

// Drop lowers a ball from centre by at most reach. It returns the height of the
// centre where it comes to rest, and fills in hit but for its Share. Walls that
// the ball merely touches do not hold it, nor do triangles that it overlaps.
func (d *Dropper) Drop(tris []*Tri, centre Vec, radius, reach float64, hit *Contact) (float64, bool) {
	// A ball thinner by Slack picks the triangle; the true ball then rests on it.
	thin := radius - Slack
	best := centre.Y - reach - 2*Slack
	var holder *Tri
	// Faces come first: a face is cheap, and its height rules out most edges.
	d.rims = d.rims[:0]
	for _, t := range tris {
		if overhead := t.A.Y > centre.Y && t.B.Y > centre.Y && t.C.Y > centre.Y; overhead || t.Top+thin <= best {
			continue
		}
		switch y, onFace := t.restOnPlane(centre, thin); {
		case y <= best:
		case !onFace:
			d.rims = append(d.rims, rim{t, y})
		case y <= centre.Y:
			best, holder = y, t
		}
	}
	face := holder
	for _, r := range d.rims {
		// What lies under the plane of the best face cannot hold the ball higher.
		if r.bound <= best || face != nil && r.tri.isBehind(face.A, face.upward(), -rounding) ||
			r.tri.fartherThan(Vec{centre.X, best, centre.Z}, thin) {
			continue
		}
		if y, _ := r.tri.restOnEdges(centre, thin); y > best && y <= centre.Y {
			best, holder = y, r.tri
		}
	}
	if holder == nil {
		return 0, false
	}
	y, onFace := holder.restOnPlane(centre, radius)
	normal := holder.upward()
	if !onFace {
		y, normal = holder.restOnEdges(centre, radius)
	}
	hit.Tri = holder
	hit.Normal = normal
	hit.Point = Vec{centre.X, y, centre.Z}.AddScaled(normal, -radius)
	return y, true
}

// fartherThan reports whether a ball at p is clear of the triangle and has it
// wholly below, so that it would be clear anywhere higher too.
func (t *Tri) fartherThan(p Vec, radius float64) bool {
	way := t.GapToPoint(p)
	return way.Y >= 0 && way.Len2() >= radius*radius
}

func (t *Tri) upward() Vec {
	if t.Normal.Y < 0 {
		return t.Normal.Neg()
	}
	return t.Normal
}

// restOnPlane returns the height at which a ball over p rests on the triangle's
// plane, which no edge can exceed, and whether it then touches the face itself.
func (t *Tri) restOnPlane(p Vec, radius float64) (float64, bool) {
	const vertical = 1e-9
	n := t.upward()
	if n.Y < vertical {
		if math.Abs(n.Dot(p.Sub(t.A))) > radius+Slack/2 {
			return math.Inf(-1), false
		}
		return t.Top + radius, false
	}
	y := t.A.Y + (radius-n.FlatDot(p.Sub(t.A)))/n.Y
	x, z := p.X-float64(n.X*radius), p.Z-float64(n.Z*radius)
	ax, az, bx, bz, cx, cz := t.A.X-x, t.A.Z-z, t.B.X-x, t.B.Z-z, t.C.X-x, t.C.Z-z
	u, v, w := float64(az*bx)-float64(ax*bz), float64(bz*cx)-float64(bx*cz), float64(cz*ax)-float64(cx*az)
	// It is inside if all three areas have the sign of the normal.
	side := math.Float64bits(t.Normal.Y)
	return y, int64((math.Float64bits(u)^side)|(math.Float64bits(v)^side)|(math.Float64bits(w)^side)) >= 0
}

// restOnEdges returns the height at which a ball over p rests on the triangle's
// rim, and the normal there. The height is -Inf if the ball falls past.
func (t *Tri) restOnEdges(p Vec, radius float64) (float64, Vec) {
	y, point := restOnEdge(p, radius, t.A, t.B)
	if other, at := restOnEdge(p, radius, t.B, t.C); other > y {
		y, point = other, at
	}
	if other, at := restOnEdge(p, radius, t.C, t.A); other > y {
		y, point = other, at
	}
	return y, Vec{p.X, y, p.Z}.Sub(point).Scale(1 / radius)
}

func restOnEdge(p Vec, radius float64, a, b Vec) (float64, Vec) {
	e, from := b.Sub(a), p.Sub(a)
	radius2 := float64(radius * radius)
	point := a
	if run2 := e.FlatDot(e); run2 > thinnest*thinnest {
		// The edge's vertical plane cuts the ball in a circle, which rests on a line.
		aside := float64(from.X*e.Z) - float64(from.Z*e.X)
		circle2 := float64(radius2*run2) - float64(aside*aside)
		if circle2 <= 0 {
			return math.Inf(-1), point
		}
		along := (from.FlatDot(e) + float64(e.Y*math.Sqrt(circle2/e.Len2()))) / run2
		point = a.AddScaled(e, Clamp(along, 0, 1))
	} else if b.Y > a.Y {
		point = b
	}
	from = p.Sub(point)
	rise2 := radius2 - from.FlatDot(from)
	if rise2 <= 0 {
		return math.Inf(-1), point
	}
	return point.Y + math.Sqrt(rise2), point
}
