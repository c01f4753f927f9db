package collision

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Time returns the moment's world time.
func (m Moment) Time() time.Duration { return m.time }

// DeckUnder returns the moving or movable body that is the first thing under a place, within a reach.
func (m Moment) DeckUnder(place mgl64.Vec3, reach float64) (Hit, bool) {
	// A ball finds the deck of a character that stands at its edge, and starts clear of the floor.
	const radius, above = 0.2, 0.25
	hit, found := m.Sweep(Capsule{Position: place.Add(mgl64.Vec3{0, above, 0}), Radius: radius}, mgl64.Vec3{0, -above - reach, 0})
	return hit, found && hit.Body != nil && hit.Body.Path != nil
}

// Zones appends the zones that c touches as it moves by delta. The movement ends at the moment and
// lasted for took, while the zones moved too. The level's own zones come first, in order.
func (m Moment) Zones(dst []*Zone, c Capsule, delta mgl64.Vec3, took time.Duration) []*Zone {
	if m.level == nil || len(m.level.Zones) == 0 && m.level.added == nil || !c.isSound() || !geom.From(delta).Within(maxReach) {
		return dst
	}
	shape, way := geom.Standing(geom.From(c.Position), c.Radius, c.Height), geom.From(delta)
	var bounds geom.Box
	shape.BoundWay(way, &bounds)
	q := newQuery()
	defer q.release()
	m.level.zonesNear(q, &bounds, m.time-took, m.time)
	for _, z := range q.zones {
		local := shape
		local.Low = geom.From(z.At(m.time - took).ToLocal(shape.Low.Vec3()))
		end := geom.From(z.At(m.time).ToLocal(shape.Low.Add(way).Vec3()))
		if z.touches(&local, end.Sub(local.Low)) {
			dst = append(dst, z)
		}
	}
	return dst
}

// touches reports whether a capsule touches the zone on a way, in the zone's own space.
// It goes on by Newton's method, which cannot pass a convex shape.
func (z *Zone) touches(c *geom.Capsule, way geom.Vec) bool {
	const maxSteps = 64
	share := 0.0
	for range maxSteps {
		gap := z.gapToAxis(c.Low.AddScaled(way, share), c.Length)
		distance := gap.Len()
		if distance <= c.Radius+geom.Slack {
			return true
		}
		closing := -gap.Dot(way) / distance
		if closing <= 0 {
			return false
		}
		if share += (distance - c.Radius) / closing; share > 1 {
			return false
		}
	}
	return false
}

// gapToAxis returns the shortest way from the zone to the vertical segment that rises from low.
func (z *Zone) gapToAxis(low geom.Vec, length float64) geom.Vec {
	half := z.half()
	p := geom.Vec{X: low.X, Y: geom.Clamp(0, low.Y, low.Y+length), Z: low.Z}
	if z.Shape == components.SphereShape {
		return pastRadius(p, half.X)
	}
	gap := geom.Vec{X: past(p.X, half.X), Z: past(p.Z, half.Z)}
	if z.Shape == components.CylinderShape {
		gap = pastRadius(p.Flat(), half.X)
	}
	return gap.Raised(past(p.Y, half.Y))
}

// past returns how far x is outside the range from -limit to limit.
func past(x, limit float64) float64 { return math.Copysign(geom.Max(0, math.Abs(x)-limit), x) }

func pastRadius(p geom.Vec, radius float64) geom.Vec {
	length := p.Len()
	if length <= radius {
		return geom.Vec{}
	}
	return p.Scale(1 - radius/length)
}
