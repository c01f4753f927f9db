package contact

import (
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
)

// Characters can overlap without either having moved into the other: after a spawn, a teleport
// or a dismount. Such a touch is soft. The two drift apart, and either can walk through the other.

const (
	// softDepth is the least overlap, in metres, that begins a soft touch.
	softDepth = 0.02
	// Each character drifts at driftRate times the overlap a second, up to fastestDrift m/s. Both
	// drift by old samples, so a higher rate would leave a pair further apart than it need be.
	driftRate, fastestDrift = 3, 2
	// cage is how many characters can hold the self in a corner. While it touches so many, its soft
	// touches stay soft, so that the characters that spawned around it cannot hold it.
	cage = 2
	// With more than pile soft overlaps the self collides with no character, and drifts in
	// a direction of its own. So a move's cost does not grow with the size of the pile.
	pile = 16
	// sameSpot is the distance, in metres, within which positions are too coarse to give a side.
	sameSpot = 0.01
)

// overlaps reports whether the self would overlap a character that was so far apart from it.
func (s *Self) overlaps(met *Met, apart vec) bool {
	reach := motor.Reach(s.State.Capsule, met.Capsule, apart.Y) - softDepth
	return reach > 0 && apart.FlatDot(apart) < reach*reach
}

// sideOf returns the horizontal direction of a character. Two on the same spot get opposite directions.
func (s *Self) sideOf(id components.NetID, apart vec) vec {
	if s.Settings.Plane == components.SideScrolling && math.Abs(apart.X) <= sameSpot {
		return vec{X: math.Copysign(1, float64(id)-float64(s.ID))}
	}
	if apart.FlatDot(apart) > sameSpot*sameSpot {
		return apart.Flat().Unit()
	}
	return headingOf(id).Sub(headingOf(s.ID)).Unit()
}

// headingOf gives each ID a horizontal direction. The golden angle spreads any run of IDs evenly.
func headingOf(id components.NetID) vec {
	const goldenTurn = 0x9e3779b9
	sin, cos := exact.SinCos(float64(float64(uint32(id)*goldenTurn) * (360.0 / (1 << 32))))
	return vec{X: cos, Z: sin}
}

// measureDirectly is Met.measure for a touch whose remembered side does not count.
func (s *Self) measureDirectly(met *Met) {
	met.side = s.sideOf(met.ID, met.Apart)
	met.depth = met.Reach - flatLen(met.Apart)
	met.touching = met.depth > -2*touchMargin
	if met.soft && met.depth <= slop && s.Last.Touches[cage-1] == 0 {
		met.soft, met.overlap = false, overdue
	}
}

// arrivedInCage reports whether the self has appeared in the middle of a ring of characters, as
// earlier arrivals form around a spawn point. Those touches are soft too, even with no overlap.
func (s *Solver) arrivedInCage() bool {
	const ring = 3
	if len(s.touches) < ring || len(s.touches) >= len(s.Last.Touches) || s.Last.Touches[0] != 0 || geom.From(s.State.Velocity).Flat() != (vec{}) {
		return false
	}
	return !slices.ContainsFunc(s.touches, func(p pressing) bool { return p.Course.Velocity.FlatDot(p.side) < 0 })
}

// drift returns the velocity at which a soft touch moves the self.
func (s *Solver) drift(p *pressing) vec {
	if p.depth <= slop {
		return vec{}
	}
	p.overlap.run(s.Time)
	away := p.side.Neg()
	if p.overlap == overdue {
		// A wall may be square to the way out. Turning the way a little lets the self slide along the wall.
		const sin, cos = 0.28, 0.96
		away = away.Turned(sin, cos)
	} else if Outweighs(s.mass(), p.Mass) {
		return vec{}
	}
	if p.Course.Velocity.Flat() != (vec{}) {
		// Each of two who run the same way extrapolates the other without its drift, and so can find the other
		// ahead for ever. A bias that is opposite for the two parts them.
		const bias = 0.5
		away = away.AddScaled(s.sideOf(p.ID, vec{}), -float64(bias*p.depth)/p.Reach)
	}
	// Inside a crowd the pushes mostly cancel, so each is stronger.
	const fewTouches = 3
	return away.Scale(float64(p.depth*driftRate) * float64(max(len(s.touches)-fewTouches, 1)))
}

// leavePile returns the velocity at which the self drifts out of a pile. Speeds differ
// by ID, so that characters from one spawn point spread over a disc and not a ring.
func (s *Solver) leavePile() vec {
	const plasticTurn = 0xc13fa9a9
	share := float64(uint32(s.ID)*plasticTurn) / (1 << 32)
	return headingOf(s.ID).Scale(float64(fastestDrift * math.Sqrt(share)))
}

// limited shortens a vector to a length.
func limited(v vec, length float64) vec {
	if actual := v.Len(); actual > length {
		return v.Scale(length / actual)
	}
	return v
}
