package game

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

// lift is a piston that sinks into the ground, so nobody can be caught under it.
func lift() collision.Geometry {
	return plot{-1.5, -1.5, 1.5, 1.5}.block(-deckHeight-0.5, 0, MaterialLift)
}

// liftPath waits at each end, and eases between them.
type liftPath struct{}

const (
	liftWait   = 1500 * time.Millisecond
	liftTravel = 2500 * time.Millisecond
	liftLeg    = liftWait + liftTravel
)

// At implements collision.Path.
func (liftPath) At(t time.Duration) collision.Pose {
	from, to := vec{6.5, 0.1, 0}, vec{6.5, deckHeight, 0}
	if t/liftLeg%2 == 1 {
		from, to = to, from
	}
	share := max(0, t%liftLeg-liftWait).Seconds() / liftTravel.Seconds()
	sin, cos := exact.SinCos(exact.Mul(180, share))
	const halfPi = 1.5707963267948966
	return collision.Pose{
		Position: exact.Lerp(from, to, exact.Mul(0.5, 1-cos)),
		Velocity: exact.Scale(to.Sub(from), sin*halfPi/liftTravel.Seconds()),
	}
}

// turntable spins over the pit, a short jump from its edge.
func turntable() collision.Geometry {
	disc := collision.Must(collision.Cylinder(vec{0, -0.5, 0}, 4.2, 0.5, 16))
	post := plot{2, -0.3, 2.6, 0.3}.block(0, 1.2, MaterialCrate)
	return slices.Concat(disc.WithMaterial(MaterialTurntable), post, post.Turned(180))
}

var turntablePath = collision.Shuttle{From: vec{15, 0, -15}, To: vec{15, 0, -15}, Spin: 25}
