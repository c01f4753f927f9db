package proxy

import (
	"cmp"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// unseen is an offset, in metres or degrees, that is dropped rather than decayed for ever.
const unseen = 1e-4

// Smoother hides a character's jumps behind an offset in components.Shown, which decays.
type Smoother struct {
	// Time is how long an offset takes to fall to a third.
	Time time.Duration
	// SnapDistance is the size of offset that is not hidden.
	SnapDistance float64
	Off          bool
}

// HideJump keeps a character drawn where it was, though it has jumped by -offset.
func (s *Smoother) HideJump(shown *components.Shown, offset mgl64.Vec3, yaw float64) {
	shown.Offset = shown.Offset.Add(offset)
	shown.YawOffset = exact.WrapAngle(shown.YawOffset + yaw)
	if !(exact.Len(shown.Offset) <= s.SnapDistance) {
		dropOffset(shown)
	}
}

func dropOffset(shown *components.Shown) {
	shown.Offset = mgl64.Vec3{}
	shown.YawOffset = 0
}

// draw decays the offset, and says where the character is drawn.
func (s *Smoother) draw(e *remote, shown *components.Shown, position *mgl64.Vec3, yaw float64, dt time.Duration) {
	fallen := e.height - position[1]
	e.height = position[1]
	if s.Off || exact.Dot(shown.Offset, shown.Offset) < unseen*unseen && math.Abs(shown.YawOffset) < unseen {
		dropOffset(shown)
		// One by one, since a wider load would wait for the stores that have just set them.
		shown.Position[0], shown.Position[1], shown.Position[2] = position[0], position[1], position[2]
		shown.Yaw = yaw
		return
	}
	// A fall uses up a downward offset, which would otherwise sink the character into the floor as it lands.
	if shown.Offset[1] < 0 && fallen > 0 {
		shown.Offset[1] = min(shown.Offset[1]+fallen, 0)
	}
	kept := exact.Exp(-float64(dt) / float64(s.Time))
	shown.Offset = exact.Scale(shown.Offset, kept)
	shown.YawOffset = float64(shown.YawOffset * kept)
	shown.Position = position.Add(shown.Offset)
	shown.Yaw = exact.WrapAngle(yaw + shown.YawOffset)
}

// decay returns what is left of a thing's offset after a frame.
func (s *Smoother) decay(offset mgl64.Vec3, dt time.Duration) mgl64.Vec3 {
	if length := exact.Len(offset); s.Off || length < unseen || !(length <= s.SnapDistance) {
		return mgl64.Vec3{}
	}
	return exact.Scale(offset, exact.Exp(-float64(dt)/float64(s.Time)))
}

// DrawOwn says where the client's own character is drawn. With instead, it is
// drawn just there, and not where it is predicted to be.
func (s *Set) DrawOwn(instead *components.Movement, dt time.Duration) {
	e := s.own
	state, shown := s.store.Movement(e.entity), s.store.Shown(e.entity)
	var shift deckShift
	if s.world.Scenery != nil && instead == nil {
		shift = s.shiftWithDeck(state, shown)
	}
	if instead != nil || state.Teleports != e.last.Teleports {
		dropOffset(shown)
	}
	e.last.Teleports = state.Teleports
	state = cmp.Or(instead, state)
	s.Smoother.draw(e, shown, &state.Position, state.Yaw, dt)
	if shift.deck != 0 {
		shown.Position = shown.Position.Add(shift.offset)
		shown.Yaw = exact.WrapAngle(shown.Yaw + shift.yaw)
	}
}
