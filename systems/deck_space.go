package systems

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/wire"
)

const (
	// coastFor is how long a character that has jumped from a deck is still
	// drawn with it, so that it lands where it took off.
	coastFor = 1500 * time.Millisecond
	// sinceBits is the width of space.since in a row: milliseconds, for 4.6 hours.
	sinceBits = 24
	spaceBits = sinceBits + 2
)

// space is what a row's position is measured in. A viewer draws decks at a later
// time than it draws characters, so a rider is sent relative to its deck. The
// zero value is the world.
type space struct {
	// deck is numbered as Movement.Deck is.
	deck uint16
	// coasting says that the character has left the deck. The space then goes on
	// level as the deck was going, whatever the deck does next.
	coasting bool
	// turning says that the row's yaw is relative to the deck too.
	turning bool
	// since is the time of the first row in this space.
	since time.Duration
}

// pose returns where the space is at a world time.
func (s space) pose(level *collision.Level, t time.Duration) collision.Pose {
	deck := level.Pose(int(s.deck)-1, t)
	if !s.coasting {
		return deck
	}
	pose := level.Pose(int(s.deck)-1, s.since)
	seconds := (t - s.since).Seconds()
	pose.Position = exact.AddScaled(pose.Position, pose.Velocity, seconds)
	pose.Yaw = exact.WrapAngle(pose.Yaw + float64(pose.Spin*seconds))
	// Height follows the deck itself, or a jumper could be drawn landing through it.
	pose.Position[1] = deck.Position[1]
	return pose
}

// place is a position and a facing.
type place struct {
	position mgl64.Vec3
	yaw      float64
}

func (s space) toWorld(pose collision.Pose, p place) place {
	if s.turning {
		p.yaw = exact.WrapAngle(p.yaw + pose.Yaw)
	}
	return place{pose.ToWorld(p.position), p.yaw}
}

func (s space) toLocal(pose collision.Pose, p place) place {
	if s.turning {
		p.yaw = exact.WrapAngle(p.yaw - pose.Yaw)
	}
	return place{pose.ToLocal(p.position), p.yaw}
}

// carry returns where the space takes a place in the world, in the time from start on.
func (s space) carry(level *collision.Level, p place, start, length time.Duration) place {
	return s.toWorld(s.pose(level, start+length), s.toLocal(s.pose(level, start), p))
}

// lane packs all but the deck, which has a lane of its own.
func (s space) lane() uint32 {
	lane := (uint32(s.since/time.Millisecond) & (1<<sinceBits - 1)) << 2
	if s.coasting {
		lane |= 2
	}
	if s.turning {
		lane |= 1
	}
	return lane
}

// spaceIn returns the space of a row from about this time.
func (f *rowFormat) spaceIn(row []uint32, about time.Duration) space {
	lane := row[f.space]
	since := time.Duration(wire.Unwrap(int64(lane>>2), sinceBits, int64(about/time.Millisecond))) * time.Millisecond
	return space{deck: uint16(row[f.deck.at]), coasting: lane&2 != 0, turning: lane&1 != 0, since: since}
}

// spaceChooser picks the space of each of a character's rows on the server.
type spaceChooser struct {
	space
	// These are as the last row had them.
	teleports    uint8
	yaw, deckYaw float64
}

// choose returns the space for a row with this stamp.
func (c *spaceChooser) choose(level *collision.Level, state *components.Movement, facing components.Facing, world, stamp time.Duration) space {
	next := space{since: c.since}
	switch {
	case state.Deck != 0:
		next.deck = state.Deck
		next.turning = c.turnsWithDeck(state, facing, level.Pose(int(state.Deck)-1, world).Yaw)
	case c.deck == 0 || state.Mode != components.Falling || state.Teleports != c.teleports:
	case !c.coasting || stamp-c.since < coastFor:
		next = c.space
		next.coasting = true
	}
	if next != c.space {
		next.since = stamp.Truncate(time.Millisecond)
	}
	c.space = next
	c.teleports = state.Teleports
	return next
}

// turnsWithDeck tells from the last two rows whether the deck carries the body
// round, or the body holds a heading, as one that follows the view does.
func (c *spaceChooser) turnsWithDeck(state *components.Movement, facing components.Facing, deckYaw float64) bool {
	turn, deckTurn := exact.Turn(c.yaw, state.Yaw), exact.Turn(c.deckYaw, deckYaw)
	c.yaw, c.deckYaw = state.Yaw, deckYaw
	slack := math.Abs(deckTurn) / 4
	switch {
	case c.deck != state.Deck:
		return facing == components.TurnToMovement
	case c.coasting:
	case math.Abs(turn) < slack:
		return false
	case math.Abs(turn-deckTurn) < slack:
		return true
	}
	return c.turning
}
