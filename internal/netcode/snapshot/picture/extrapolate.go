package picture

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// Extrapolate carries a character on in a straight line for at most limit, up to
// the first thing in its way.
func (v *View) Extrapolate(seen *Seen, grounded bool, limit time.Duration) {
	if grounded && v.Format.ModeIn(v.Span.From) != components.Walking {
		seen.Velocity[1] = 0 // it has just landed, so the fall between its last samples is over
	}
	travel := exact.Scale(seen.Velocity, min(v.Overdue, limit).Seconds())
	probe := collision.Capsule{Position: seen.Position, Radius: seen.Capsule.Radius, Height: seen.Capsule.Height}
	if grounded {
		// A ball at the capsule's middle clears the floor and steps that a walker follows.
		probe.Position[1] += float64(probe.Height/2) - probe.Radius
		probe.Height = 0
	}
	hit, blocked := v.World.At(v.WorldTime).Sweep(probe, travel)
	if blocked {
		travel = exact.Scale(travel, hit.Fraction)
	}
	if grounded && travel[1] < 0 {
		// The slope that it was going down may have ended. A thinner ball clears a wall that it leans on.
		foot := collision.Capsule{Position: seen.Position.Add(mgl64.Vec3{travel[0], 0, travel[2]}), Radius: float64(seen.Capsule.Radius * 0.9)}
		if floor, met := v.World.At(v.WorldTime).Sweep(foot, mgl64.Vec3{0, travel[1], 0}); met {
			travel[1] = float64(travel[1] * floor.Fraction)
		}
	}
	seen.Position = seen.Position.Add(travel)
	if blocked || v.Overdue > limit {
		seen.Velocity = mgl64.Vec3{}
	}
}
