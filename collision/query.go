package collision

import (
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Capsule is an upright capsule in the world. A capsule with a Height of at most twice its Radius is a ball.
type Capsule struct {
	// Position is the lowest point.
	Position       mgl64.Vec3
	Radius, Height float64
}

// Hit is what a query hit.
type Hit struct {
	// Point is on the surface, and Normal points from there to the ray or capsule.
	Point, Normal mgl64.Vec3
	// Fraction is how much of its way a ray or sweep made, from 0 to 1.
	Fraction float64
	// Depth is how far an overlapping capsule must move along Normal to be clear.
	Depth    float64
	Material string
	// Body is the level's body that was hit, or nil for static geometry.
	Body *Body
	// Deck is that body's number, as Movement.Deck has it, or zero.
	Deck uint16
	// OneWay says that it is a one-way floor.
	OneWay bool
}

// Ray returns the first surface on the way from origin to origin + delta.
func (m *Mesh) Ray(origin, delta mgl64.Vec3) (Hit, bool) { return Moment{solid: m}.Ray(origin, delta) }

// RayFace is Moment.RayFace for the mesh alone.
func (m *Mesh) RayFace(origin, delta mgl64.Vec3) (hit Hit, face Triangle, found bool) {
	return Moment{solid: m}.RayFace(origin, delta)
}

// Sweep is Moment.Sweep for a mesh alone.
func (m *Mesh) Sweep(c Capsule, delta mgl64.Vec3) (Hit, bool) {
	return Moment{solid: m}.Sweep(c, delta)
}

// Overlap is Moment.Overlap for a mesh alone.
func (m *Mesh) Overlap(c Capsule) (Hit, bool) { return Moment{solid: m}.Overlap(c) }

// Ray returns the first surface on the way from origin to origin + delta.
func (m Moment) Ray(origin, delta mgl64.Vec3) (Hit, bool) {
	return m.cast(geom.Capsule{Low: geom.From(origin)}, geom.From(delta), nil)
}

// RayFace is Ray, and also returns the triangle that it hits.
func (m Moment) RayFace(origin, delta mgl64.Vec3) (hit Hit, face Triangle, found bool) {
	hit, found = m.cast(geom.Capsule{Low: geom.From(origin)}, geom.From(delta), &face)
	return hit, face, found
}

// Sweep returns the first surface that c hits as it moves by delta. A surface
// that it already touches or overlaps counts only if the move goes into it.
func (m Moment) Sweep(c Capsule, delta mgl64.Vec3) (Hit, bool) {
	if !c.isSound() {
		return Hit{}, false
	}
	return m.cast(geom.Standing(geom.From(c.Position), c.Radius, c.Height), geom.From(delta), nil)
}

// Overlap returns the surface that c sinks into deepest. Touching, to within
// 0.01 mm, is no overlap; nor is lying wholly inside a closed shape.
func (m Moment) Overlap(c Capsule) (Hit, bool) {
	if !c.isSound() {
		return Hit{}, false
	}
	shape := geom.Standing(geom.From(c.Position), c.Radius, c.Height)
	q := newQuery()
	defer q.release()
	var bounds geom.Box
	shape.BoundWay(geom.Vec{}, &bounds)
	m.gather(q, &bounds)
	m.dropOneWay(q, nil)
	var deepest geom.Contact
	depth := 0.0
	for _, t := range q.scene.Tris {
		if gap, overlaps := shape.Overlap(t); overlaps {
			if normal, d := shape.WayOut(t, gap); d > depth {
				depth, deepest = d, geom.Contact{Tri: t, Normal: normal, Point: shape.Low.Raised(gap.Along).Sub(gap.Way)}
			}
		}
	}
	if deepest.Tri == nil {
		return Hit{}, false
	}
	hit := m.describe(q, &deepest)
	hit.Depth = depth
	return hit, true
}

// AppendTriangles appends the triangles near the box from lo to hi, with the bodies' triangles where
// they are at the moment.
func (m Moment) AppendTriangles(dst Geometry, lo, hi mgl64.Vec3) Geometry {
	q := newQuery()
	defer q.release()
	m.gather(q, &geom.Box{Lo: geom.From(lo), Hi: geom.From(hi)})
	for _, t := range q.scene.Tris {
		dst = append(dst, Triangle{t.A.Vec3(), t.B.Vec3(), t.C.Vec3(), q.scene.Material(t)})
	}
	return dst
}

func (c Capsule) isSound() bool {
	return geom.From(c.Position).Within(math.MaxFloat32) && c.Radius >= 0 && c.Radius <= maxReach && math.Abs(c.Height) <= maxReach
}

// cast sweeps a capsule, or a ray if it has no radius. It fills in face, unless that is nil.
func (m Moment) cast(c geom.Capsule, delta geom.Vec, face *Triangle) (Hit, bool) {
	if !c.Low.Within(math.MaxFloat32) || !delta.Within(math.MaxFloat32) {
		return Hit{}, false
	}
	q := newQuery()
	defer q.release()
	// The box around a long diagonal holds most of a level, so go in stretches,
	// which lengthen while space is empty and shorten while it is crowded.
	const shortest, few, many = 2, 8, 64
	// None is less than this share of the way so far, so the longest cast has some thousands.
	const leastShare = 1.0 / 64
	length := delta.Len()
	for done, stretch := 0.0, 4.0; done < length; {
		stretch = geom.Max(stretch, geom.Max(c.Radius, float64(done*leastShare)))
		end := geom.Min(done+stretch, length)
		part := c
		part.Low = c.Low.AddScaled(delta, done/length)
		var bounds geom.Box
		part.BoundWay(delta.Scale((end-done)/length), &bounds)
		bounds.Grow(geom.Slack)
		m.gather(q, &bounds)
		m.dropOneWay(q, &c)
		var contact geom.Contact
		if c.Radius > geom.Slack {
			c.Sweep(q.scene.Tris, delta, &contact)
		} else {
			geom.Ray(q.scene.Tris, c.Low, delta, &contact)
		}
		if contact.Tri != nil && (end == length || contact.Share*length <= end) {
			if t := contact.Tri; face != nil {
				*face = Triangle{t.A.Vec3(), t.B.Vec3(), t.C.Vec3(), q.scene.Material(t)}
			}
			return m.describe(q, &contact), true
		}
		if found := len(q.scene.Tris); found <= few {
			stretch += stretch
		} else if found > many && stretch > shortest {
			stretch = float64(stretch / 2)
		} else {
			stretch += shortest
		}
		done = end
	}
	return Hit{}, false
}

func (m Moment) describe(q *query, c *geom.Contact) Hit {
	hit := Hit{Point: c.Point.Vec3(), Normal: c.Normal.Vec3(), Fraction: c.Share, Material: q.scene.Material(c.Tri)}
	hit.OneWay = m.isOneWay(q, c.Tri)
	if c.Tri.Body != 0 {
		hit.Body, hit.Deck = m.level.Body(int(c.Tri.Body)-1), c.Tri.Body
	}
	return hit
}

func (m Moment) gather(q *query, b *geom.Box) {
	defer m.dropPassed(q)
	q.near = q.near[:0]
	if mesh, ok := m.solid.(*Mesh); ok || m.solid == nil {
		q.scene.Reset(mesh.tree(), b)
	} else {
		q.scene.Reset(nil, b)
		q.foreign = m.solid.AppendTriangles(q.foreign[:0], b.Lo.Vec3(), b.Hi.Vec3())
		for _, t := range q.foreign {
			q.scene.Add(geom.From(t.A), geom.From(t.B), geom.From(t.C), t.Material, 0)
		}
	}
	if m.level == nil || len(m.level.Bodies) == 0 && m.level.added == nil {
		return
	}
	q.near = m.level.BodiesNear(q.near[:0], volumeOf(b), m.time, m.time)
	for _, i := range q.near {
		if !m.level.IsOn(i, m.time, m.switches) || m.only != 0 && m.only != i+1 || slices.Contains(m.without, i) {
			continue
		}
		tree, pose := m.level.Body(i).Mesh.tree(), m.level.Pose(i, m.time)
		if place := (geom.Placement{Position: geom.From(pose.Position)}); tree.MayReach(place.Position, place.Position, b) {
			place.Sin, place.Cos = exact.SinCos(pose.Yaw)
			q.scene.AddPlaced(tree, &place, b, uint16(i+1))
		}
	}
}

// query is the scratch space of one call.
type query struct {
	scene   geom.Scene
	foreign Geometry
	near    []int
	zones   []*Zone
}

var queries = sync.Pool{New: func() any { return new(query) }}

func newQuery() *query { return queries.Get().(*query) }

func (q *query) release() { queries.Put(q) }
