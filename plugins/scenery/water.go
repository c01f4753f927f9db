package scenery

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

// waterDrag is Bounce.Drag in water.
const waterDrag = 4

// waterAt returns how far the bottom of a ball is below the surface of the water that it is in, and the water's velocity.
func waterAt(level collision.Moment, centre mgl64.Vec3, radius float64) (depth float64, current mgl64.Vec3) {
	const thin = 0.001
	bottom := centre.Sub(mgl64.Vec3{0, radius, 0})
	if level.Level() == nil {
		return 0, current
	}
	for _, water := range level.Level().Water {
		if water.Min[1] -= radius + radius; water.Contains(bottom) {
			depth = max(depth, water.Max[1]-bottom[1])
		}
	}
	var few [8]*collision.Zone
	for _, zone := range level.Zones(few[:0], collision.Capsule{Position: bottom, Radius: thin, Height: radius + radius}, mgl64.Vec3{}, 0) {
		pose := zone.At(level.Time())
		if own := pose.Position[1] + float64(zone.Size[1]/2) - bottom[1]; zone.Water && own > depth {
			depth, current = own, pose.VelocityAt(centre)
		}
	}
	return depth, current
}

// float has any water that the object is in lift it, slow it and carry it along.
func (f *flying) float(level collision.Moment) {
	// An object that is this near to its waterline, in metres, and this slow, in m/s, has settled.
	const near, slow = 0.005, 0.05
	depth, current := waterAt(level, f.Position, f.radius)
	if depth <= 0 {
		return
	}
	f.drag, f.ground, f.Spin = max(f.drag, waterDrag), current, float64(f.Spin*exact.Exp(-float64(waterDrag*f.left)))
	if f.Gravity <= 0 || f.Buoyancy == 0 {
		return
	}
	height, own := f.radius+f.radius, f.Velocity.Sub(current)
	if f.Buoyancy > 1 && math.Abs(depth-height/f.Buoyancy) < near && exact.Len(own) < slow {
		f.Velocity, f.Spin, f.pull = current, 0, mgl64.Vec3{}
		return
	}
	// The lift is that at the end of the step, or a small object would bob ever higher.
	fullLift := float64(f.Gravity * f.Buoyancy)
	stiffness := fullLift / height
	pull := (float64(stiffness*(depth-float64(own[1]*f.left))) - f.Gravity) / (1 + float64(stiffness*f.left*f.left))
	f.pull[1] = min(max(pull, -f.Gravity), fullLift-f.Gravity)
}
