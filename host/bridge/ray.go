package bridge

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// longestRay stands in for an infinite length, in metres.
const longestRay = 1e6

// hit is what a ray hit. entity is a character or a piece of scenery, or zero.
type hit struct {
	point, normal mgl64.Vec3
	distance      float64
	entity        key
	material      string
}

// cast sweeps a ball, which may have no radius, through the world as the page draws it.
func (b *bridge) cast() (isHit bool) {
	origin, way := mgl64.Vec3(b.args[0:3]), exact.Normalize(mgl64.Vec3(b.args[3:6]))
	length, radius, hitsCharacters := min(b.args[6], longestRay), b.args[7], b.args[8] != 0
	if !(length >= 0 && radius >= 0 && exact.Len(way) > 0) {
		return false
	}
	var wall collision.Hit
	if level := b.client.Level(); radius == 0 {
		wall, isHit = level.Ray(origin, way.Mul(length))
	} else {
		wall, isHit = level.Sweep(collision.Capsule{Position: origin.Sub(mgl64.Vec3{0, radius, 0}), Radius: radius}, way.Mul(length))
	}
	if isHit {
		length *= wall.Fraction
		b.hit = hit{point: wall.Point, normal: wall.Normal, distance: length, material: wall.Material}
		if wall.Body != nil && wall.Body.ID != 0 {
			piece, _ := systems.Find(b.app, wall.Body.ID)
			b.hit.entity = keyOf(piece)
		}
	}
	if !hitsCharacters {
		return isHit
	}
	own, _ := b.client.Character()
	ecs.Each(b.app, func(e ecs.Entity, shown *components.Shown) {
		state := ecs.Get[components.Movement](b.app, e)
		if e == own || state == nil {
			return
		}
		// The capsule is the points within its radius of an upright spine.
		size := state.Capsule
		low, tall := shown.Position.Add(mgl64.Vec3{0, size.Radius, 0}), max(0, size.Height-2*size.Radius)
		if distance := enterCapsule(origin.Sub(low), way, tall, size.Radius+radius); distance < length {
			centre := origin.Add(way.Mul(distance))
			spine := low.Add(mgl64.Vec3{0, min(max(centre[1]-low[1], 0), tall), 0})
			normal := exact.Normalize(centre.Sub(spine))
			length, isHit = distance, true
			b.hit = hit{point: spine.Add(normal.Mul(size.Radius)), normal: normal, distance: distance, entity: keyOf(e)}
		}
	})
	return isHit
}

// enterCapsule returns how far a point goes along a unit vector until it is within a radius
// of the spine from the origin up to a height. That is infinity if it never is.
func enterCapsule(from, way mgl64.Vec3, height, radius float64) float64 {
	// The point first touches the ball about one point of the spine: the point that is level with where it
	// enters the upright cylinder about the spine, or else the nearer end.
	level := from[1]
	if side := enterBall(mgl64.Vec3{from[0], 0, from[2]}, mgl64.Vec3{way[0], 0, way[2]}, radius); !math.IsInf(side, 1) {
		level += side * way[1]
	}
	return enterBall(from.Sub(mgl64.Vec3{0, min(max(level, 0), height), 0}), way, radius)
}

// enterBall returns the multiple of way that takes a point into a ball about the origin, or infinity.
func enterBall(from, way mgl64.Vec3, radius float64) float64 {
	outside, closing := from.Dot(from)-radius*radius, -from.Dot(way)
	if outside <= 0 {
		return 0
	}
	if discriminant := closing*closing - way.Dot(way)*outside; closing > 0 && discriminant >= 0 {
		return outside / (closing + math.Sqrt(discriminant))
	}
	return math.Inf(1)
}
