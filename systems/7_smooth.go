package systems

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// unseen is an offset, in metres or degrees, that is dropped rather than decayed for ever.
const unseen = 1e-4

// hideJump keeps a character drawn where it was, though it has jumped by -offset.
func (c *Client) hideJump(shown *components.Shown, offset mgl64.Vec3, yaw float64) {
	shown.Offset, shown.YawOffset = shown.Offset.Add(offset), exact.WrapAngle(shown.YawOffset+yaw)
	if !(exact.Len(shown.Offset) <= c.snapDistance) {
		shown.Offset, shown.YawOffset = mgl64.Vec3{}, 0
	}
}

// draw decays the offset, and says where the character is drawn.
func (c *Client) draw(shown *components.Shown, position mgl64.Vec3, yaw float64, dt time.Duration) {
	if c.NoSmoothing || exact.Len(shown.Offset) < unseen && math.Abs(shown.YawOffset) < unseen {
		*shown = components.Shown{Position: position, Yaw: yaw}
		return
	}
	kept := exact.Exp(-float64(dt) / float64(c.smoothing))
	shown.Offset, shown.YawOffset = exact.Scale(shown.Offset, kept), float64(shown.YawOffset*kept)
	shown.Position, shown.Yaw = position.Add(shown.Offset), exact.WrapAngle(yaw+shown.YawOffset)
}

func (c *Client) smooth(dt time.Duration) error {
	if !c.controlling() {
		return nil
	}
	o := c.owner
	state, shown := *c.core.movementOf(o.entity), c.core.shownOf(o.entity)
	if cuts := uint32(state.Teleports); cuts != o.last.cuts {
		shown.Offset, shown.YawOffset, o.last.cuts = mgl64.Vec3{}, 0, cuts
	}
	if saved := c.saved(); c.NoPrediction {
		state = c.core.movementIn(saved.Moves[max(0, saved.Acknowledged-saved.Moves[0].Number)].After)
		shown.Offset, shown.YawOffset = mgl64.Vec3{}, 0
	}
	c.draw(shown, state.Position, state.Yaw, dt)
	return nil
}
