package collision

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// SweepDuring is Sweep for a movement that begins at the moment and lasts for took, while bodies move.
// A capsule with no radius is a ray. A hit on a body that moves is where the body is at the moment.
func (m Moment) SweepDuring(c Capsule, delta mgl64.Vec3, took time.Duration) (first Hit, found bool) {
	if m.level == nil || !c.isSound() || !geom.From(delta).Within(maxReach) {
		return m.Sweep(c, delta)
	}
	q := newQuery()
	defer q.release()
	var bounds geom.Box
	shape := geom.Standing(geom.From(c.Position), c.Radius, c.Height)
	shape.BoundWay(geom.From(delta), &bounds)
	q.near = slices.DeleteFunc(m.level.BodiesNear(q.near[:0], volumeOf(&bounds), m.time, m.time+took), func(i int) bool {
		from, to := m.level.Pose(i, m.time), m.level.Pose(i, m.time+took)
		return from.Position == to.Position && from.Yaw == to.Yaw
	})
	still := m
	still.without = q.near
	first, found = still.Sweep(c, delta)
	for _, i := range q.near {
		alone := m
		alone.solid, alone.only = nil, i+1
		end := m.level.Pose(i, m.time).ToWorld(m.level.Pose(i, m.time+took).ToLocal(c.Position.Add(delta)))
		if hit, met := alone.Sweep(c, end.Sub(c.Position)); met && (!found || hit.Fraction < first.Fraction) {
			first, found = hit, true
		}
	}
	return first, found
}
