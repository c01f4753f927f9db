package motor

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Pieces tells the motor how a level's additions move. They change, so no Cache has them.
type Pieces interface {
	// Motion returns the motion of the addition with an index, or nil.
	Motion(index int) *components.Motion
}

// lateNews is longer than any owner can go on without hearing of a change to a piece.
const lateNews = 4 * time.Second

func (m *Motor) hasBodies() bool {
	return m.Level != nil && (m.Pieces != nil || len(m.Level.Bodies) > 0)
}

// bodiesNear appends the indexes of at least the bodies that meet b during the move, in rising order.
func (m *Motor) bodiesNear(dst []int, b *geom.Box) []int {
	if m.Pieces == nil && !m.cacheFor(b).hasBodies {
		return dst
	}
	return m.Level.BodiesNear(dst, volumeOf(b), m.From, m.To)
}

func volumeOf(b *geom.Box) collision.Volume {
	return collision.Volume{Min: b.Lo.Vec3(), Max: b.Hi.Vec3()}
}

// motionOf returns nil unless the body is a piece of scenery.
func (m *Motor) motionOf(body uint16) *components.Motion {
	if m.Pieces == nil || int(body) <= len(m.Level.Bodies) {
		return nil
	}
	return m.Pieces.Motion(int(body) - 1)
}

// restsBy reports whether the body is a piece that had come to rest by a world time.
func (m *Motor) restsBy(body uint16, t time.Duration) bool {
	c := m.motionOf(body)
	return c != nil && (c.For > 0 || c.Velocity == mgl64.Vec3{} && c.Spin == 0) && c.Since+c.For <= t
}

// isStill reports whether the body is a piece that does not move in this move.
func (m *Motor) isStill(body uint16) bool {
	c := m.motionOf(body)
	return c != nil && (c.Velocity == mgl64.Vec3{} && c.Spin == 0 || m.restsBy(body, m.From))
}

// isSettled reports whether the body is a piece that the last move had just where this move has it.
func (m *Motor) isSettled(body uint16) bool { return !m.Arriving && m.restsBy(body, m.From-lateNews) }

// inConvoy reports whether a piece is steered together with a deck, as the walls of a ship are.
// Such a piece has already gone ahead when the deck carries its rider.
func (m *Motor) inConvoy(deck, body uint16) bool {
	a, b := m.motionOf(deck), m.motionOf(body)
	return a != nil && b != nil && (a.Since == b.Since || a.Velocity == b.Velocity && !m.isStill(body))
}

// asDeckHasIt shifts a rider's place by as much as news has shifted its deck since the last move.
func (m *Motor) asDeckHasIt(place vec) vec {
	if !m.Rides {
		return place
	}
	now := m.Level.Pose(int(m.State.Deck)-1, m.From)
	if now.Position == m.DeckWas.Position && now.Yaw == m.DeckWas.Yaw {
		return place
	}
	return geom.From(now.ToWorld(m.DeckWas.ToLocal(place.Vec3())))
}

// leaveStillPieces frees a character round whom many pieces have been built. It takes the
// nearest free spot that it can reach through pieces alone, and never crosses the level.
func (m *Motor) leaveStillPieces() bool {
	const rings, growth = 24, 1.2
	start, middle := m.pos, m.pos.Raised(float64(0.5*m.height))
	distance := m.radius
	for range rings {
		for _, way := range searchWays {
			d := way.Scale(distance)
			if !m.mayGo(way) || way.Y > 0 && m.topDown() || m.crossesLevel(middle, d) {
				continue
			}
			if m.pos = start.Add(d); m.pushOut(m.radius) && !m.isEnclosed() && !m.crossesLevel(middle, m.pos.Sub(start)) {
				return true
			}
		}
		distance = float64(distance * growth)
	}
	m.pos = start
	return false
}

func (m *Motor) crossesLevel(from, d vec) bool {
	for _, t := range m.nearWay(&geom.Capsule{Low: from, Radius: geom.Slack}, d) {
		if _, crosses := t.Ray(from, d); crosses && int(t.Body) <= len(m.Level.Bodies) {
			return true
		}
	}
	return false
}
