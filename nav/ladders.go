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

// footOf returns the middle of the lower edge of a ladder's face. A ladder is a zone whose -Z face is climbed from inside.
func footOf(z *collision.Zone) geom.Vec {
	return geom.From(z.Position).AddScaled(geom.From(exact.Forward(z.Yaw)), z.Size[2]/2).Raised(float64(-z.Size[1] / 2))
}

// topOfStack returns the height that a climber reaches on a ladder, and on the ladders that go on from its top.
func (k *linker) topOfStack(z *collision.Zone) float64 {
	const mostTurn = 5 // degrees
	foot, facing := footOf(z), geom.From(exact.Forward(z.Yaw))
	top := foot.Y + z.Size[1]
	for grew := true; grew; {
		grew = false
		k.spend(time.Duration(20 * len(k.level.Zones)))
		for i := range k.level.Zones {
			next := &k.level.Zones[i]
			if !k.isLadder(next) || math.Abs(exact.Turn(z.Yaw, next.Yaw)) > mostTurn {
				continue
			}
			start := footOf(next)
			way := start.Sub(foot)
			inLine := math.Abs(cross(facing, way)) < next.Size[0]/2 && (k.isSideOn(facing) || math.Abs(way.FlatDot(facing)) <= 2*climbGap)
			// A climber's hands reach half its height.
			if inLine && start.Y-float64(k.walker.Height/2) < top && start.Y+next.Size[1] > top {
				top, grew = start.Y+next.Size[1], true
			}
		}
	}
	return top
}

// isSideOn reports whether a ladder that faces some way lies in a side-scroller's plane.
func (l *layout) isSideOn(facing geom.Vec) bool {
	return l.walker.Strip && math.Abs(facing.Z) > math.Abs(facing.X)
}

// ladder links the floors along a ladder with the floors above them, up to the top of its stack.
func (k *linker) ladder(z *collision.Zone) {
	k.spend(20 * time.Microsecond)
	radius, facing := k.walker.Radius, geom.From(exact.Forward(z.Yaw))
	foot, top := footOf(z), k.topOfStack(z)
	rungs := k.point(foot.AddScaled(facing, -radius-climbGap).Vec3())
	var stops []place
	if k.isSideOn(facing) {
		// Seen from the side, a ladder passes floors on its left and right.
		if math.Abs(z.Position[2]-k.options.PlaneAt) > float64(z.Size[2]/2)+radius+climbGap {
			return
		}
		rungs.X, facing = z.Position[0], geom.Vec{}
		beside := float64(z.Size[0]/2) + float64(1.6*radius)
		for _, offset := range [3]float64{0, -beside, beside} {
			for at := range k.floorsAt(rungs.Add(geom.Vec{X: offset})) {
				isKnown := slices.ContainsFunc(stops, func(s place) bool { return math.Abs(s.Y-at.Y) < k.climb && k.island(s.ref) == k.island(at.ref) })
				if !isKnown && at.Y >= foot.Y-float64(k.walker.Height/2) && at.Y <= top+float64(radius/2) {
					stops = append(stops, at)
				}
			}
		}
	} else {
		// A climber's hands reach half its height.
		low, hasLow := k.nearest(rungs.AddScaled(facing, -radius), float64(k.walker.Height/2)+radius)
		// Its rails may stand out over the floor at its top.
		over := geom.Vec{X: rungs.X, Y: top, Z: rungs.Z}.AddScaled(facing, 3*radius)
		high, hasHigh := k.nearest(over, 2*radius+k.climb)
		if !hasHigh {
			high, hasHigh = k.under(over.AddScaled(facing, radius), k.walker.Height)
		}
		if hasLow && hasHigh && low.Y >= foot.Y-float64(k.walker.Height/2) && high.Y <= top+float64(radius/2) {
			stops = append(stops, k.inside(low), k.inside(high))
		}
	}
	slices.SortStableFunc(stops, func(a, b place) int { return cmp.Compare(a.Y, b.Y) })
	for i, low := range stops {
		if low.Y >= foot.Y+z.Size[1] {
			break // the next ladder of the stack links the rest
		}
		for _, high := range stops[i+1:] {
			if high.Y-low.Y > k.climb && !k.hasClimb(low, high) && k.canClimb(low.Vec, high.Vec, rungs) {
				k.addClimb(low, high, rungs, facing)
				k.addClimb(high, low, rungs, facing)
			}
		}
	}
}

// hasClimb reports whether another ladder of a stack has linked two places.
func (k *linker) hasClimb(low, high place) bool {
	return slices.ContainsFunc(k.found.links, func(l *Link) bool { return l.From == low.Vec3() && l.To == high.Vec3() })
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
	level, lift := k.level.At(0, nil).Passing(k.options.Settings.Passes), float64(k.walker.Radius/2)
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
