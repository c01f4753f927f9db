package world

import (
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// MaxAhead is the longest that a character's sample is extrapolated.
const MaxAhead = 500 * time.Millisecond

// Character is a sample of a character, read from its quantized row in one snapshot.
type Character struct {
	// Position and Velocity are in Space. A walker's Velocity.Y is how fast its floor has been rising.
	Position, Velocity geom.Vec
	// Stamp is the world time of the sample, and GoesOn is for how long after Stamp it is extrapolated.
	GoesOn  time.Duration
	Stamp   time.Duration
	Capsule components.Capsule
	Mass    float64
	ID      components.NetID
	// Head is the character on whose head it stands, or zero.
	Head components.NetID
	// Index is its place in the server's roster. Clients do not have it.
	Index             int32
	Mode              components.Mode
	Teleports         uint8
	Blocks, Standable bool
	Layers, Passes    components.Layers
	Space             Space
	Yaw               float64
	// Kind says how to read Row.
	Kind int
	Row  []uint32
}

// BlockedBy reports whether this character and another with these settings block each other.
func (c *Character) BlockedBy(s *components.Settings) bool {
	return c.Blocks && s.Blocks && s.Passes&c.Layers == 0 && c.Passes&s.Layers == 0
}

// IsPlacedIn reports whether a level has the deck, if any, from which the character's position is measured.
func (c *Character) IsPlacedIn(level *collision.Level) bool {
	return c.Space.Deck == 0 || level.Body(int(c.Space.Deck)-1) != nil
}

// Course is a sample's straight-line extrapolation, in world space.
type Course struct {
	// From is the sample's position. Velocity is relative to the character's deck.
	From, Velocity geom.Vec
	// Seconds is the time over which it is extrapolated.
	Seconds float64
	// Ended says that the extrapolation has reached its limit, so the character counts as stopped.
	Ended bool
}

// End returns the extrapolated position.
func (c *Course) End() geom.Vec { return c.From.AddScaled(c.Velocity, c.Seconds) }

// CourseTo extrapolates the character to a world time, with its deck as it is at that time.
func (c *Character) CourseTo(level *collision.Level, t time.Duration) Course {
	course := Course{c.Position, c.Velocity, float64(min(max(t-c.Stamp, 0), c.GoesOn)) / float64(time.Second), t-c.Stamp >= c.GoesOn}
	if c.Space.Deck != 0 {
		pose := c.Space.Pose(level, t)
		course.From = geom.From(pose.ToWorld(c.Position.Vec3()))
		course.Velocity = geom.From(exact.RotateY(c.Velocity.Vec3(), pose.Yaw))
	}
	return course
}

// InWorld returns the character's extrapolated position and velocity at a world time, both in world space.
func (c *Character) InWorld(level *collision.Level, t time.Duration) (position, velocity geom.Vec) {
	course := c.CourseTo(level, t)
	position = course.End()
	if !course.Ended {
		velocity = course.Velocity
	}
	if c.Space.Deck != 0 {
		velocity = velocity.Add(geom.From(c.Space.Pose(level, t).VelocityAt(position.Vec3())))
	}
	return position, velocity
}

// YawAt returns which way the character faces in the world.
func (c *Character) YawAt(level *collision.Level, t time.Duration) float64 {
	return c.Space.ToWorld(c.Space.Pose(level, t), Place{Yaw: c.Yaw}).Yaw
}
