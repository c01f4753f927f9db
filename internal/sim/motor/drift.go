package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

const (
	// chestShare is the part of its height that must be under water for a character to swim.
	chestShare = 0.6
	// floatShare is how far, in heights, a swimmer's chest stays under the surface.
	floatShare = 0.01
	// leapShare is the depth of the chest, in heights, down to which a swimmer can leap out.
	leapShare = 0.15
)

// drift spends time flying, swimming, or forced along in a plugin's mode.
func (m *Motor) drift(seconds float64) {
	swimming := m.State.Mode == components.Swimming
	var d vec
	if m.intent.forced {
		m.vel = m.intent.velocity
		d = m.vel.Scale(seconds)
	} else {
		var g drive
		m.driveOfMode(&g)
		if swimming && m.Settings.Buoyancy != 0 && !m.topDown() {
			m.vel, d = m.swimBuoyed(&g, seconds)
		} else {
			m.vel, d = g.pursue(m.vel, m.intent.stick, seconds)
		}
	}
	if swimming && d.Y > 0 && !m.intent.forced {
		if room := m.roomToRise(); d.Y >= room {
			d.Y, m.vel.Y = room, 0
		}
	}
	if d = d.AddScaled(m.ahead, -seconds); d.Within(maxSpeed) {
		mayLift := m.slide(d)
		m.vel = m.clip(m.vel, mayLift)
	}
}

// slide moves by d through open space, along whatever it hits, and leaves that
// in m.planes. It reports whether the steep faces among them are all steps.
func (m *Motor) slide(d vec) (mayLift bool) {
	var hit geom.Contact
	m.planes.count, mayLift = 0, true
	left := 1.0
	for range maxSlides {
		if !m.travel(m.clip(d, mayLift).Scale(left), &hit) {
			break
		}
		left = float64(left * (1 - hit.Share))
		m.addPlane(&m.planes, hit.Normal)
		if mayLift && hit.Normal.Y > geom.Slop && !m.walkable(hit.Normal) {
			_, mayLift = m.stepTop(&hit)
		}
	}
	return mayLift
}

func (m *Motor) clip(v vec, mayLift bool) vec {
	if mayLift {
		return m.planes.project(v)
	}
	return m.planes.projectWithoutLift(v, m.slope.cos)
}

// roomToRise returns how far a swimmer is below the height at which it floats.
func (m *Motor) roomToRise() float64 {
	return geom.Max(0, m.depth()-float64(floatShare*m.height))
}

func (m *Motor) atSurface() bool { return m.depth() <= leapShare*m.height }

// meetWater starts and ends swimming.
func (m *Motor) meetWater() {
	s := m.State
	switch depth := m.depth(); {
	case s.Mode == components.Swimming && depth < 0:
		var f footing
		if m.leaveGround(components.Falling); !m.topDown() && m.settle(float64(leapShare*m.height), 0, &f) {
			m.stand(&f)
		}
	case depth < 0, s.Mode != components.Walking && s.Mode != components.Falling:
	case s.Mode == components.Falling && m.vel.Y > 0 && depth <= leapShare*m.height:
		// A leap from the surface is on its way out.
	default:
		m.latch(latchSkidding, s.Mode == components.Falling)
		m.leaveGround(components.Swimming)
		s.CoyoteLeft, s.AirJumpsUsed = 0, 0
	}
	if s.Mode == components.Swimming && (m.WaterZones || s.Deck != 0) {
		m.changeDeck(m.deckOfWater())
	}
}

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
