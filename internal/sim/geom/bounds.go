package geom

// Nowhere returns the empty box, which overlaps no box that has bounds.
func Nowhere() Box { return Box{Everywhere().Hi, Everywhere().Lo} }

// Cube returns the box that reaches so far from a centre along each axis.
func Cube(centre Vec, reach float64) Box {
	b := Box{centre, centre}
	b.Grow(reach)
	return b
}

// Swept returns the box that holds the tree at any yaw, with its origin at zero.
func (t *Tree) Swept() Box {
	return Box{Vec{-t.arm, t.bounds.Lo.Y, -t.arm}, Vec{t.arm, t.bounds.Hi.Y, t.arm}}
}

// Plus returns the box that holds b, with its origin anywhere in places.
func (b Box) Plus(places Box) Box { return Box{b.Lo.Add(places.Lo), b.Hi.Add(places.Hi)} }

// Union returns the least box that holds both.
func (b *Box) Union(c *Box) Box { return Box{lower(b.Lo, c.Lo), upper(b.Hi, c.Hi)} }

// Overlap returns the box that both hold. If there is none, it has a Lo above its Hi.
func (b *Box) Overlap(c *Box) Box { return Box{upper(b.Lo, c.Lo), lower(b.Hi, c.Hi)} }

// Gap returns the distance from the box to a point.
func (b *Box) Gap(p Vec) float64 { return lower(upper(p, b.Lo), b.Hi).Sub(p).Len() }

// Clearance returns the reach of the largest Cube about p that stays outside the box.
// It is negative inside the box, where its opposite is the reach that stays within.
func (b *Box) Clearance(p Vec) float64 {
	d := upper(b.Lo.Sub(p), p.Sub(b.Hi))
	return Max(d.X, Max(d.Y, d.Z))
}

func lower(a, b Vec) Vec { return Vec{Min(a.X, b.X), Min(a.Y, b.Y), Min(a.Z, b.Z)} }
func upper(a, b Vec) Vec { return Vec{Max(a.X, b.X), Max(a.Y, b.Y), Max(a.Z, b.Z)} }
