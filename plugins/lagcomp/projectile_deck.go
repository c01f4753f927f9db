package lagcomp

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
)

// deckBelow is how far under a shot's origin, in metres, a deck can be and still carry the projectile.
const deckBelow = 6

// carrier is the deck over which a projectile flies. The projectile goes along with it,
// and so flies over a ship or a turntable as it would over the ground.
type carrier struct {
	// deck is zero once the projectile has left it, or if there was none.
	deck uint16
	id   components.NetID
	// pose is where the deck was when the projectile's position was last set.
	pose collision.Pose
}

func carrierOf(app *ecs.App, shot *Shot) carrier {
	hit, found := levelOf(app, shot).DeckUnder(shot.Origin, deckBelow)
	if !found {
		return carrier{}
	}
	return carrier{hit.Deck, hit.Body.ID, hit.Body.Path.At(shot.WorldTime)}
}

// carry takes a projectile to where its deck is at a moment. One that is no longer over the deck
// keeps the deck's velocity, and flies on in the world.
func (c *carrier) carry(level collision.Moment, position, velocity *mgl64.Vec3) {
	body := level.Body(int(c.deck) - 1)
	if body == nil || body.ID != c.id {
		c.leave(*position, velocity)
		return
	}
	local, now := c.pose.ToLocal(*position), body.Path.At(level.Time())
	if now.Position != c.pose.Position || now.Yaw != c.pose.Yaw {
		*position = now.ToWorld(local)
		*velocity = exact.RotateY(*velocity, exact.Turn(c.pose.Yaw, now.Yaw))
	}
	c.pose = now
	if !c.isOver(level, body, local, *position) {
		c.leave(*position, velocity)
	}
}

// isOver reports whether a position is over the deck, or over another piece that goes along with it, as the planks of a ship do.
func (c *carrier) isOver(level collision.Moment, deck *collision.Body, local, position mgl64.Vec3) bool {
	// The margin is for a shooter who leans over the rail. alike is in m/s.
	const margin, highest, alike = 0.5, 30, 1
	lo, hi := deck.Mesh.Bounds()
	if local[0] >= lo[0]-margin && local[0] <= hi[0]+margin && local[2] >= lo[2]-margin && local[2] <= hi[2]+margin && local[1] >= lo[1] {
		return true
	}
	hit, found := level.DeckUnder(position, highest)
	return found && exact.Distance(hit.Body.Path.At(level.Time()).VelocityAt(position), c.pose.VelocityAt(position)) < alike
}

// after returns where the deck takes a position in so long.
func (c *carrier) after(level collision.Moment, position mgl64.Vec3, took time.Duration) mgl64.Vec3 {
	if body := level.Body(int(c.deck) - 1); body != nil {
		return body.Path.At(level.Time() + took).ToWorld(c.pose.ToLocal(position))
	}
	return position
}

// strike stops a projectile at the wall that it has hit on a way through the world. A wall that
// can move becomes its deck, so that it is still in front of the wall at the end of the frame.
func (c *carrier) strike(level collision.Moment, wall *collision.Hit, way mgl64.Vec3, took time.Duration, position, velocity *mgl64.Vec3) {
	next := carrier{}
	if body := wall.Body; body != nil && body.Path != nil {
		next = carrier{wall.Deck, body.ID, body.Path.At(level.Time())}
		way = next.pose.ToWorld(body.Path.At(level.Time() + took).ToLocal(position.Add(way))).Sub(*position)
	}
	*position = exact.AddScaled(*position, way, wall.Fraction)
	*velocity = velocity.Add(c.pose.VelocityAt(*position).Sub(next.pose.VelocityAt(*position)))
	*c = next
}

func (c *carrier) leave(position mgl64.Vec3, velocity *mgl64.Vec3) {
	*velocity = velocity.Add(c.pose.VelocityAt(position))
	*c = carrier{}
}

// aboard is what viewers need of a carrier. They draw decks ahead of the time at which they draw projectiles.
type aboard struct {
	// Piece is the low bits of the deck's ID. A piece that its builder has only just built has a number of the builder's own.
	Deck, Piece uint16
	// Local is the projectile's position in the deck's space. It stays as it was once the projectile has left.
	Local mgl64.Vec3 `net:"step=0.002"`
}

func (a *aboard) note(c *carrier, position mgl64.Vec3) {
	if a.Deck = c.deck; c.deck != 0 {
		a.Piece = uint16(c.id)
		a.Local = c.pose.ToLocal(position)
	}
}

func (a *aboard) isOn(c *carrier) bool {
	return a.Deck != 0 && a.Deck == c.deck && a.Piece == uint16(c.id)
}

// deckShift is how far from its interpolated position a viewer draws a projectile.
type deckShift struct{ By mgl64.Vec3 }

// follow keeps a projectile over its deck as that is drawn, and lets the shift fade once it has left.
func (s *deckShift) follow(level collision.Moment, on *aboard, position mgl64.Vec3, dt time.Duration) {
	const fade = 0.25 // seconds
	if body := level.Body(int(on.Deck) - 1); body != nil && body.Path != nil && uint16(body.ID) == on.Piece {
		s.By = body.Path.At(level.Time()).ToWorld(on.Local).Sub(position)
	} else {
		s.By = exact.Scale(s.By, exact.Exp(-dt.Seconds()/fade))
	}
}
