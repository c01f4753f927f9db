package nav

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// world is the mesh's own copy of the level: what never changes, and the bodies and zones that are there now.
type world struct {
	*layout
	level *collision.Level
	// floorless says that a top-down character's floor is not in the level.
	floorless bool

	mu sync.Mutex
	// pieces has unused slots, which free lists. tree finds slots by place.
	pieces []piece
	free   []int
	slots  map[pieceKey]int
	tree   geom.BoxTree
	// changed are the boxes of the pieces that have come or gone since the last rebake began.
	changed []geom.Box
}

// pieceKey names a piece by where it is from.
type pieceKey struct {
	origin origin
	number uint64
}

type origin uint8

const (
	levelBody origin = iota
	levelZone
	levelWater
	listedLadder
	scenery
)

// piece is a body at rest, if it has a mesh, or else a zone that has no path.
type piece struct {
	mesh   *collision.Mesh
	oneWay bool
	pose   restingPose
	zone   collision.Zone
	leaf   geom.Leaf
}

// restingPose is the path of a body that does not move.
type restingPose struct {
	position mgl64.Vec3
	yaw      float64
}

// At implements collision.Path.
func (r restingPose) At(time.Duration) collision.Pose {
	return collision.Pose{Position: r.position, Yaw: r.yaw}
}

// Bounds implements collision.BoundedPath.
func (r restingPose) Bounds() collision.Volume {
	return collision.Volume{Min: r.position, Max: r.position}
}

func isStill(path collision.Path) bool {
	shuttle, ok := path.(collision.Shuttle)
	return path == nil || ok && shuttle.From == shuttle.To && shuttle.Spin == 0
}

func boxAt(mesh *collision.Mesh, pose collision.Pose) geom.Box {
	lo, hi := mesh.Bounds()
	return placedBox(lo, hi, pose)
}

func placedBox(lo, hi mgl64.Vec3, pose collision.Pose) geom.Box {
	box := geom.Nowhere()
	for _, corner := range [4]mgl64.Vec3{lo, hi, {lo[0], lo[1], hi[2]}, {hi[0], hi[1], lo[2]}} {
		box.Include(geom.From(pose.ToWorld(corner)))
	}
	return box
}

func (p *piece) box() geom.Box {
	if p.mesh != nil {
		return boxAt(p.mesh, p.pose.At(0))
	}
	half := halfOf(&p.zone).Vec3()
	return placedBox(half.Mul(-1), half, p.zone.At(0))
}

func halfOf(z *collision.Zone) geom.Vec {
	half := geom.From(z.Size).Scale(0.5)
	if z.Shape != components.BoxShape {
		half.Z = half.X
	}
	if z.Shape == components.SphereShape {
		half.Y = half.X
	}
	return half
}

func newWorld(level *collision.Level, l *layout) *world {
	w := &world{layout: l, level: level, slots: map[pieceKey]int{}}
	for i := range level.Bodies {
		w.setSwitch(i, !level.Bodies[i].Off)
	}
	for i := range level.Zones {
		if z := &level.Zones[i]; isStill(z.Path) {
			w.setZone(pieceKey{levelZone, uint64(i)}, *z, z.At(0))
		}
	}
	for i, v := range level.Water {
		w.setZone(pieceKey{levelWater, uint64(i)}, collision.Zone{Water: true, Size: v.Max.Sub(v.Min)}, collision.Pose{Position: v.Min.Add(v.Max).Mul(0.5)})
	}
	for i, z := range l.options.Ladders {
		z.Tag = collision.LadderTag
		w.setZone(pieceKey{listedLadder, uint64(i)}, z, z.At(0))
	}
	w.changed = nil
	w.floorless = l.options.Settings.Plane == components.TopDown && !w.hasFloorAt(l.options.PlaneAt)
	return w
}

func (w *world) hasFloorAt(y float64) bool {
	if w.level.Solid == nil {
		return false
	}
	lo, hi := w.bounds.Lo.Vec3(), w.bounds.Hi.Vec3()
	lo[1], hi[1] = y-w.climb, y+w.climb
	return slices.ContainsFunc(w.level.Solid.AppendTriangles(nil, lo, hi), func(t collision.Triangle) bool {
		return geom.From(t.B.Sub(t.A)).Cross(geom.From(t.C.Sub(t.A))).Unit().Y > w.walker.SlopeCos && t.A[1] >= lo[1] && t.A[1] <= hi[1]
	})
}

func (w *world) setSwitch(index int, on bool) {
	if index < 0 || index >= len(w.level.Bodies) || !isStill(w.level.Bodies[index].Path) {
		return
	}
	if key := (pieceKey{levelBody, uint64(index)}); on {
		w.setBody(key, &w.level.Bodies[index], w.level.Pose(index, 0))
	} else {
		w.set(key, nil)
	}
}

func (w *world) setBody(key pieceKey, b *collision.Body, at collision.Pose) {
	if b == nil || b.Mesh.Len() == 0 || !isSound(at) {
		w.set(key, nil)
		return
	}
	w.set(key, &piece{mesh: b.Mesh, oneWay: b.OneWay, pose: restingPose{at.Position, at.Yaw}})
}

func (w *world) setZone(key pieceKey, z collision.Zone, at collision.Pose) {
	if w.costOfZone(&z) == 1 && !w.isLadder(&z) || !isSound(at) || !geom.From(z.Size).Within(2*maxReach) {
		w.set(key, nil)
		return
	}
	z.Position, z.Yaw, z.Path, z.Data = at.Position, at.Yaw, nil, [4]float32{}
	w.set(key, &piece{zone: z})
}

func isSound(p collision.Pose) bool {
	return geom.From(p.Position).Within(maxReach) && math.Abs(p.Yaw) <= math.MaxFloat64
}

// set replaces a piece, or removes it if p is nil.
func (w *world) set(key pieceKey, p *piece) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if slot, found := w.slots[key]; found {
		old := &w.pieces[slot]
		if p != nil && p.mesh == old.mesh && p.oneWay == old.oneWay && p.pose == old.pose && p.zone == old.zone {
			return
		}
		w.changed = append(w.changed, old.box())
		w.tree.Remove(old.leaf)
		*old, w.free = piece{}, append(w.free, slot)
		delete(w.slots, key)
	}
	if p == nil {
		return
	}
	slot := len(w.pieces)
	if n := len(w.free); n > 0 {
		slot, w.free = w.free[n-1], w.free[:n-1]
	} else {
		w.pieces = append(w.pieces, piece{})
	}
	box := p.box()
	w.pieces[slot], w.slots[key] = *p, slot
	w.pieces[slot].leaf = w.tree.Add(box, slot)
	w.changed = append(w.changed, box)
}

func (w *world) takeChanges() (changed []geom.Box) {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed, w.changed = w.changed, nil
	return changed
}

func (w *world) hasChanges() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.changed) > 0
}

func (w *world) clone() *world {
	w.mu.Lock()
	defer w.mu.Unlock()
	c := &world{
		layout: w.layout, level: w.level, floorless: w.floorless, slots: map[pieceKey]int{},
		pieces: slices.Clone(w.pieces), free: slices.Clone(w.free), changed: slices.Clone(w.changed),
	}
	for key, slot := range w.slots {
		c.slots[key], c.pieces[slot].leaf = slot, c.tree.Add(c.pieces[slot].box(), slot)
	}
	return c
}

// near returns a level with the static geometry, and the pieces that are in a box now.
func (w *world) near(box geom.Box) *collision.Level {
	level := &collision.Level{Solid: w.level.Solid, Surfaces: w.level.Surfaces, Layers: w.level.Layers, OneWay: w.level.OneWay}
	w.mu.Lock()
	defer w.mu.Unlock()
	slots := w.tree.Find(nil, &box)
	slices.Sort(slots)
	for _, slot := range slots {
		if p := &w.pieces[slot]; p.mesh != nil {
			level.Bodies = append(level.Bodies, collision.Body{Mesh: p.mesh, OneWay: p.oneWay, Path: p.pose})
		} else {
			level.Zones = append(level.Zones, p.zone)
		}
	}
	return level
}

func (l *layout) isLadder(z *collision.Zone) bool {
	return !l.options.NoLadders && (z.Tag == collision.LadderTag || z.Tag == l.options.LadderTag && z.Tag != 0)
}

// costOfZone is infinite for water, which counts only where it is deep enough to swim in.
func (l *layout) costOfZone(z *collision.Zone) float64 {
	if z.Water {
		return math.Inf(1)
	}
	return l.costOf(func(c *Cost) bool { return c.Zone != "" && c.Zone == z.Name || c.Tag != 0 && c.Tag == z.Tag })
}

func (l *layout) costOf(applies func(*Cost) bool) float64 {
	cost := 1.0
	for i := range l.options.Costs {
		if applies(&l.options.Costs[i]) {
			cost = max(cost, l.options.Costs[i].Factor)
		}
	}
	return cost
}
