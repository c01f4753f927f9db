package motor

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// stepAllowance lets a step modelled at exactly StepHeight pass, however its file rounded it.
const stepAllowance = 1e-3

// leastTread is the shallowest tread that counts, in radii.
const leastTread = 0.12

// footing is something that a character can stand on.
type footing struct {
	touch
	grip float64
	// conveyor is the velocity of the surface over its body, along the world's axes.
	conveyor vec
	oneWay   bool
	// slipped is the steep contact that settle had to slip down from, if any,
	// and slippedFrom the character's height there.
	slipped     vec
	slippedFrom float64
}

func (m *Motor) describe(hit *geom.Contact, f *footing) {
	m.identify(hit, &f.touch)
	f.floor = true
	f.grip, f.conveyor = 1, vec{}
	f.oneWay = m.isOneWay(hit.Tri)
	if hit.Tri != &otherCharacter && len(m.Level.Surfaces) > 0 {
		surface := m.Level.SurfaceOf(m.world.scene.Material(hit.Tri))
		f.grip = surface.Friction
		if surface.Conveyor != (mgl64.Vec3{}) {
			f.conveyor = m.confine(geom.From(surface.ConveyorOn(m.Level.Pose(int(f.body)-1, m.To))))
		}
	}
}

// followFloor lowers a walker that has made a stride from start onto the floor,
// if that is no more than a step or a walkable slope below the last one.
func (m *Motor) followFloor(start vec, stride float64, f *footing) bool {
	step := m.Settings.StepHeight + stepAllowance
	slopeFall := float64(stride*m.slope.tan) + stepAllowance
	above := m.pos
	if !m.settle(geom.Max(0, m.pos.Y-start.Y+geom.Max(step, slopeFall)), stride, f) {
		return false
	}
	// The capsule's round foot dips over an edge, so a step counts from contact to contact.
	lastContact := start.Y
	if floor := m.State.Floor[1]; floor > 0 {
		lastContact += float64(m.radius * (1 - floor))
	}
	if start.Y-m.pos.Y > slopeFall && lastContact-f.point.Y > step+float64(slopeFall*(1-f.normal.Y)) && !m.slopesFromStep(start, f) {
		m.pos = above
		return false
	}
	return true
}

// slopesFromStep reports whether f, carried back to the contact that a walker had
// at start, is within a step of it. A capsule comes down a radius past a riser,
// where sloping ground is lower than at its foot.
func (m *Motor) slopesFromStep(start vec, f *footing) bool {
	back := start.Sub(m.pos).AddScaled(f.normal.Sub(m.floor()), m.radius)
	return m.walkable(f.normal) && back.Dot(f.normal) <= (m.Settings.StepHeight+stepAllowance)*f.normal.Y
}

// settle lowers the character by at most reach onto a footing. If there is
// none, the character does not move. It may slip down a steep face by about wander.
func (m *Motor) settle(reach, wander float64, f *footing) bool {
	if m.Settings.FlatFoot {
		return m.settleFlat(reach, wander, f)
	}
	return m.settleRound(reach, wander, f)
}

func (m *Motor) settleRound(reach, wander float64, f *footing) bool {
	var hit geom.Contact
	y, ok := m.drop(m.pos.Raised(m.radius), m.radius, reach, &hit)
	if !ok {
		return false
	}
	m.describe(&hit, f)
	if m.walkable(hit.Normal) {
		m.pos.Y = y - m.radius
		return true
	}
	start := m.pos
	// On a steep contact a graze of Slack is worth millimetres of height: never rise by it.
	if y -= m.radius; y < start.Y-geom.Slop {
		m.pos.Y = y
	}
	if _, isStep := m.stepTop(&hit); isStep {
		return true
	}
	f.slipped, f.slippedFrom = hit.Normal, m.pos.Y
	found := m.slipToRest(&hit, wander+float64(0.03*m.radius), f)
	if !found || m.pos.Sub(start).Len2() < geom.Slack*geom.Slack {
		m.pos = start
	}
	return found
}

// slipToRest slides down from a steep contact to the floor at its foot, or
// into the groove that it forms with other faces.
func (m *Motor) slipToRest(hit *geom.Contact, distance float64, f *footing) bool {
	var met planes
	for range maxSlides {
		m.addPlane(&met, hit.Normal)
		normal, slip := met.support()
		if m.walkable(normal) {
			f.normal = normal
			f.point = m.pos.AddScaled(geom.Up.Sub(normal), m.radius)
			return true
		}
		if !m.sweep(slip.Unit().Scale(distance), hit) {
			break
		}
		distance = float64(distance * (1 - hit.Share))
		if m.walkable(hit.Normal) {
			m.describe(hit, f)
			return true
		}
	}
	return false
}

// stepTop decides whether a steep contact is part of a step, and returns the
// height of its tread. A step has walkable ground at its foot and on its top, at
// most StepHeight apart. That is a fact about the level alone, so speed and frame
// rate cannot change it. A small ball feels for both.
func (m *Motor) stepTop(contact *geom.Contact) (float64, bool) {
	n, p, step := contact.Normal, contact.Point, m.Settings.StepHeight+stepAllowance
	if n.Y < -1e-3 || contact.Tri == &otherCharacter {
		return 0, false
	}
	// Any query may reuse the triangle's memory.
	onSlope := n.Y > leastLean && isOnFace(contact)
	ball := geom.Capsule{Radius: float64(leastTread * m.radius)}
	outward := n.Flat().Unit()
	runPerRise := n.Y / n.FlatDot(outward)
	if tall := step + ball.Radius; m.hasFace(p.AddScaled(outward, -tall*runPerRise).Raised(tall), n) {
		return 0, false // the face goes on past any step
	}
	foot, ok := m.stepFoot(p, outward, ball.Radius)
	if !ok {
		if onSlope || !m.isCrack(p, outward) {
			return 0, false
		}
		// The crack holds the capsule as ground would, at its foot. A contact with
		// its side may be any way above that.
		foot = geom.Min(m.pos.Y, p.Y-float64(m.radius*(1-n.Y)))
	}
	// Samples this close cannot miss a crest or pass through a wall.
	const maxSamples = 32
	limit, spacing := foot+step, float64(1.25*ball.Radius)
	depth := float64((limit-p.Y)*runPerRise) + float64(3*ball.Radius)
	var hit geom.Contact
	for i := 0.0; i < maxSamples && i*spacing <= depth; i++ {
		ball.Low = p.AddScaled(outward, -i*spacing)
		ball.Low.Y = limit + float64(1.5*ball.Radius)
		if ball.Overlaps(m.nearWay(&ball, vec{})) {
			break
		}
		if _, ok := m.drop(ball.Low, ball.Radius, ball.Low.Y-p.Y, &hit); ok && m.walkable(hit.Normal) {
			return geom.Max(hit.Point.Y, p.Y), hit.Point.Y <= limit
		}
	}
	return 0, false
}

// isOnFace reports whether a contact is with a triangle's face, and not its rim.
func isOnFace(c *geom.Contact) bool { return math.Abs(c.Normal.Dot(c.Tri.Normal)) > 0.999 }

// hasFace reports whether a face with this normal, or its opposite, passes through p.
func (m *Motor) hasFace(p, normal vec) bool {
	b := geom.Box{Lo: p, Hi: p}
	b.Grow(stepAllowance)
	for _, t := range m.near(&b) {
		if math.Abs(t.Normal.Dot(normal)) > 0.999 && t.GapToPoint(p).Len2() < 0.25*stepAllowance*stepAllowance {
			return true
		}
	}
	return false
}

// stepFoot returns the height of the nearest walkable ground below and outward of p.
func (m *Motor) stepFoot(p, outward vec, radius float64) (float64, bool) {
	const samples = 7 // they reach one and a half times the character's radius
	step := m.Settings.StepHeight + stepAllowance
	// Gather once for all of them.
	first := geom.Capsule{Low: p.Raised(-step), Length: step + radius, Radius: radius + stepAllowance}
	m.nearWay(&first, outward.Scale(2*samples*radius))
	var hit geom.Contact
	for i := 0.0; i < samples; i++ {
		centre := p.AddScaled(outward, (1.05+i+i)*radius).Raised(radius)
		if _, ok := m.drop(centre, radius, step+radius, &hit); ok && m.walkable(hit.Normal) && p.Y-hit.Point.Y <= step {
			return hit.Point.Y, true
		}
	}
	return 0, false
}

// isCrack reports whether the capsule cannot sink a step below p, because the other side is too near.
func (m *Motor) isCrack(p, outward vec) bool {
	const opposite = -0.7 // a wall that meets the edge at a corner is not its other side
	sink := geom.Max(0, m.Settings.StepHeight-m.radius) + stepAllowance
	way := geom.Capsule{Low: p.AddScaled(outward, m.radius).Raised(-sink), Length: sink, Radius: m.radius}
	for _, t := range m.nearWay(&way, vec{}) {
		if gap, overlaps := way.Overlap(t); overlaps && gap.Way.Unit().Dot(outward) < opposite {
			return true
		}
	}
	return false
}

// stand makes f the character's floor. Its velocity in the world stays the same.
func (m *Motor) stand(f *footing) {
	s := m.State
	deck := f.body
	if deck != 0 && m.body(deck).Path == nil {
		deck = 0
	}
	m.changeDeck(deck)
	if f.floor {
		m.addContact(&f.touch)
	}
	m.vel.Y = 0
	s.Floor[0], s.Floor[1], s.Floor[2] = f.normal.X+0, f.normal.Y, f.normal.Z+0
	s.Mode, s.Grip = components.Walking, f.grip
	s.CoyoteLeft, s.AirJumpsUsed = 0, 0
	s.Latches &^= latchRising
	m.inherit(f.conveyor)
}

// changeDeck makes the character's velocity relative to another deck. Its velocity in the world stays the same.
func (m *Motor) changeDeck(deck uint16) {
	if s := m.State; deck != s.Deck {
		change := m.bodyVelocity(s.Deck).Sub(m.bodyVelocity(deck))
		m.vel = m.vel.Add(change)
		m.ahead = m.ahead.Add(change)
		s.Deck = deck
	}
}

// leaveGround changes to a mode without a floor. The character keeps its deck's velocity, and its conveyor's.
func (m *Motor) leaveGround(mode components.Mode) {
	s := m.State
	if s.Deck != 0 {
		v := m.bodyVelocity(s.Deck)
		m.vel, m.ahead = m.vel.Add(v), m.ahead.Add(v)
		m.inherit(v.Add(m.conveyor()))
	}
	if mode != components.Falling {
		s.Inherited = mgl64.Vec3{}
	}
	s.Mode = mode
	s.Deck = 0
	s.Floor = mgl64.Vec3{}
	s.Grip = 0
}
