package world

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/grid"
)

// This file chooses the characters of an owner's set: those that its state names,
// those that may block it, and those that its steps may sense.

const (
	// MaxMet is the most characters in an owner's set.
	MaxMet = 512
	// MetWithin is the widest gap, in metres, at which a blocker is worth sending.
	MetWithin = 8
	// Every blocker that is on course to pass within touchGap metres is chosen. Courses
	// change, so the next nearest are added until there are leastBlockers.
	touchGap      = 0.25
	leastBlockers = 12

	// An owner may leave its course at twice its gait's speed, and at least at leastDash m/s.
	leastDash = 12
	// sightSlack covers the rounding of a Coverage, and recallSlack how far a character
	// that has since turned or stopped was drawn from its course. Both are in metres.
	sightSlack, recallSlack = 0.5, 2
)

// Seeker is an owned character, for which a set is to be chosen.
type Seeker struct {
	ID       components.NetID
	Settings *components.Settings
	// Position and Velocity are in world space.
	Position, Velocity geom.Vec
	// Ahead is for how long from now the owner's moves may use the set.
	Ahead time.Duration
	// Named are the IDs in its predicted state. They may repeat, and need not be characters.
	Named []components.NetID
}

// Reason is why a character is in a set.
type Reason uint8

// The reasons, from the most important.
const (
	Named Reason = iota
	Blocking
	Sensed
)

// Chosen is a character for an owner's set.
type Chosen struct {
	Character *Character
	Reason    Reason
	// Gap, for a blocker, is how near the two capsules are on course to pass.
	Gap float64
	// Distance is how near the character can come to the centre of the set's coverage.
	Distance float64

	member int32
}

// Choose returns an owner's set, most important first, and the sphere in which the
// set has every character. The list is valid until the next search.
func (s *Search) Choose(c *Crowd, whole *Set, level *collision.Level, seeker *Seeker) ([]Chosen, replica.Coverage) {
	s.chosen = s.chosen[:0]
	s.taken = slices.Grow(s.taken[:0], len(c.members))[:len(c.members)]
	self, _ := whole.index(seeker.ID)
	s.taken[self] = true
	for _, id := range seeker.Named {
		if i, found := whole.index(id); found && !s.taken[i] {
			s.take(c, Chosen{member: int32(i), Reason: Named})
		}
	}
	if seeker.Settings.Blocks {
		s.chooseBlockers(c, seeker)
	}
	var coverage replica.Coverage
	if c.Sight > 0 {
		coverage = s.chooseSensed(c, level, seeker)
	}
	s.taken[self] = false
	for i := range s.chosen {
		if s.taken[s.chosen[i].member] = false; i >= MaxMet {
			coverage.Exclude(s.chosen[i].Distance)
		}
	}
	return s.chosen[:min(len(s.chosen), MaxMet)], coverage
}

func (s *Search) take(c *Crowd, chosen Chosen) {
	chosen.Character = c.members[chosen.member].Character
	s.taken[chosen.member] = true
	s.chosen = append(s.chosen, chosen)
}

func (s *Search) chooseBlockers(c *Crowd, seeker *Seeker) {
	seconds := seeker.Ahead.Seconds()
	own, travel := seeker.Settings.Capsule.Radius, float64(seeker.Velocity.Len()*seconds)
	// The first search finds all that are on course to touch. In a crowd it finds enough others too.
	limit := own + travel + MetWithin
	var touching int
	for distance := own + travel + touchGap; ; {
		s.collect(c, seeker.Position, distance, seconds)
		if touching = s.rankBlockers(c, seeker); len(s.near) >= leastBlockers || !(distance < limit) {
			break
		}
		if distance = min(distance+MetWithin/2, limit); len(s.near) < leastBlockers/4 {
			distance = limit // with so few, the search in between would not find enough either
		}
	}
	first := len(s.chosen)
	for _, near := range grid.Nearest(s.near, max(touching, leastBlockers)) {
		s.take(c, Chosen{member: near.Index, Reason: Blocking, Gap: float64(near.DistanceSquared)})
	}
	if touching > leastBlockers {
		slices.SortFunc(s.chosen[first:], func(a, b Chosen) int { return cmp.Or(cmp.Compare(a.Gap, b.Gap), cmp.Compare(a.member, b.member)) })
	}
}

// rankBlockers keeps the blockers in s.near, with the gap at which each will pass in
// place of its distance. It returns how many are on course to touch.
func (s *Search) rankBlockers(c *Crowd, seeker *Seeker) (touching int) {
	kept, seconds, own := s.near[:0], seeker.Ahead.Seconds(), seeker.Settings.Capsule
	for _, near := range s.near {
		other := &c.members[near.Index]
		if s.taken[near.Index] || !other.BlockedBy(seeker.Settings) {
			continue
		}
		apart, way := other.place.Sub(seeker.Position), other.velocity.Sub(seeker.Velocity).Scale(seconds)
		// The height that the two may share at any time counts, since either may land or jump.
		above := geom.Max(geom.Min(apart.Y, apart.Y+way.Y)-own.Height, -geom.Max(apart.Y, apart.Y+way.Y)-other.Capsule.Height)
		beside := nearestOnWay(apart.Flat(), way.Flat()) - own.Radius - other.Capsule.Radius
		gap := geom.Max(above, beside)
		if gap <= MetWithin {
			kept = append(kept, grid.Near{Index: near.Index, DistanceSquared: float32(gap)})
		}
		if gap <= touchGap {
			touching++
		}
	}
	s.near = kept
	return touching
}

// nearestOnWay returns how near a segment comes to the origin.
func nearestOnWay(from, way geom.Vec) float64 {
	if closing := -from.Dot(way); closing > 0 {
		from = from.AddScaled(way, geom.Min(1, closing/way.Len2()))
	}
	return from.Len()
}

// chooseSensed adds, nearest first, every character that can come into sight of
// any place that the owner may reach. It returns the sphere that it has searched.
func (s *Search) chooseSensed(c *Crowd, level *collision.Level, seeker *Seeker) replica.Coverage {
	seconds, recalled := seeker.Ahead.Seconds(), 0.0
	stray := float64(geom.Max(2*seeker.Settings.Gait.Speed, leastDash) * seconds)
	radius := c.Sight + sightSlack + stray + float64(seeker.Velocity.Len()*seconds/2)
	if c.Recalls {
		radius += recallSlack
		recalled = RecallFor(c.interval).Seconds()
	}
	coverage := replica.NewCoverage(seeker.Position.AddScaled(seeker.Velocity, seconds/2).Vec3(), radius)
	centre := geom.From(coverage.Centre())
	// A sample is extrapolated along a segment of limited length, which a deck may carry.
	distanceTo := func(m *member) float64 {
		course := m.CourseTo(level, c.middle)
		from, way := course.From.AddScaled(course.Velocity, -recalled), course.Velocity.Scale(recalled+m.GoesOn.Seconds())
		return nearestOnWay(from.Sub(centre), way) - m.Capsule.Radius - float64(m.deckSpeed*seconds)
	}
	first := len(s.chosen)
	for i := range first {
		s.chosen[i].Distance = distanceTo(&c.members[s.chosen[i].member])
	}
	s.collect(c, centre, radius, math.Max(recalled+MaxAhead.Seconds(), seconds))
	for _, near := range s.near {
		if s.taken[near.Index] {
			continue
		}
		if distance := distanceTo(&c.members[near.Index]); distance <= radius {
			s.take(c, Chosen{member: near.Index, Reason: Sensed, Distance: distance})
		}
	}
	slices.SortFunc(s.chosen[first:], func(a, b Chosen) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.member, b.member))
	})
	return coverage
}
