package world

import (
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

// Space is what a replicated position is measured in. A viewer draws decks at a
// later time than it draws characters, so a rider is sent relative to its deck.
// The zero value is the world itself.
type Space struct {
	// Deck is numbered as Movement.Deck is.
	Deck uint16
	// Coasting says that the character has left the deck. The space of one of the level's bodies then goes on
	// level as the deck was going, whatever the deck does next. The space of a piece of scenery stays with the
	// piece, since clients do not know the piece's past as the server does.
	Coasting bool
	// Turning says that yaw is relative to the deck too.
	Turning bool
	// Since is when the character entered this space.
	Since time.Duration
}

// Place is a position and a facing.
type Place struct {
	Position mgl64.Vec3
	Yaw      float64
}

// Pose returns where the space is at a world time.
func (s Space) Pose(level *collision.Level, t time.Duration) collision.Pose {
	deck := level.Pose(int(s.Deck)-1, t)
	if !s.Coasting {
		return deck
	}
	pose := level.Pose(int(s.Deck)-1, s.Since)
	seconds := (t - s.Since).Seconds()
	pose.Position = exact.AddScaled(pose.Position, pose.Velocity, seconds)
	pose.Yaw = exact.WrapAngle(pose.Yaw + float64(pose.Spin*seconds))
	// A piece that has strayed further than maxHidden has been teleported.
	if isPiece := int(s.Deck) > len(level.Bodies); isPiece && exact.Distance(deck.Position, pose.Position) <= maxHidden {
		height, climb := pose.Position[1], pose.Velocity[1]
		pose = deck
		pose.Position[1], pose.Velocity[1] = height, climb
	}
	// Height follows the deck itself, or a jumper could be drawn landing through it. A deck that has
	// strayed further than a jump is high is not where the jumper will land, and counts less and less.
	const followed = 2
	strayed := deck.Position[1] - pose.Position[1]
	if math.Abs(strayed) <= followed {
		pose.Position[1] = deck.Position[1]
	} else {
		pose.Position[1] += math.Copysign(max(0, 2*followed-math.Abs(strayed)), strayed)
	}
	return pose
}

// ToWorld takes a place out of the space, which is at pose.
func (s Space) ToWorld(pose collision.Pose, p Place) Place {
	if s.Turning {
		p.Yaw = exact.WrapAngle(p.Yaw + pose.Yaw)
	}
	return Place{pose.ToWorld(p.Position), p.Yaw}
}

// ToLocal takes a place into the space, which is at pose.
func (s Space) ToLocal(pose collision.Pose, p Place) Place {
	if s.Turning {
		p.Yaw = exact.WrapAngle(p.Yaw - pose.Yaw)
	}
	return Place{pose.ToLocal(p.Position), p.Yaw}
}

// Carry returns where the space takes a place in the world, over a time from start.
func (s Space) Carry(level *collision.Level, p Place, start, length time.Duration) Place {
	return s.ToWorld(s.Pose(level, start+length), s.ToLocal(s.Pose(level, start), p))
}

// CheckPlace refuses a place that nothing can be at.
func CheckPlace(position mgl64.Vec3, yaw float64) error {
	if !(exact.Len(position) <= Radius) {
		return fmt.Errorf("position %v is not within %g m of the origin", position, Radius)
	}
	if math.IsNaN(yaw) || math.IsInf(yaw, 0) {
		return fmt.Errorf("yaw is %v", yaw)
	}
	return nil
}
