package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// surroundings keeps the triangles in a box around the character, so that a
// move usually searches the tree once. Queries give the same bits for any box
// that holds them, so what is kept never shows in a result.
type surroundings struct {
	scene   geom.Scene
	dropper geom.Dropper
	box     geom.Box
	tree    *geom.Tree      // the static mesh, if that is what the solid is
	foreign collision.Solid // or else the game's own
	// valid says that the scene has the static triangles of box, and whole that it has the bodies' too.
	valid, whole bool
	// only, if not zero, hides all but one body. without hides one. Either hides other characters.
	only, without uint16
	// withoutAll makes without hide every body.
	withoutAll bool
	// withoutConvoy makes without hide the pieces that move with that body, too.
	withoutConvoy bool

	// byMaterial and byBody say that some triangles may be passed or one-way, for that reason.
	byMaterial, byBody bool
	// passesFloors hides every one-way floor.
	passesFloors bool
	effects      effects
	// floors are the one-way floors that the last call of near has left out.
	floors []*geom.Tri

	picked   []*geom.Tri
	treads   []*geom.Tri
	received collision.Geometry
	search   geom.Search
	pools    []basin
	zones    []*collision.Zone
	// met are the bodies that Begin goes through, found those that are gathered, and probed those of a wider search.
	met, found, probed []int
	// spare serves characters that bring no Cache.
	spare Cache
}

// noTree stands in for the mesh of a level without one. It is never written.
var noTree geom.Tree

// shortWay is the longest way, in metres, whose triangles are gathered at once.
// The box around a long diagonal holds most of a level, and every later query
// inside it would pay for that.
const shortWay = 4

// enter forgets what may have changed since the last call. Only a mesh cannot.
func (w *surroundings) enter(level *collision.Level, passes components.Layers) {
	// So many triangles may be a giant's, which would slow a character beside it.
	const crowded = 1024
	var solid collision.Solid
	if level != nil {
		solid = level.Solid
	}
	w.byMaterial = level != nil && (len(level.OneWay) > 0 || passes != 0 && len(level.Layers) > 0)
	w.effects.count = 0
	w.passesFloors = false
	mesh, isMesh := solid.(*collision.Mesh)
	if isMesh {
		solid = nil
	}
	tree := (*geom.Tree)(mesh)
	if tree == nil {
		tree = &noTree
	}
	if tree != w.tree || solid != nil || w.foreign != nil || len(w.scene.Tris) > crowded {
		w.tree = tree
		w.foreign = solid
		w.valid = false
	}
	w.whole = false
}

// near returns at least the triangles that overlap b and block from both sides.
func (m *Motor) near(b *geom.Box) []*geom.Tri {
	w := &m.world
	if !w.valid || !w.box.Contains(b) {
		m.gather(b)
	}
	if !w.whole {
		w.whole = true
		w.byBody = false
		if w.foreign == nil {
			w.scene.DropCopies()
		}
		if m.hasBodies() {
			m.gatherBodies()
		}
	}
	w.floors = w.floors[:0]
	if w.only|w.without|m.State.Crusher == 0 && !w.byMaterial && !w.byBody {
		return w.scene.Tris
	}
	return m.pick()
}

func (m *Motor) gather(b *geom.Box) {
	w := &m.world
	margin := vec{X: 0.08, Y: 0.08, Z: 0.08}.Scale(m.radius) // room for the next query to differ a little
	w.box.Lo, w.box.Hi = b.Lo.Sub(margin), b.Hi.Add(margin)
	w.valid, w.whole = true, false
	if c := m.cacheFor(&w.box); c.holdsAll {
		w.scene.ResetFrom(&c.patch, w.tree, &w.box)
	} else {
		w.scene.Reset(w.tree, &w.box)
	}
	// The game's own solid may loop over the box, so it is spared an absurd one.
	if w.foreign != nil && w.box.Lo.Within(2*maxReach) && w.box.Hi.Within(2*maxReach) {
		w.received = w.foreign.AppendTriangles(w.received[:0], w.box.Lo.Vec3(), w.box.Hi.Vec3())
		for i := range w.received {
			t := &w.received[i]
			w.scene.Add(geom.From(t.A), geom.From(t.B), geom.From(t.C), t.Material, 0)
		}
	}
}

func (m *Motor) gatherBodies() {
	w := &m.world
	w.found = m.bodiesNear(w.found[:0], &w.box)
	for _, i := range w.found {
		tree := (*geom.Tree)(m.Level.Body(i).Mesh)
		if tree == nil || !m.Level.IsOn(i, m.To, m.Switches) {
			continue
		}
		pose := m.Level.Pose(i, m.To)
		if at := geom.From(pose.Position); tree.MayReach(at, at, &w.box) {
			place := placement(&pose)
			w.scene.AddPlaced(tree, &place, &w.box, uint16(i+1))
			w.byBody = w.byBody || m.Level.Body(i).OneWay
		}
	}
}

func placement(pose *collision.Pose) geom.Placement {
	sin, cos := exact.SinCos(pose.Yaw)
	return geom.Placement{Position: geom.From(pose.Position), Sin: sin, Cos: cos}
}

func (m *Motor) capsule() geom.Capsule { return geom.Standing(m.pos, m.radius, m.height) }

func (m *Motor) floor() vec {
	f := &m.State.Floor
	return vec{X: f[0], Y: f[1], Z: f[2]}
}

func (m *Motor) bounds() geom.Box {
	p, r := m.pos, m.radius
	return geom.Box{Lo: vec{X: p.X - r, Y: p.Y, Z: p.Z - r}, Hi: vec{X: p.X + r, Y: p.Y + m.height, Z: p.Z + r}}
}

// nearWay returns the triangles near a capsule's way along d.
func (m *Motor) nearWay(c *geom.Capsule, d vec) []*geom.Tri {
	var b geom.Box
	c.BoundWay(d, &b)
	return m.near(&b)
}

// anticipate gathers for where the move will probably go.
func (m *Motor) anticipate() {
	var c geom.Capsule
	c.Stand(m.pos, m.radius, m.height)
	seconds, gait := geom.Min(m.Seconds, maxPiece), &m.Settings.Gait
	d := m.vel.Scale(seconds)
	if m.vel.FlatDot(m.vel) < 0.99*gait.Speed*gait.Speed {
		// It may be held up by a wall, and about to push into that.
		c.Radius += float64(geom.Min(0.5*gait.Acceleration*seconds, gait.Speed) * seconds)
	}
	if !(d.Len2() <= shortWay*shortWay && c.Radius <= m.radius+shortWay) {
		return
	}
	if m.State.Mode == components.Walking {
		run := math.Abs(d.X) + math.Abs(d.Z)
		c.Length, d.Y = c.Length+run, -m.Settings.StepHeight-run
	}
	m.nearWay(&c, d)
}

// sweep moves the character along d until it hits something, and fills in hit.
func (m *Motor) sweep(d vec, hit *geom.Contact) bool {
	var c geom.Capsule
	c.Stand(m.pos, m.radius, m.height)
	if hit.Tri != nil {
		c.Touch(hit.Normal) // from the last sweep of the same slide
	} else {
		c.Touch(m.floor())
	}
	if d.Len2() <= shortWay*shortWay {
		m.sweepStretch(&c, &c, d, d, hit)
	} else if d.Within(maxReach) {
		m.sweepFar(&c, d, hit)
	} else {
		*hit = geom.Contact{}
		return false
	}
	if m.meetsOthers() {
		m.sweepOthers(d, hit)
	}
	m.pos = m.pos.AddScaled(d, hit.Share)
	return hit.Tri != nil
}

// sweepStretch looks for c's first contact along d, among what is near part on its way along stretch.
func (m *Motor) sweepStretch(c, part *geom.Capsule, d, stretch vec, hit *geom.Contact) {
	var treads []*geom.Tri
	if m.Settings.FlatFoot && d.Y < 0 {
		// This gathers for the rest too, so that no triangle's memory is reused.
		treads = m.treads(part, stretch)
	}
	c.Sweep(m.nearWay(part, stretch), d, hit)
	if len(m.world.floors) > 0 {
		m.sweepFloors(c, d, treads, hit)
	}
	if len(treads) > 0 {
		m.sweepLedges(treads, d, hit)
	}
}

// sweepFar looks for a capsule's first contact along d, a stretch of the way at a time.
func (m *Motor) sweepFar(c *geom.Capsule, d vec, hit *geom.Contact) {
	const maxStretches = 1024
	stretches := math.Ceil(geom.Min(d.Len()/(shortWay+c.Radius), maxStretches))
	part, stretch := *c, d.Scale(1/stretches)
	part.Radius += geom.Slack
	for done := 0.0; done < stretches; done++ {
		part.Low = c.Low.AddScaled(stretch, done)
		// A contact past this stretch may lie behind one that is not gathered yet.
		if m.sweepStretch(c, &part, d, stretch, hit); hit.Tri != nil && hit.Share*stretches <= done+1 {
			return
		}
	}
}

// drop lowers a ball, and returns the height of its centre at rest.
func (m *Motor) drop(centre vec, radius, reach float64, hit *geom.Contact) (float64, bool) {
	var b geom.Box
	b.Lo = vec{X: centre.X - radius, Y: centre.Y - radius - reach - 2*geom.Slack, Z: centre.Z - radius}
	b.Hi = vec{X: centre.X + radius, Y: centre.Y + radius, Z: centre.Z + radius}
	y, found := m.world.dropper.Drop(m.near(&b), centre, radius, reach, hit)
	if len(m.world.floors) > 0 {
		y, found = m.dropOnFloors(centre, radius, reach, y, found, hit)
	}
	if m.meetsOthers() {
		return m.dropOnHeads(centre, radius, reach, y, found, hit)
	}
	return y, found
}

func (m *Motor) meetsOthers() bool {
	return (len(m.Others) > 0 || m.Cover.Widen != nil) && m.world.only|m.world.without == 0
}

// overlaps reports whether the character sinks into a triangle.
func (m *Motor) overlaps() bool {
	var c geom.Capsule
	c.Stand(m.pos, m.radius, m.height)
	c.Touch(m.floor())
	return c.Overlaps(m.nearWay(&c, vec{}))
}

// addPlane notes a surface as the character's plane sees it.
func (m *Motor) addPlane(p *planes, normal vec) {
	if m.Settings.Plane != components.NoPlane {
		normal = m.confine(normal).Unit()
	}
	p.add(normal)
}
