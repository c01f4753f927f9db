// Package contact collides a moving character with other characters, and answers a step's
// questions about them.
//
// A move sees others as its set has them: samples from one snapshot, a round trip old. Each
// sample is extrapolated to the time of the move, but never through the moving character,
// which this package calls the self. The self only ever moves itself.
//
//   - locate.go extrapolates one character, and finds whether and on which side it touches the self.
//   - touch.go remembers those sides from move to move.
//   - solver.go turns the set into the motor's blockers, and backs the self out of overlaps.
//   - separate.go parts characters that overlap from the start, as on one spawn point.
//   - head.go carries the self on another's head, and keeps its own rider out of ceilings.
//   - sense.go has the queries of steps.
//   - draw.go draws nearby blockers where the self collides with them.
package contact

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/books"
)

const (
	// A touch begins within a gap of touchMargin, and ends beyond twice that.
	touchMargin = 0.15
	// maxDepth is how far the self can have run past another character and still be put back.
	maxDepth = 3
)

// Self is the moving character, at one world time.
type Self struct {
	ID       components.NetID
	Position vec
	State    *components.Movement
	Settings *components.Settings
	// Last is what the previous move remembered.
	Last  books.Meeting
	Level *collision.Level
	Time  time.Duration
	// Earlier is the previous move's set if that has other samples, or else nil.
	Earlier *world.Set
}

// Blocks reports whether the self stops others, and is stopped by them.
func (s *Self) Blocks() bool { return s.Settings.Blocks && s.Last.Carrier == 0 }

// mass is the self's mass, rounded as snapshots round it, so that equal masses compare equal.
func (s *Self) mass() float64 { return float64(float32(s.Settings.Mass)) }

// Met is another character, located relative to a Self.
type Met struct {
	*world.Character
	Course world.Course
	// Apart is the vector from the self's foot to the character's foot.
	Apart vec
	// Reach is the least horizontal distance between their axes. It is zero if they do not block each other here.
	Reach float64

	// The remaining fields count only while touching. depth is the overlap, measured along the side.
	// isNew says that the touch begins in this move.
	touching, isNew bool
	touch
	depth float64
}

// Locate extrapolates a character to the self's time, and finds whether the two touch.
func (s *Self) Locate(c *world.Character, met *Met) {
	met.Character = c
	met.Course = c.CourseTo(s.Level, s.Time)
	met.Apart = s.follow(c, &met.Course)
	met.Reach = 0
	met.touching = false
	if !s.Blocks() || !c.BlockedBy(s.Settings) || s.carries(c) || s.isStacked(met) {
		return
	}
	met.Reach = motor.Reach(s.State.Capsule, c.Capsule, met.Apart.Y)
	if met.Reach == 0 {
		return
	}
	var known bool
	met.touch, known = recall(&s.Last.Touches, c.ID, c.Teleports+s.State.Teleports)
	if met.isNew = !known; met.isNew && !s.begin(met) {
		return
	}
	if met.soft || met.overlap == overdue {
		s.measureDirectly(met)
		return
	}
	if !Outweighs(c.Mass, s.mass()) {
		s.stopAtFirstTouch(met)
	}
	met.measure()
}

// follow returns the vector to the end of a course. A sample does not say when a fall or a climb
// will end, so one that passes the self's level is taken to end there, or on the self's head.
func (s *Self) follow(c *world.Character, course *world.Course) vec {
	apart := course.End().Sub(s.Position)
	from, level := course.From.Y-s.Position.Y, 0.0
	if c.Mode == components.Falling {
		apart.Y -= float64(s.Settings.Gravity * course.Seconds * course.Seconds / 2)
		if own := s.State.Capsule; s.Settings.Standable && from >= own.Height-slop && motor.Supports(apart, own.Radius, c.Capsule.Radius) {
			level = own.Height
		}
	}
	apart.Y = geom.Clamp(level, geom.Min(from, apart.Y), geom.Max(from, apart.Y))
	return apart
}

// begin reports whether a touch begins, and sets its side. The character is followed from
// where the previous move had it, since a new sample can move it right across the self.
func (s *Self) begin(met *Met) bool {
	from := met.Apart
	if s.Earlier != nil {
		if earlier := s.Earlier.Find(met.ID); earlier != nil && earlier.Teleports == met.Teleports {
			course := earlier.CourseTo(s.Level, s.Time)
			from = course.End().Sub(s.Position)
		}
	}
	reach, way := met.Reach+touchMargin, met.Apart.Sub(from)
	if from.FlatDot(from) > reach*reach {
		share, enters := motor.Enter(from, way, reach)
		if !enters {
			return false
		}
		from = from.AddScaled(way, share)
	} else if s.overlaps(met, from) && s.overlaps(met, met.Apart) && s.overlaps(met, met.Course.From.Sub(s.Position)) {
		// Neither has moved into the other, unless this is a solid touch that a full memory had no room for.
		shallowest := s.Last.Touches[len(s.Last.Touches)-1]
		met.soft = shallowest == 0 || shallowest&softBit != 0
		met.pressed = !met.soft
	}
	met.side = s.sideOf(met.ID, from)
	return true
}

// stopAtFirstTouch ends the course of an approaching character where the self would have stopped it.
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

// measure updates a touch's side and depth, and decides whether the touch goes on.
func (met *Met) measure() {
	apart := met.Apart.Flat()
	along := apart.Dot(met.side)
	if along > met.Reach/2 {
		along = apart.Len()
		met.side = apart.Scale(1 / along)
	} else if across := apart.AddScaled(met.side, -along); across.Len2() >= met.Reach*met.Reach {
		// The character has gone round the self.
		met.side = apart.Unit()
		along = apart.Len()
	}
	met.depth = met.Reach - along
	met.touching = met.depth > -2*touchMargin && met.depth < maxDepth
}

// Outside returns the vector to the character's foot, with any overlap of a solid touch taken out.
func (met *Met) Outside() vec {
	if !met.touching || met.soft || met.depth <= 0 {
		return met.Apart
	}
	return met.side.Scale(met.Reach).Raised(met.Apart.Y)
}

// Outweighs reports whether a character of one mass pushes a character of another.
func Outweighs(mass, other float64) bool { return other > 0 && mass > other }

func flatLen(v vec) float64 { return math.Sqrt(v.FlatDot(v)) }
