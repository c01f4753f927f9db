package world

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/grid"
)

const (
	// MaxMet is how many characters an owner's set holds.
	MaxMet = 12
	// MetWithin is how near a character that blocks must be heading, to be in an owner's set.
	MetWithin = 8

	crowdCell = 2
	// maxDrift keeps one very fast character from widening everybody's search.
	maxDrift = 1
)

// Crowd finds the characters of the server's newest whole set by place.
type Crowd struct {
	// Sight is from how far away plugins ask about characters. Unless it is zero,
	// those that do not block can be met too.
	Sight float64

	characters []*Character
	// places are where each will be half way to the next snapshot, and flat are those at height zero.
	places, velocities []geom.Vec
	flat               []mgl64.Vec3
	grid               grid.Grid
	// widest is the largest radius, and drift how far any gets from its place.
	widest, drift float64
}

// Index files a whole set, which is used from now for one interval.
func (c *Crowd) Index(set *Set, level *collision.Level, now, interval time.Duration) {
	c.characters = set.Characters
	if len(c.characters) == 0 {
		return
	}
	c.places = c.places[:0]
	c.velocities = c.velocities[:0]
	c.flat = c.flat[:0]
	c.widest = 0
	var fastest float64
	middle := now + interval/2
	for _, other := range set.Characters {
		place, velocity := other.InWorld(level, middle)
		c.places = append(c.places, place)
		c.velocities = append(c.velocities, velocity)
		c.flat = append(c.flat, place.Flat().Vec3())
		c.widest = geom.Max(c.widest, other.Capsule.Radius)
		fastest = geom.Max(fastest, velocity.FlatDot(velocity))
	}
	c.drift = min(float64(math.Sqrt(fastest)*interval.Seconds()), maxDrift)
	c.grid.Cell = crowdCell
	c.grid.Fill(c.flat)
}

// Search is the memory that one goroutine needs to find characters.
type Search struct {
	near   []grid.Near
	found  []*Character
	chosen []Chosen
}

// Within returns at least the characters of a set whose capsules come within a
// distance of a point, seen from above. They last until the next search.
func (s *Search) Within(c *Crowd, set *Set, point geom.Vec, distance float64) []*Character {
	if !set.Whole || len(set.Characters) == 0 {
		return set.Characters
	}
	s.near = c.grid.Within(s.near[:0], point.Flat().Vec3(), distance+c.widest+c.drift)
	s.found = s.found[:0]
	for _, near := range s.near {
		s.found = append(s.found, c.characters[near.Index])
	}
	return s.found
}

// Seeker is an owned character, for which a set is to be chosen.
type Seeker struct {
	ID       components.NetID
	Settings *components.Settings
	// Position and Velocity are in the world.
	Position, Velocity geom.Vec
	// Ahead is how long from now its owner's moves will name the set.
	Ahead time.Duration
	// Kept is a character that it meets however far away, or zero.
	Kept components.NetID
}

// Chosen is a character that an owner is to meet.
type Chosen struct {
	Character *Character
	// Gap is how near it is heading to pass.
	Gap float64
}

// Choose returns those that are heading to pass nearest. They last until the next search.
func (s *Search) Choose(c *Crowd, whole *Set, seeker *Seeker) []Chosen {
	s.chosen = s.chosen[:0]
	if kept := whole.Find(seeker.Kept); kept != nil && kept.ID != seeker.ID {
		s.chosen = append(s.chosen, Chosen{Character: kept})
	}
	within := c.Sight
	if seeker.Settings.Blocks {
		within = max(within, MetWithin)
	}
	if within == 0 {
		return s.chosen
	}
	within += seeker.Settings.Capsule.Radius + c.widest
	// Two who run at each other are found in time.
	limit := within + min(float64(2*seeker.Velocity.Len()*seeker.Ahead.Seconds()), 2*MetWithin)
	// In a crowd, the nearest few metres hold more than enough.
	for radius := min(2.0*crowdCell, limit); ; radius = min(2*radius, limit) {
		s.near = c.grid.Within(s.near[:0], seeker.Position.Flat().Vec3(), radius)
		s.rank(c, seeker, within)
		if len(s.near) >= 2*MaxMet || radius == limit {
			break
		}
	}
	for _, near := range grid.Nearest(s.near, MaxMet-len(s.chosen)) {
		other := c.characters[near.Index]
		s.chosen = append(s.chosen, Chosen{other, math.Sqrt(float64(near.DistanceSquared)) - other.Capsule.Radius - seeker.Settings.Capsule.Radius})
	}
	return s.chosen
}

// rank keeps those found that the seeker can meet, with how near each will pass.
func (s *Search) rank(c *Crowd, seeker *Seeker, within float64) {
	kept, seconds := s.near[:0], seeker.Ahead.Seconds()
	for _, near := range s.near {
		other := c.characters[near.Index]
		if other.ID == seeker.ID || other.ID == seeker.Kept || c.Sight == 0 && !other.BlockedBy(seeker.Settings) {
			continue
		}
		apart := c.places[near.Index].Sub(seeker.Position)
		way := c.velocities[near.Index].Sub(seeker.Velocity).Scale(seconds)
		if closing := -apart.Dot(way); closing > 0 {
			apart = apart.AddScaled(way, geom.Min(1, closing/way.Len2()))
		}
		if apart.Len2() <= within*within {
			kept = append(kept, grid.Near{Index: near.Index, DistanceSquared: float32(apart.Len2())})
		}
	}
	s.near = kept
}
