package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// swimBuoyed is drive.pursue for a swimmer with buoyancy. That acts as an upright
// current, so the motion stays in closed form and braking does not cancel it.
func (m *Motor) swimBuoyed(g *drive, seconds float64) (end, moved vec) {
	lift, stick := m.Settings.Buoyancy, m.intent.stick
	// A current that can carry the swimmer no further would only drag on its stroke.
	if wish := lift + float64(stick.Y*g.top); wish*lift > 0 && m.isHeldAgainst(lift) {
		if stick.Y*lift < 0 {
			stick.Y = 0
		}
		return g.pursue(m.vel, stick, seconds)
	}
	end, moved = g.pursue(m.vel.Raised(-lift), stick, seconds)
	return end.Raised(lift), moved.Raised(float64(lift * seconds))
}

// isHeldAgainst reports whether the surface, a roof or the bottom stops a swimmer going the way of its lift.
func (m *Motor) isHeldAgainst(lift float64) bool {
	if lift > 0 && m.roomToRise() < geom.Slop {
		return true
	}
	var hit geom.Contact
	start := m.pos
	touches := m.sweep(vec{Y: math.Copysign(stepAllowance, lift)}, &hit)
	m.pos = start
	return touches && math.Abs(hit.Normal.Y) >= m.slope.cos
}
