package collision

import (
	"fmt"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// BoundedPath is a Path that says where it can go. A move or a query then pays nothing for a body or
// zone that is far away. Shuttle implements it.
type BoundedPath interface {
	Path
	// Bounds returns a box that holds Pose.Position at every time.
	Bounds() Volume
}

// Bounds implements BoundedPath.
func (s Shuttle) Bounds() Volume {
	box := geom.Box{Lo: geom.From(s.From), Hi: geom.From(s.From)}
	box.Include(geom.From(s.To))
	return volumeOf(&box)
}

func volumeOf(b *geom.Box) Volume { return Volume{b.Lo.Vec3(), b.Hi.Vec3()} }

func (v Volume) box() geom.Box { return geom.Box{Lo: geom.From(v.Min), Hi: geom.From(v.Max)} }

// checkBounds reports a pose that is outside the bounds which its path states.
func checkBounds(path Path, pose *Pose, t time.Duration) error {
	bounded, ok := path.(BoundedPath)
	if !ok {
		return nil
	}
	box := bounded.Bounds().box()
	box.Grow(geom.Slop)
	if !box.Lo.Within(2*maxReach) || !box.Hi.Within(2*maxReach) || !volumeOf(&box).Contains(pose.Position) {
		return fmt.Errorf("its Path has Bounds %v, want finite ones that hold %v, where it is at %v", bounded.Bounds(), pose.Position, t)
	}
	return nil
}

// along returns a box that holds another, wherever a path takes its origin.
func along(path Path, swept geom.Box) geom.Box {
	bounded, ok := path.(BoundedPath)
	if !ok {
		return geom.Everywhere()
	}
	box := swept.Plus(bounded.Bounds().box())
	box.Grow(geom.Slack)
	return box
}

func (b *Body) bounds() geom.Box {
	if b.Path == nil {
		return *b.Mesh.tree().Bounds()
	}
	return along(b.Path, b.Mesh.tree().Swept())
}

// Additions are bodies and zones that have been put over a level during play. Package scenery provides
// them. Their indexes follow the indexes of the level's own bodies.
type Additions interface {
	// Near appends, in rising order, the indexes of at least the additions that are in a
	// volume between two world times.
	Near(dst []int, v Volume, from, to time.Duration) []int
	// Body and Zone return nil unless the index is a body, or a zone.
	Body(index int) *Body
	Zone(index int) *Zone
	// Exists reports whether the index is anything at a world time.
	Exists(index int, t time.Duration) bool
}

// index is the broad phase of a level's own bodies and zones.
type index struct{ bodies, zones geom.BoxTree }

// Indexed returns a copy of a valid level whose queries find the bodies and zones near a
// place without visiting the rest. Servers and clients make theirs by themselves.
func (l *Level) Indexed() *Level { return l.With(nil) }

// With is Indexed for a level that also has additions.
func (l *Level) With(added Additions) *Level {
	with := *l
	with.added = added
	if with.index != nil {
		return &with
	}
	with.index = new(index)
	for i := range l.Bodies {
		with.index.bodies.Add(l.Bodies[i].bounds(), i)
	}
	for i := range l.Zones {
		with.index.zones.Add(l.Zones[i].bounds(), i)
	}
	return &with
}

// Body returns Bodies[index], or nil. Movement.Deck is an index plus one.
func (l *Level) Body(index int) *Body {
	switch {
	case l == nil || index < 0:
		return nil
	case index < len(l.Bodies):
		return &l.Bodies[index]
	case l.added != nil:
		return l.added.Body(index)
	}
	return nil
}

// BodiesNear appends, in rising order, the indexes of at least the bodies that are in a volume between two world
// times. It includes each of the level's own bodies that is ever in the volume, whether on or off.
func (l *Level) BodiesNear(dst []int, v Volume, from, to time.Duration) []int {
	box := v.box()
	if l.index != nil {
		start := len(dst)
		dst = l.index.bodies.Find(dst, &box)
		slices.Sort(dst[start:])
	}
	for i := 0; l.index == nil && i < len(l.Bodies); i++ {
		if bounds := l.Bodies[i].bounds(); bounds.Meets(&box) {
			dst = append(dst, i)
		}
	}
	if l.added == nil {
		return dst
	}
	kept := len(dst)
	dst = l.added.Near(dst, v, from, to)
	for _, i := range dst[kept:] {
		if l.added.Body(i) != nil {
			dst[kept] = i
			kept++
		}
	}
	return dst[:kept]
}

// zonesNear is BodiesNear for zones, which it leaves in the query.
func (l *Level) zonesNear(q *query, box *geom.Box, from, to time.Duration) {
	q.zones = q.zones[:0]
	q.near = q.near[:0]
	if l.index != nil {
		q.near = l.index.zones.Find(q.near, box)
		slices.Sort(q.near)
	}
	for i := 0; l.index == nil && i < len(l.Zones); i++ {
		q.near = append(q.near, i)
	}
	for _, i := range q.near {
		q.zones = append(q.zones, &l.Zones[i])
	}
	if l.added == nil {
		return
	}
	q.near = l.added.Near(q.near[:0], volumeOf(box), from, to)
	for _, i := range slices.Backward(q.near) { // indexes fall as pieces are made
		if zone := l.added.Zone(i); zone != nil && l.added.Exists(i, to) {
			q.zones = append(q.zones, zone)
		}
	}
}
