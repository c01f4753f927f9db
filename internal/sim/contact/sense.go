package contact

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// MaxNear is the most characters that Near returns.
const MaxNear = 256

// rangeSlack keeps a character that a move has touched in range, with a Sight of zero.
const rangeSlack = 2 * touchMargin

// guestLag is more than the time between a character's snapshot and the pose at which a listen server draws it.
const guestLag = 200 * time.Millisecond

// Seer moves a character from where a move collides with it to where the move's player saw it.
// The queries take a nil Seer to leave characters in the present.
type Seer interface {
	Seen(c *world.Character, other *components.Other)
}

// Describe returns a character as a step senses it.
func (s *Solver) Describe(c *world.Character, seer Seer) components.Other {
	var met Met
	s.Locate(c, &met)
	position := s.Position.Add(met.Apart)
	if !met.touching {
		position.Y = met.Course.End().Y
	}
	_, velocity := c.InWorld(s.Level, s.Time)
	s.described = components.Other{
		ID: c.ID, Position: position.Vec3(), Velocity: velocity.Vec3(), Yaw: c.YawAt(s.Level, s.Time),
		Capsule: c.Capsule, Mode: c.Mode, Layers: c.Layers, Teleports: c.Teleports,
	}
	if seer != nil {
		seer.Seen(c, &s.described)
	}
	return s.described
}

// Character returns another character of the set, or nil.
func (s *Solver) Character(id components.NetID) *world.Character {
	if s.Set == nil || id == s.ID {
		return nil
	}
	return s.Set.Find(id)
}

// around returns at least the characters whose capsules are within a horizontal distance of the self as it is now.
func (s *Solver) around(distance float64, seer Seer) []*world.Character {
	at := s.Time
	if seer != nil && len(s.Crowd.Guests) > 0 {
		at -= guestLag // this only widens the search
	}
	return s.search.Within(s.Crowd, s.Set, geom.From(s.State.Position), distance, at)
}

// mayReach reports whether another character may be within that distance. It costs far less than Describe.
func (s *Solver) mayReach(c *world.Character, distance float64, seer Seer) bool {
	if c.ID == s.ID || seer != nil {
		return c.ID != s.ID
	}
	course := c.CourseTo(s.Level, s.Time)
	apart, reach := course.From.Sub(geom.From(s.State.Position)), distance+c.Capsule.Radius+float64(flatLen(course.Velocity)*course.Seconds)+slop
	return apart.FlatDot(apart) <= reach*reach
}

// appendNear appends the characters whose feet are within a distance of the self's, in no order.
func (s *Solver) appendNear(near []components.Other, distance float64, seer Seer) []components.Other {
	for _, c := range s.around(distance, seer) {
		if !s.mayReach(c, distance, seer) {
			continue
		}
		if other := s.Describe(c, seer); s.away(&other) <= distance*distance {
			near = append(near, other)
		}
	}
	return near
}

// away returns the squared distance between a character's foot and the self's, as it is now.
func (s *Solver) away(other *components.Other) float64 {
	return geom.From(other.Position).Sub(geom.From(s.State.Position)).Len2()
}

// InRange reports whether the gap between the self's capsule and a character's is within the crowd's Sight.
// Every owner's set has those characters, whatever its round trip. With no Sight it has only blockers.
func (s *Solver) InRange(c *world.Character, other *components.Other) bool {
	own, apart := s.State.Capsule, geom.From(other.Position).Sub(geom.From(s.State.Position))
	gap := vec{
		X: geom.Max(flatLen(apart)-own.Radius-other.Capsule.Radius, 0),
		Y: geom.Max(geom.Max(apart.Y-own.Height, -apart.Y-other.Capsule.Height), 0),
	}
	return gap.Len() <= s.Crowd.Sight+rangeSlack && (s.Crowd.Sight > 0 || c.BlockedBy(s.Settings))
}

// Near returns the characters whose feet are within a distance of the self's, nearest first. The distance
// is limited to the crowd's Sight, for the server's own moves too. The result is valid until the next call.
func (s *Solver) Near(distance float64, seer Seer) []components.Other {
	s.near = s.near[:0]
	if s.Set == nil || !(distance >= 0) {
		return nil
	}
	s.near = s.appendNear(s.near, geom.Min(distance, s.Crowd.Sight), seer)
	slices.SortFunc(s.near, func(a, b components.Other) int {
		return cmp.Or(cmp.Compare(s.away(&a), s.away(&b)), cmp.Compare(a.ID, b.ID))
	})
	return s.near[:min(len(s.near), MaxNear)]
}

// Complete reports whether Near would return every character within a distance.
func (s *Solver) Complete(distance float64, seer Seer) bool {
	if s.Set == nil || !(distance <= s.Crowd.Sight) || !s.Set.Whole && !s.Set.Coverage.Contains(s.State.Position, distance) {
		return false
	}
	if len(s.Set.Characters) <= MaxNear {
		return true
	}
	s.counted = s.appendNear(s.counted[:0], distance, seer)
	return len(s.counted) <= MaxNear
}

// Sweep returns the first character in range that the self's capsule would touch on a way from where it
// is now, and the share of the way to that character. It passes those for which skip is true.
func (s *Solver) Sweep(way mgl64.Vec3, skip func(components.Other) bool, seer Seer) (first components.Other, share float64, found bool) {
	d := geom.From(way)
	if s.Set == nil || !d.Within(world.Radius) {
		return first, 1, false
	}
	here, own := geom.From(s.State.Position), s.State.Capsule
	share = 1
	distance := geom.Min(flatLen(d), s.Crowd.Sight+rangeSlack) + own.Radius
	for _, c := range s.around(distance, seer) {
		if !s.mayReach(c, distance, seer) {
			continue
		}
		other := s.Describe(c, seer)
		at, touches := touchOnWay(own, other.Capsule, here.Sub(geom.From(other.Position)), d)
		if touches && (at < share || at == share && found && other.ID < first.ID) && s.InRange(c, &other) && (skip == nil || !skip(other)) {
			first = other
			share = at
			found = true
		}
	}
	return first, share, found
}

// touchOnWay returns the share of a way at which a moving upright cylinder first touches a still
// one. apart is its start relative to the still cylinder. Moving away is no touch.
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
