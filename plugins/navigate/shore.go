package navigate

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/nav"
)

// shoreWithin is how far a swimmer looks for a way out of the water, in metres.
const shoreWithin = 48

// chooseShore gives a swimmer that is off the mesh a shore, which it keeps through its leaps until it stands or is stuck.
func (n *navigator) chooseShore(f *follower) {
	switch mode := f.state.Mode; {
	case f.mesh == nil, mode != components.Swimming && mode != components.Falling:
		f.shore, f.hasShore = mgl64.Vec3{}, false
	case mode == components.Swimming && f.path.Status == nav.OffMesh && (!f.hasShore || f.status == Stuck):
		if ground, found := n.findShore(f); found {
			f.shore, f.hasShore = ground, true
		}
	}
}

// findShore returns the nearest ground that a swimmer can get onto, in a straight line. The very nearest may be a quay.
func (n *navigator) findShore(f *follower) (ground mgl64.Vec3, found bool) {
	// It looks round points on rings that are so many metres apart.
	const spacing, pointsOnARing = 4, 16
	if near, ok := f.mesh.Nearest(f.state.Position, spacing); ok && n.canLandAt(f, near) {
		return near, true
	}
	nearest := math.Inf(1)
	for radius := float64(spacing); radius <= shoreWithin && !found; radius += spacing {
		for i := range pointsOnARing {
			point := exact.AddScaled(f.state.Position, exact.Forward(360.0/pointsOnARing*float64(i)), radius)
			near, ok := f.mesh.Nearest(point, max(spacing, radius/4))
			if away := apart(near, f.state.Position); ok && away < nearest && n.canLandAt(f, near) {
				ground, found, nearest = near, true, away
			}
		}
	}
	return ground, found
}

// canLandAt reports whether ground is low enough for a swimmer, with nothing in the way of its head.
func (n *navigator) canLandAt(f *follower, ground mgl64.Vec3) bool {
	s, from := f.settings, f.state.Position
	climb := s.StepHeight
	if !n.config.Options.NoJumps && s.Gravity > 0 {
		const sure = 0.85 // of a leap's height
		climb = max(climb, sure*s.WaterJumpSpeed*s.WaterJumpSpeed/(2*s.Gravity))
	}
	if ground[1]-from[1] > climb {
		return false
	}
	head := collision.Capsule{Position: from, Radius: f.state.Capsule.Radius / 2}
	head.Position[1] += f.state.Capsule.Height - float64(3*head.Radius)
	_, blocked := n.level().Passing(s.Passes).Sweep(head, ground.Sub(from))
	return !blocked
}
