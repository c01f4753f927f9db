package ladder

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// catch follows the motor. It takes a character back to a ladder that it would
// have grabbed, had its move not gone in and out of reach.
func (c *climber) catch(m *systems.Move) {
	if !c.mayGrab(m) {
		return
	}
	c.each(m, func(f frame) bool {
		position, passed := f.passed(m)
		if !passed {
			return true
		}
		// A landing has been reported, and cannot be taken back.
		landed := m.State.Grounded() && position[1] > m.State.Position[1]+m.Settings.StepHeight
		if at := f.locate(position); !landed && f.holds(m, at) && c.wants(m, &f, at) {
			m.State.Position = position
			c.getOn(m, &f)
			f.takeHold(m, c.state.Of(m))
			m.Slide(mgl64.Vec3{})
			c.state.Of(m).velocity = m.State.Velocity
			return false
		}
		return true
	})
}

// passed returns where the move came within reach of the ladder, if it began and
// ended out of reach. A teleport counts as a beginning.
func (f *frame) passed(m *systems.Move) (position mgl64.Vec3, passed bool) {
	const inside = 0.01 // metres, so that rounding leaves the position within reach
	zone := f.zone(m)
	last, begins, beganOutside := m.Start, true, false
	for from, to := range m.Path() {
		isCut := from != last
		if f.moving != nil && begins {
			from = f.pose.ToWorld(footOf(f.moving, m.Time).ToLocal(from)) // where the ladder has carried that place
		}
		in, out, meets := zone.Clip(f.locate(from).vec(), f.locate(to).vec())
		if begins || isCut {
			passed = false
			beganOutside = !meets || in > 0
		}
		if meets && beganOutside && !passed && in < out {
			position = exact.Lerp(from, to, min(in+inside/exact.Distance(from, to), float64(0.5*(in+out))))
			passed = true
		}
		last, begins = to, false
	}
	return position, passed && !f.holds(m, f.locate(m.State.Position))
}
