package lagcomp

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// spineOf returns the centres of a capsule's two caps.
func spineOf(pose *systems.Pose) (low, high mgl64.Vec3) {
	low, high = pose.Position, pose.Position
	low[1] += pose.Capsule.Radius
	high[1] += max(pose.Capsule.Height-pose.Capsule.Radius, pose.Capsule.Radius)
	return low, high
}

func nearestOnSpine(pose *systems.Pose, to mgl64.Vec3) mgl64.Vec3 {
	low, high := spineOf(pose)
	return mgl64.Vec3{low[0], min(max(to[1], low[1]), high[1]), low[2]}
}

// touch returns the part of a character that is nearest to a point.
func touch(e ecs.Entity, pose *systems.Pose, from mgl64.Vec3) Hit {
	spine := nearestOnSpine(pose, from)
	normal := exact.Normalize(from.Sub(spine))
	return Hit{Character: e, Pose: *pose, Point: exact.AddScaled(spine, normal, pose.Capsule.Radius), Normal: normal}
}

// meet returns how far a sphere goes along a unit vector until it touches a capsule.
func meet(pose *systems.Pose, origin, way mgl64.Vec3, radius float64) (float64, bool) {
	radius += pose.Capsule.Radius
	if exact.Distance(origin, nearestOnSpine(pose, origin)) <= radius {
		return 0, true
	}
	low, high := spineOf(pose)
	first := min(enter(origin.Sub(low), way, radius), enter(origin.Sub(high), way, radius))
	// Seen from above, the trunk is a circle.
	trunk := enter(mgl64.Vec3{origin[0] - low[0], 0, origin[2] - low[2]}, mgl64.Vec3{way[0], 0, way[2]}, radius)
	if y := origin[1] + float64(trunk*way[1]); y >= low[1] && y <= high[1] {
		first = min(first, trunk)
	}
	return first, first <= farthest
}

// enter returns the multiple of way that takes a point from outside a ball about
// the origin to its surface, or infinity.
func enter(point, way mgl64.Vec3, radius float64) float64 {
	speedSquared := exact.Dot(way, way)
	nearest := -exact.Dot(point, way) / speedSquared
	miss := exact.AddScaled(point, way, nearest)
	if t := nearest - math.Sqrt((float64(radius*radius)-exact.Dot(miss, miss))/speedSquared); t >= 0 {
		return t
	}
	return math.Inf(1)
}
