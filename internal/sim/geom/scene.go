package geom

import "math"

// Placement is a turn about the vertical axis followed by a shift.
type Placement struct {
	Position Vec
	Sin, Cos float64
}

// ToWorld applies the placement.
func (p *Placement) ToWorld(v Vec) Vec { return v.Turned(p.Sin, p.Cos).Add(p.Position) }

// ToLocal undoes it.
func (p *Placement) ToLocal(v Vec) Vec { return v.Sub(p.Position).Turned(-p.Sin, p.Cos) }

// MayReach reports whether the tree, anywhere between two positions and at any yaw, could overlap b.
func (t *Tree) MayReach(from, to Vec, b *Box) bool {
	return spans(from.X, to.X, b.Lo.X-t.arm, b.Hi.X+t.arm) && spans(from.Z, to.Z, b.Lo.Z-t.arm, b.Hi.Z+t.arm) &&
		spans(from.Y, to.Y, b.Lo.Y-t.bounds.Hi.Y, b.Hi.Y-t.bounds.Lo.Y)
}

func spans(from, to, low, high float64) bool { return Max(from, to) >= low && Min(from, to) <= high }

// Scene is reusable space for the triangles around one spot, in world space,
// from any mix of sources.
type Scene struct {
	// Tris is the triangles, in the order that they were added.
	Tris []*Tri

	tree   *Tree // the one added in place
	fixed  int   // how many of Tris are its own
	copies []Tri
	names  []string // of the copies' materials
	local  []*Tri
	search Search
}

// copied marks a Material that indexes a scene's names rather than a tree's.
const copied = 1 << 31

// Reset leaves only the triangles of tree near b. The tree may be nil.
func (s *Scene) Reset(tree *Tree, b *Box) {
	s.tree, s.Tris = tree, s.Tris[:0]
	if tree != nil {
		s.Tris = tree.Gather(s.Tris, b, &s.search)
	}
	s.fixed = len(s.Tris)
	s.DropCopies()
}

// ResetFrom is Reset for a box within that of a patch of the tree.
func (s *Scene) ResetFrom(p *Patch, tree *Tree, b *Box) {
	s.tree, s.Tris = tree, p.Gather(s.Tris[:0], tree, b)
	s.fixed = len(s.Tris)
	s.DropCopies()
}

// DropCopies removes all that was added since Reset.
func (s *Scene) DropCopies() {
	s.Tris = s.Tris[:s.fixed]
	s.copies = s.copies[:0]
	s.names = s.names[:0]
}

// Add adds one triangle, unless it is degenerate.
func (s *Scene) Add(a, b, c Vec, material string, body uint16) {
	t := Tri{Material: copied | uint32(len(s.names)), Body: body}
	if t.Set(a, b, c) {
		// If append moves the copies, earlier pointers keep the old array alive.
		s.copies, s.names = append(s.copies, t), append(s.names, material)
		s.Tris = append(s.Tris, &s.copies[len(s.copies)-1])
	}
}

// AddPlaced adds the triangles near b of a tree that stands at p.
func (s *Scene) AddPlaced(tree *Tree, p *Placement, b *Box, body uint16) {
	half := b.Hi.Sub(b.Lo).Scale(0.5)
	centre := p.ToLocal(b.Lo.Add(half))
	sin, cos := math.Abs(p.Sin), math.Abs(p.Cos)
	half = Vec{float64(half.X*cos) + float64(half.Z*sin), half.Y, float64(half.X*sin) + float64(half.Z*cos)}
	local := Box{centre.Sub(half), centre.Add(half)}
	local.Grow(Slop)
	s.local = tree.Gather(s.local[:0], &local, &s.search)
	for _, t := range s.local {
		s.Add(p.ToWorld(t.A), p.ToWorld(t.B), p.ToWorld(t.C), tree.Material(t), body)
	}
}

// Material returns the name of the material of one of Tris.
func (s *Scene) Material(t *Tri) string {
	if t.Material&copied != 0 {
		return s.names[t.Material&^copied]
	}
	return s.tree.Material(t)
}

// Ray finds the first triangle on the way from p along d, and fills in hit.
func Ray(tris []*Tri, p, d Vec, hit *Contact) bool {
	hit.Tri = nil
	for _, t := range tris {
		if share, ok := t.Ray(p, d); ok && (hit.Tri == nil || share < hit.Share) {
			*hit = Contact{Tri: t, Normal: t.Normal, Point: p.AddScaled(d, share), Share: share}
			if t.Normal.Dot(d) > 0 {
				hit.Normal = t.Normal.Neg()
			}
		}
	}
	return hit.Tri != nil
}
