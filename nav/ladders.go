package nav

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// These match package ladder.
const (
	// climbSpeed is its default, in m/s.
	climbSpeed = 2.5
	// climbGap is between a climber and the wall, in metres.
	climbGap = 0.05
)

// ladder links the floors that a ladder serves. A ladder is a zone whose -Z face is climbed from inside.
func (k *linker) ladder(z *collision.Zone) {
	k.spend(20 * time.Microsecond)
	radius, facing := k.walker.Radius, geom.From(exact.Forward(z.Yaw))
	foot := geom.From(z.Position).AddScaled(facing, z.Size[2]/2).Raised(-z.Size[1] / 2)
	top := foot.Y + z.Size[1]
	rungs := k.point(foot.AddScaled(facing, -radius-climbGap).Vec3())
	var stops []place
	if k.walker.Strip && math.Abs(facing.Z) > math.Abs(facing.X) {
		// Seen from the side, a ladder passes floors on its left and right.
		if math.Abs(z.Position[2]-k.options.PlaneAt) > z.Size[2]/2+radius+climbGap {
			return
		}
		rungs.X, facing = z.Position[0], geom.Vec{}
		beside := z.Size[0]/2 + 1.6*radius
		for _, offset := range [3]float64{0, -beside, beside} {
			for at := range k.floorsAt(rungs.Add(geom.Vec{X: offset})) {
				isKnown := slices.ContainsFunc(stops, func(s place) bool { return math.Abs(s.Y-at.Y) < k.climb && k.island(s.ref) == k.island(at.ref) })
				if !isKnown && at.Y >= foot.Y-k.walker.Height/2 && at.Y <= top+radius/2 {
					stops = append(stops, at)
				}
			}
		}
	} else {
		// A climber's hands reach half its height.
		low, hasLow := k.nearest(rungs.AddScaled(facing, -radius), k.walker.Height/2+radius)
		// Its rails may stand out over the floor at its top.
		over := geom.Vec{X: rungs.X, Y: top, Z: rungs.Z}.AddScaled(facing, 3*radius)
		high, hasHigh := k.nearest(over, 2*radius+k.climb)
		if !hasHigh {
			high, hasHigh = k.under(over.AddScaled(facing, radius), k.walker.Height)
		}
		if hasLow && hasHigh && low.Y >= foot.Y-k.walker.Height/2 && high.Y <= top+radius/2 {
			stops = append(stops, k.inside(low), k.inside(high))
		}
	}
	slices.SortStableFunc(stops, func(a, b place) int { return cmp.Compare(a.Y, b.Y) })
	for i, low := range stops {
		for _, high := range stops[i+1:] {
			if high.Y-low.Y > k.climb && k.canClimb(low.Vec, high.Vec, rungs) {
				k.addClimb(low, high, rungs, facing)
				k.addClimb(high, low, rungs, facing)
			}
		}
	}
}

// inside moves a place off its polygon's rim, so that rounding cannot put it outside.
func (k *linker) inside(at place) place {
	var sum geom.Vec
	vertices := k.node(at.ref).Vertices
	for _, v := range vertices {
		sum = sum.Add(v.Sub(at.Vec).Flat())
	}
	at.Vec = k.point(at.AddScaled(sum.Unit(), graze*k.walker.Radius).Vec3())
	return at
}

// canClimb sweeps the capsule to the ladder, up it, and off it.
func (k *linker) canClimb(low, high, rungs geom.Vec) bool {
	// The capsule is a little thin, and clear of the floors.
	const thin = 0.9
	level, lift := k.level.At(0, nil).Passing(k.options.Settings.Passes), k.walker.Radius/2
	way := [4]geom.Vec{low, {X: rungs.X, Y: low.Y, Z: rungs.Z}, {X: rungs.X, Y: high.Y, Z: rungs.Z}, high}
	for i, to := range way[1:] {
		c := collision.Capsule{Position: way[i].Raised(lift).Vec3(), Radius: thin * k.walker.Radius, Height: k.walker.Height - lift}
		if _, hit := level.Sweep(c, to.Sub(way[i]).Vec3()); hit {
			return false
		}
	}
	return true
}

func (k *linker) addClimb(from, to place, rungs, facing geom.Vec) {
	const gettingOn = 0.5
	l := &Link{Kind: Ladder, From: from.Vec3(), To: to.Vec3(), Seconds: math.Abs(to.Y-from.Y)/climbSpeed + gettingOn, rungs: rungs, facing: facing}
	l.price(&k.options.Settings)
	k.found.links = append(k.found.links, l)
}
