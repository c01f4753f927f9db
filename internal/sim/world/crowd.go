package world

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/grid"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

const (
	crowdCell = 2
	// A search must reach as far as the fastest and widest character requires. Characters
	// over these limits, in m/s and metres, have a grid of their own, so they widen no other search.
	usualSpeed, usualRadius = 20, 1.5
)

// Crowd is a spatial index of the characters in the server's newest whole set.
type Crowd struct {
	// Sight is the greatest distance at which any plugin senses characters.
	Sight float64
	// Recalls says that a plugin senses characters where a player saw them, which is in the past.
	Recalls bool
	// Guests has clients' characters as a listen server last drew them, if Recalls is set.
	Guests map[components.NetID]Guest

	members []member
	// groups are the usual characters, and the fast or wide ones.
	groups [2]group
	// middle is half way to the next snapshot, and interval is the time between snapshots.
	middle, interval time.Duration
}

// Guest is a client's character as a listen server drew it.
type Guest struct {
	Place
	Capsule   components.Capsule
	Teleports uint8
	// Deck is the deck that it stood on, or zero, and Time is the world time of the frame.
	Deck uint16
	Time time.Duration
}

// member is a character, extrapolated to the crowd's middle time.
type member struct {
	*Character
	place, velocity geom.Vec
	// deckSpeed is the speed at which a deck carries the character.
	deckSpeed float64
}

// group is a grid of members, projected onto the ground plane.
type group struct {
	grid   grid.Grid
	points []mgl64.Vec3
	// members has the index in Crowd.members of each point.
	members         []int32
	widest, fastest float64
}

// Index replaces the crowd with a whole set, which will be used from now for one interval.
func (c *Crowd) Index(set *Set, level *collision.Level, now, interval time.Duration) {
	if len(c.members)+len(set.Characters) == 0 {
		return
	}
	c.members = c.members[:0]
	c.middle, c.interval = now+interval/2, interval
	for i := range c.groups {
		g := &c.groups[i]
		g.points, g.members, g.widest, g.fastest = g.points[:0], g.members[:0], 0, 0
	}
	for i, other := range set.Characters {
		m := member{Character: other}
		m.place, m.velocity = other.InWorld(level, c.middle)
		if other.Space.Deck != 0 {
			m.deckSpeed = geom.From(other.Space.Pose(level, c.middle).VelocityAt(m.place.Vec3())).Len()
		}
		c.members = append(c.members, m)
		g, speed := &c.groups[0], math.Sqrt(other.Velocity.FlatDot(other.Velocity))+m.deckSpeed
		if speed > usualSpeed || other.Capsule.Radius > usualRadius {
			g = &c.groups[1]
		}
		g.points, g.members = append(g.points, m.place.Flat().Vec3()), append(g.members, int32(i))
		g.widest, g.fastest = geom.Max(g.widest, other.Capsule.Radius), geom.Max(g.fastest, speed)
	}
	for i := range c.groups {
		c.groups[i].grid.Cell = crowdCell
		c.groups[i].grid.Fill(c.groups[i].points)
	}
}

// Search is the scratch memory that one goroutine needs to find characters.
type Search struct {
	near   []grid.Near
	found  []*Character
	chosen []Chosen
	// taken is by index in Crowd.members, and true only during Choose.
	taken []bool
}

// collect lists in s.near, by index in c.members, at least the characters whose capsules
// come within a horizontal distance of a point, if they move for so many seconds.
func (s *Search) collect(c *Crowd, point geom.Vec, distance, seconds float64) {
	s.collectFirst(c, point, distance, seconds, math.MaxInt)
}

// collectFirst is collect that stops as grid.FirstWithin does.
func (s *Search) collectFirst(c *Crowd, point geom.Vec, distance, seconds float64, tests int) (finished bool) {
	s.near, finished = s.near[:0], true
	for i := 0; i < len(c.groups) && finished; i++ {
		g, first := &c.groups[i], len(s.near)
		if len(g.members) == 0 {
			continue
		}
		s.near, finished = g.grid.FirstWithin(s.near, point.Flat().Vec3(), distance+g.widest+float64(g.fastest*seconds), tests)
		for n := first; n < len(s.near) && len(g.members) < len(c.members); n++ {
			s.near[n].Index = g.members[s.near[n].Index]
		}
	}
	return finished
}

// Within returns at least the characters of a set whose capsules, at a world time, are
// within a horizontal distance of a point. The result is valid until the next search.
func (s *Search) Within(c *Crowd, set *Set, point geom.Vec, distance float64, t time.Duration) []*Character {
	found, _ := s.FirstWithin(c, set, point, distance, t, math.MaxInt)
	return found
}

// FirstWithin returns the start of what Within returns, for the cost of testing about so many characters, and reports whether that is all.
func (s *Search) FirstWithin(c *Crowd, set *Set, point geom.Vec, distance float64, t time.Duration, tests int) (_ []*Character, finished bool) {
	if !set.Whole || len(set.Characters) == 0 {
		return set.Characters, true
	}
	finished = s.collectFirst(c, point, distance, float64((t-c.middle).Abs()+c.interval/2)/float64(time.Second), tests)
	s.found = s.found[:0]
	for _, near := range s.near {
		s.found = append(s.found, set.Characters[near.Index])
	}
	return s.found, finished
}

// Prefetch loads the crowd and its whole set into the CPU cache, for many searches.
func (c *Crowd) Prefetch(whole *Set) {
	prefetch.Table(c.members)
	prefetch.Table(whole.made)
}
