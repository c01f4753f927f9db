package easing

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

const (
	// leastStep is the lowest riser that counts, in metres.
	leastStep = 0.02
	// gentlest is the least gradient, beyond the floor's own, that can be a step.
	gentlest = 0.1
	// blur is for how many seconds before and after a step a proxy is drawn climbing
	// it, in a straight line from one snapshot to the next.
	blur = 0.05
	// diagonal is the sine of 45 degrees.
	diagonal = math.Sqrt2 / 2
)

// spokes are the ways in which the ground is felt, after the middle.
var spokes = [...]mgl64.Vec3{
	{}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1},
	{diagonal, 0, diagonal}, {diagonal, 0, -diagonal}, {-diagonal, 0, diagonal}, {-diagonal, 0, -diagonal},
}

// stepBetween returns how much of a walker's rise from one frame to the next is owed
// to a step. It goes by the level's shape, which is all that a proxy knows.
func (c *character) stepBetween(from, to mgl64.Vec3) float64 {
	way := to.Sub(from)
	if math.Abs(way[1]) < unseen || c.followsFloor(way, to) {
		return 0
	}
	var room [len(spokes)]collision.Hit
	ground := c.feel(from, to, room[:0])
	if !c.hasRiser(ground) {
		return 0
	}
	if c.State.Deck != 0 {
		way = exact.AddScaled(way, c.deckVelocity(ground), -c.Delta.Seconds())
	}
	if max(math.Abs(way[0]), math.Abs(way[2])) < unseen {
		return 0 // a jump: a proxy counts as walking until the first snapshot in the air
	}
	return unexplained(way, ground...)
}

// followsFloor reports whether a way rises about as the floor at its end does, as nearly every way does.
func (c *character) followsFloor(way, to mgl64.Vec3) bool {
	normal, found := c.Floor(c.Character, to)
	run := math.Sqrt(exact.Mul(way[0], way[0]) + exact.Mul(way[2], way[2]))
	return found && math.Abs(unexplained(way, collision.Hit{Normal: normal})) < exact.Mul(gentlest, run)
}

// feel appends the ground under and around a walker's way.
func (c *character) feel(from, to mgl64.Vec3, ground []collision.Hit) []collision.Hit {
	// The round foot meets a step a radius off, and the step may lie between two spokes.
	footing := exact.Mul(c.State.Capsule.Radius, 1.1)
	radius := footing + exact.Mul(exact.Distance(from, to), 0.5) + exact.Mul(exact.Len(c.State.Velocity), blur)
	above := c.Settings.StepHeight + footing
	middle := exact.Lerp(from, to, 0.5).Add(mgl64.Vec3{0, above, 0})
	for _, spoke := range spokes {
		if hit, found := c.Ground(exact.AddScaled(middle, spoke, radius), above+above, c.Settings); found {
			ground = append(ground, hit)
		}
	}
	return ground
}

// hasRiser reports whether the ground is at heights that its slopes do not join.
func (c *character) hasRiser(ground []collision.Hit) bool {
	for i := 1; i < len(ground); i++ {
		// A spoke may span two steps of a flight.
		riser := math.Abs(unexplained(ground[i].Point.Sub(ground[0].Point), ground[0], ground[i]))
		if riser > leastStep && riser <= c.Settings.StepHeight+c.Settings.StepHeight {
			return true
		}
	}
	return false
}

func (c *character) deckVelocity(ground []collision.Hit) mgl64.Vec3 {
	for _, hit := range ground {
		if hit.Body != nil && hit.Body.Path != nil {
			return hit.Body.Path.At(c.Time).VelocityAt(hit.Point)
		}
	}
	return mgl64.Vec3{}
}

// unexplained returns the part of a way's rise that no mix of level ground and these slopes gives.
func unexplained(way mgl64.Vec3, slopes ...collision.Hit) float64 {
	var least, most float64
	for _, slope := range slopes {
		rise := -exact.Dot(slope.Normal, mgl64.Vec3{way[0], 0, way[2]}) / slope.Normal[1]
		least = min(least, rise)
		most = max(most, rise)
	}
	return way[1] - min(max(way[1], least), most)
}
