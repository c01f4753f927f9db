package motor

import (
	"slices"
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
	// HasNews reports whether the last move may have had any of them moving otherwise.
	HasNews() bool
	// Believed returns where the last move would have had an addition at a world time, if it has been steered since.
	Believed(index int, t time.Duration) (collision.Pose, bool)
	// BelievedNear appends the indexes of the additions that have been steered since the last move, which
	// would have had them in a volume at a world time.
	BelievedNear(dst []int, v collision.Volume, t time.Duration) []int
}

// lateNews is longer than any owner can go on without hearing of a change to a piece.
const lateNews = 4 * time.Second

func (m *Motor) hasBodies() bool {
	return m.Level != nil && (m.Pieces != nil || len(m.Level.Bodies) > 0)
}

// bodiesNear appends the indexes of at least the bodies that overlap b during the move, in rising order.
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

// bodiesToMeet is bodiesNear for the start of a move. An update of a piece's motion comes a round trip
// late, by when the piece may have gone right past the character, or left a jumper far behind.
func (m *Motor) bodiesToMeet(dst []int, b *geom.Box) []int {
	const longestLag = time.Second
	// shipsBeam is how far from a jumper, in metres, a wall of its ship is sure to catch it.
	const shipsBeam = 16
	if m.Pieces == nil || !m.Pieces.HasNews() {
		return m.bodiesNear(dst, b)
	}
	dst = m.Level.BodiesNear(dst, volumeOf(b), m.From-longestLag, m.To)
	if leftAMovingDeck := m.State.Mode == components.Falling && m.inherited() != (vec{}); !leftAMovingDeck {
		return dst
	}
	around := *b
	around.Grow(shipsBeam)
	dst = m.Pieces.BelievedNear(dst, volumeOf(&around), m.From)
	slices.Sort(dst)
	return slices.DeleteFunc(slices.Compact(dst), func(i int) bool { return m.Level.Body(i) == nil })
}

// poseBefore returns where the last move left a body, and whether an update has shifted it since.
func (m *Motor) poseBefore(body uint16) (pose collision.Pose, isNews bool) {
	if m.motionOf(body) != nil && !m.Arriving {
		if pose, isNews = m.Pieces.Believed(int(body)-1, m.From); isNews {
			return pose, true
		}
	}
	return m.Level.Pose(int(body)-1, m.From), false
}

// inConvoy reports whether a piece is steered together with a deck, as the walls of a ship are.
// Such a piece has already gone ahead when the deck carries its rider.
func (m *Motor) inConvoy(deck, body uint16) bool {
	a, b := m.motionOf(deck), m.motionOf(body)
	return a != nil && b != nil && (a.Since == b.Since || a.Velocity == b.Velocity && !m.isStill(body))
}
