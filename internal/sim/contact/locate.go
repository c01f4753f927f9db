// Package contact works out where a move meets the characters of its set, and
// where its owner draws them. A sample is a round trip old, so each is carried on
// to the present, but never through the character that meets it.
package contact

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

const (
	// touchMargin is the gap within which two characters still remember their sides.
	touchMargin = 0.15
	// maxDepth is how far past another a character can be and still go back. Beyond it, it has passed.
	maxDepth = 3
)

// Self is the character that meets others, at one world time.
type Self struct {
	ID       components.NetID
	Position vec
	State    *components.Movement
	Settings *components.Settings
	Memory   Memory
	// Carrier is the one that it rides, or zero.
	Carrier components.NetID
	Level   *collision.Level
	Time    time.Duration
}

// Blocks reports whether the self stops others, and is stopped by them.
func (s *Self) Blocks() bool { return s.Settings.Blocks && s.Carrier == 0 }

// mass is the self's, as others know it, so that equals compare so.
func (s *Self) mass() float64 { return float64(float32(s.Settings.Mass)) }

// Met is another character, as a Self meets it.
type Met struct {
	*world.Character
	Course world.Course
	// Apart is the way from the self's foot to its foot.
	Apart vec
	// Reach is how near the two can come, seen from above. It is zero if they do not block each other here.
	Reach float64

	// The rest counts only if touching. depth is how far they overlap along the side.
	touching bool
	touch
	depth float64
}

// Locate finds where the self meets a character. earlier is that character in
// the set of the move before, if that is another set.
func (s *Self) Locate(c, earlier *world.Character, met *Met) {
	met.Character = c
	met.Course = c.CourseTo(s.Level, s.Time)
	met.Apart = s.follow(c, &met.Course)
	met.Reach = 0
	met.touching = false
	if !s.Blocks() || !c.BlockedBy(s.Settings) {
		return
	}
	met.Reach = motor.Reach(s.State.Capsule, c.Capsule, met.Apart.Y)
	if met.Reach == 0 {
		return
	}
	var known bool
	met.touch, known = recall(&s.Memory, c.ID, c.Teleports+s.State.Teleports)
	if !known && !s.begin(met, earlier) {
		return
	}
	if !Outweighs(c.Mass, s.mass()) {
		s.stopAtFirstTouch(met)
	}
	met.measure()
}

// follow returns the way to the end of a course. Nothing says when a fall or a
// climb will end, so it is taken to end level with the self, if it passes that.
func (s *Self) follow(c *world.Character, course *world.Course) vec {
	apart := course.End().Sub(s.Position)
	if c.Mode == components.Falling {
		apart.Y -= float64(s.Settings.Gravity * course.Seconds * course.Seconds / 2)
	}
	from := course.From.Y - s.Position.Y
	apart.Y = geom.Clamp(0, geom.Min(from, apart.Y), geom.Max(from, apart.Y))
	return apart
}

// begin reports whether a touch begins, and sets its side. The other is followed
// from where it was met before, since a new sample can move it right across the self.
func (s *Self) begin(met *Met, earlier *world.Character) bool {
	from := met.Apart
	if earlier != nil && earlier.Teleports == met.Teleports {
		course := earlier.CourseTo(s.Level, s.Time)
		from = course.End().Sub(s.Position)
	}
	reach, way := met.Reach+touchMargin, met.Apart.Sub(from)
	if from.FlatDot(from) > reach*reach {
		share, enters := motor.Enter(from, way, reach)
		if !enters {
			return false
		}
		from = from.AddScaled(way, share)
	}
	met.side = from.Flat().Unit()
	return met.side != vec{} // two on one spot walk apart as they please
}

// stopAtFirstTouch ends the course of one who is coming at the self where it would have been stopped.
func (s *Self) stopAtFirstTouch(met *Met) {
	course := &met.Course
	if course.Velocity.FlatDot(met.side) >= 0 {
		return
	}
	from, way := course.From.Sub(s.Position), course.Velocity.Scale(course.Seconds)
	share, enters := 0.0, true
	if from.FlatDot(met.side) > 0 {
		share, enters = motor.Enter(from, way, met.Reach)
	}
	if enters {
		from = from.AddScaled(way, share)
		met.Apart.X, met.Apart.Z = from.X, from.Z
	}
}

// measure decides whether the touch goes on, and brings its side and depth up to date.
func (met *Met) measure() {
	apart := met.Apart.Flat()
	along := apart.Dot(met.side)
	if along > met.Reach/2 {
		along = apart.Len()
		met.side = apart.Scale(1 / along)
	} else if across := apart.AddScaled(met.side, -along); across.Len2() >= met.Reach*met.Reach {
		// It has gone round.
		met.side = apart.Unit()
		along = apart.Len()
	}
	met.depth = met.Reach - along
	met.touching = met.depth > -2*touchMargin && met.depth < maxDepth
}

// Outside returns the way to the other's foot, with any overlap taken out.
func (met *Met) Outside() vec {
	if !met.touching || met.depth <= 0 {
		return met.Apart
	}
	return met.side.Scale(met.Reach).Raised(met.Apart.Y)
}

// Outweighs reports whether a character of one mass pushes one of another.
func Outweighs(mass, other float64) bool { return other > 0 && mass > other }

func flatLen(v vec) float64 { return math.Sqrt(v.FlatDot(v)) }
