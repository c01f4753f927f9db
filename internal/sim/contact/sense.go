package contact

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// These are a step's questions about the characters of its move's set.

// describe returns a character where the move meets it.
func (s *Solver) describe(c *world.Character) components.Other {
	var met Met
	s.Locate(c, s.Earlier(c), &met)
	position := s.Position.Add(met.Apart)
	if !met.touching {
		position.Y = met.Course.End().Y
	}
	_, velocity := c.InWorld(s.Level, s.Time)
	return components.Other{
		ID: c.ID, Position: position.Vec3(), Velocity: velocity.Vec3(), Yaw: c.YawAt(s.Level, s.Time),
		Capsule: c.Capsule, Mode: c.Mode, Layers: c.Layers, Teleports: c.Teleports,
	}
}

// Character returns another character of the set, or nil.
func (s *Solver) Character(id components.NetID) *world.Character {
	if s.Set == nil || id == s.ID {
		return nil
	}
	return s.Set.Find(id)
}

// Find returns one by its id.
func (s *Solver) Find(id components.NetID) (components.Other, bool) {
	if c := s.Character(id); c != nil {
		return s.describe(c), true
	}
	return components.Other{}, false
}

// Near returns those whose feet are within a distance of the self's as it is now,
// nearest first. They last until the next call.
func (s *Solver) Near(distance float64) []components.Other {
	s.near = s.near[:0]
	if s.Set == nil || !(distance >= 0) {
		return nil
	}
	here := geom.From(s.State.Position)
	away := func(o *components.Other) float64 { return geom.From(o.Position).Sub(here).Len2() }
	for _, c := range s.search.Within(s.Crowd, s.Set, here, distance) {
		if c.ID == s.ID {
			continue
		}
		if other := s.describe(c); away(&other) <= distance*distance {
			s.near = append(s.near, other)
		}
	}
	slices.SortFunc(s.near, func(a, b components.Other) int {
		return cmp.Or(cmp.Compare(away(&a), away(&b)), cmp.Compare(a.ID, b.ID))
	})
	return s.near
}

// Sweep returns the first that the self's capsule would touch on a way from where
// it is now, and the share of the way to it. It passes those that skip names.
func (s *Solver) Sweep(way mgl64.Vec3, skip func(components.Other) bool) (first components.Other, share float64, found bool) {
	d := geom.From(way)
	if s.Set == nil || !d.Within(world.Radius) {
		return first, 1, false
	}
	here, own := geom.From(s.State.Position), s.State.Capsule
	share = 1
	for _, c := range s.search.Within(s.Crowd, s.Set, here, flatLen(d)+own.Radius) {
		if c.ID == s.ID {
			continue
		}
		other := s.describe(c)
		at, touches := touchOnWay(own, other.Capsule, here.Sub(geom.From(other.Position)), d)
		if touches && (at < share || at == share && found && other.ID < first.ID) && (skip == nil || !skip(other)) {
			first = other
			share = at
			found = true
		}
	}
	return first, share, found
}

// touchOnWay returns the share of a way at which one upright cylinder first touches
// another. It starts at apart from the other, and must be heading into it.
func touchOnWay(own, other components.Capsule, apart, way vec) (share float64, touches bool) {
	reach := own.Radius + other.Radius + slop
	level := func(y float64) bool { return y <= other.Height && y >= -own.Height }
	if share, enters := motor.Enter(apart, way, reach); enters && level(apart.Y+float64(way.Y*share)) {
		return share, true
	}
	// Otherwise it can only come onto the head, or up under the feet.
	switch {
	case way.Y < 0 && apart.Y >= other.Height-slop:
		share = geom.Max(0, (other.Height-apart.Y)/way.Y)
	case way.Y > 0 && apart.Y <= slop-own.Height:
		share = geom.Max(0, (-own.Height-apart.Y)/way.Y)
	default:
		return 0, false
	}
	end := apart.AddScaled(way, share)
	return share, share < 1 && end.FlatDot(end) <= reach*reach
}
