package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// leastLean is the upward part that a normal needs to be more than a wall.
const leastLean = 0.01

// flight is one piece of a fall, as it would go with nothing in the way.
type flight struct {
	end, moved vec
	// steered and steeredBy are air control's share of end and moved.
	steered, steeredBy vec
	gravity            float64
}

func (m *Motor) planFlight(f *flight, seconds float64) {
	p, set := m.Proposal, m.Settings
	if m.intent.inWorld {
		m.inherit(vec{})
	}
	deck := m.inherited()
	level := m.vel.Sub(deck).Flat()
	if m.intent.forced {
		level = m.intent.velocity.Flat()
	}
	f.end, f.moved = level, level.Scale(seconds)
	if way, amount := split(m.intent.stick.Flat()); amount > 0 && !m.intent.forced {
		rate := float64(p.Gait.Acceleration * p.Scale.Acceleration * set.AirControl * p.Scale.AirControl)
		limit := geom.Max(level.Len(), float64(p.Gait.Speed*p.Scale.Speed*amount))
		end, moved := accelerate(level, way, rate, limit, seconds)
		f.end, f.moved, f.steered, f.steeredBy = end, moved, end.Sub(level), moved.Sub(f.moved)
	}
	f.end = f.end.Add(deck)
	f.moved = f.moved.AddScaled(deck, seconds)
	if m.intent.vertical {
		m.vel.Y = m.intent.velocity.Y + deck.Y
	} else {
		f.gravity = m.gravity()
	}
	f.end.Y, f.moved.Y = gravitate(m.vel.Y, f.gravity, set.TerminalSpeed, seconds)
	f.moved = f.moved.AddScaled(m.ahead, -seconds)
}

// stopSteeringInto keeps air control from holding a character up on steep faces.
// Steering into them may not brake the slide either, which in a gully is along neither face.
func (f *flight) stopSteeringInto(met *planes, slide vec) {
	if met.allow(f.steered, 0) {
		return
	}
	var walls planes
	for _, n := range met.all() {
		walls.add(n.Flat().Unit())
	}
	walls.add(slide.Flat().Unit())
	steered, steeredBy := walls.project(f.steered), walls.project(f.steeredBy)
	f.end, f.moved = f.end.Add(steered.Sub(f.steered)), f.moved.Add(steeredBy.Sub(f.steeredBy))
	f.steered, f.steeredBy = steered, steeredBy
}

// fall spends time in the air, and returns what is left after a landing or a
// bump of the head.
func (m *Motor) fall(seconds float64) float64 {
	var f flight
	m.planFlight(&f, seconds)
	if !f.moved.Within(maxSpeed) {
		return 0
	}
	var hit geom.Contact
	if !m.travel(f.moved, &hit) {
		m.vel = f.end
		return 0
	}
	var walls planes // those of m.planes that take away velocity
	var frame vec    // the velocity of the moving body hit last
	m.planes.count = 0
	left, sliding := 1.0, false
	for slides := 1; ; slides++ {
		left = float64(left * (1 - hit.Share))
		n, surface := hit.Normal, m.bodyVelocity(m.bodyOf(&hit))
		now := f.end.AddScaled(m.vel.Sub(f.end), left)
		if surface != (vec{}) {
			frame = surface
		}
		m.addPlane(&m.planes, n)
		var floor footing
		switch {
		case now.Y <= surface.Y && m.findLanding(&hit, &floor):
			m.vel = walls.projectWithoutLift(now.Sub(frame), m.slope.cos).Add(frame)
			m.land(&floor, surface.Y-now.Y)
			// Even with no time left, walking must get to square the character with its floor.
			return geom.Max(float64(left*seconds), math.SmallestNonzeroFloat32)
		case now.Y > surface.Y && m.skim(&f, &hit, left):
		default:
			m.addPlane(&walls, n)
			m.loseInherited(&walls, frame)
			if sliding = sliding || n.Y > geom.Slop && f.end.Y < 0; sliding {
				f.stopSteeringInto(&walls, m.vel)
			}
			if n.Y < -m.slope.cos && slides == 1 && hit.Share > 0.01 {
				m.vel = walls.project(now.Sub(frame)).Add(frame)
				return float64(left * seconds)
			}
		}
		if slides == maxSlides || !m.travel(m.planes.projectWithoutLift(f.moved, m.slope.cos).Scale(left), &hit) {
			break
		}
	}
	m.vel = walls.projectWithoutLift(f.end.Sub(frame), m.slope.cos).Add(frame)
	return 0
}

// loseInherited lets walls, which move at frame, take from the deck's velocity as
// they do from the whole. Otherwise a root would give it back.
func (m *Motor) loseInherited(walls *planes, frame vec) {
	if deck := m.inherited(); deck != (vec{}) {
		m.inherit(walls.projectWithoutLift(deck.Sub(frame), m.slope.cos).Add(frame))
	}
}

// skim lifts a rising character along a slope or over a stair's edge, as walking
// would, so that running uphill does not swallow a jump or its speed.
func (m *Motor) skim(f *flight, hit *geom.Contact, left float64) bool {
	if hit.Normal.Y <= leastLean {
		return false
	}
	rise := onFloor(f.moved, hit.Normal).Y
	if !m.walkable(hit.Normal) {
		top, isStep := m.stepTop(hit)
		if !isStep {
			return false
		}
		rise = geom.Min(rise, (top-m.pos.Y)/left)
	}
	f.moved.Y = geom.Max(f.moved.Y, rise)
	return true
}

// findLanding reports whether a contact, with those before it, can be stood on.
func (m *Motor) findLanding(hit *geom.Contact, f *footing) bool {
	if m.walkable(hit.Normal) {
		m.describe(hit, f)
		return true
	}
	// The same test as a walker's, or the character would land only to fall again.
	return hit.Normal.Y > leastLean && m.settle(stepAllowance, 0, f)
}

func (m *Motor) land(f *footing, impact float64) {
	m.Outcome.Landed, m.Outcome.ImpactSpeed = true, geom.Max(m.Outcome.ImpactSpeed, impact)
	m.stand(f)
	m.State.Latches |= latchSkidding
}
