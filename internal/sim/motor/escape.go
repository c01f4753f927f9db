package motor

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// escape gets the character out of geometry, or else marks it as squeezed.
func (m *Motor) escape() {
	s := m.State
	if s.Crusher != 0 {
		m.endure()
	}
	if !m.overlaps() || m.pushOut(m.height) {
		if s.Crusher == 0 {
			s.Latches &^= latchSqueezed
		}
		return
	}
	body := m.overlappedBody()
	if m.isStill(body) {
		// A piece at rest holds a character as the level would, and never lets it pass.
		if s.Latches&latchSqueezed != 0 && !m.maySearchAgain() || !m.searchOut(0) && !m.leaveBodies(body) {
			m.squeeze(0)
		}
		return
	}
	// The search is slow, and a second one would only fail again.
	if body != 0 || s.Latches&latchSqueezed != 0 || !m.searchOut(0) {
		m.squeeze(body)
	}
}

// maySearchAgain reports whether a squeezed character looks for a way out in this move. The
// search is slow, and seldom succeeds where it has just failed, but the scenery may have changed.
func (m *Motor) maySearchAgain() bool {
	const searchEvery = 250 * time.Millisecond
	return m.From/searchEvery != m.To/searchEvery
}

func (m *Motor) overlappedBody() uint16 {
	c, b := m.capsule(), m.bounds()
	for _, t := range m.near(&b) {
		if _, overlaps := c.Overlap(t); overlaps && t.Body != 0 {
			return t.Body
		}
	}
	return 0
}

// noBody is a number that no body has. Hiding it hides only other characters.
const noBody = math.MaxUint16

// pushOut frees the capsule by moving it at most limit, or leaves it where it
// is. Every push is swept, so none goes through or deeper into another face.
func (m *Motor) pushOut(limit float64) bool {
	const maxPushes = 24
	start := m.pos
	m.world.without = noBody
	defer func() { m.world.without = 0 }()
	for range maxPushes {
		normal, depth := m.deepestOverlap()
		if depth == 0 {
			return true
		}
		if !m.pushAlong(normal, depth) || m.pos.Sub(start).Len2() > limit*limit {
			break
		}
	}
	m.pos = start
	return false
}

// deepestOverlap returns the way out of the triangle that the capsule is deepest
// in. The normal is zero if the axis pierces it, for then neither side is the right one.
func (m *Motor) deepestOverlap() (normal vec, depth float64) {
	c, b := m.capsule(), m.bounds()
	for _, t := range m.near(&b) {
		if gap, overlaps := c.Overlap(t); overlaps {
			if d := m.radius - gap.Way.Len(); d > depth {
				normal, depth = gap.Way.Unit(), d
			}
		}
	}
	if depth > m.radius-geom.Slop {
		normal = vec{}
	}
	return normal, depth
}

// pushAlong gains depth along normal, sliding along other faces as need be.
func (m *Motor) pushAlong(normal vec, depth float64) bool {
	// A wedge sharper than about 6° is a vice: it would spit the character far.
	const leastGain = 0.01
	var met planes
	var hit geom.Contact
	for range maxSlides {
		way := met.project(m.confine(normal))
		gain := way.Dot(normal)
		if gain < leastGain {
			return false
		}
		if !m.sweep(way.Scale(depth/gain), &hit) {
			break
		}
		depth = float64(depth * (1 - hit.Share))
		m.addPlane(&met, hit.Normal)
	}
	return true
}

const diagonal = math.Sqrt2 / 2

// searchWays are where to look for room, best first. The first five are square to each other.
var searchWays = [...]vec{
	{Y: 1}, {X: 1}, {X: -1}, {Z: 1}, {Z: -1},
	{X: diagonal, Z: diagonal}, {X: -diagonal, Z: diagonal}, {X: diagonal, Z: -diagonal}, {X: -diagonal, Z: -diagonal},
}

// mayGo reports whether the character's plane allows a way out. Up always is one.
func (m *Motor) mayGo(way vec) bool { return way.Z == 0 || m.axes.Z != 0 }

// searchOut moves a character that is too deep in geometry for pushOut to the
// nearest free spot. It crosses only faces of body, or if that is zero only
// those that it is stuck in.
func (m *Motor) searchOut(body uint16) bool {
	const rings = 12
	start, stuck := m.pos, m.capsule()
	for ring := 1.0; ring <= rings; ring++ {
		for _, way := range searchWays {
			d := way.Scale(ring * (m.height + m.radius) / rings)
			if !m.mayGo(way) || body != 0 && way.Y > 0 && (m.topDown() || d.Y > m.Settings.StepHeight+m.radius) ||
				!m.mayCross(&stuck, d, body) {
				continue
			}
			if m.pos = start.Add(d); m.pushOut(m.radius) && (body == 0 || !m.isInside(body)) {
				return true
			}
		}
	}
	m.pos = start
	return false
}

func (m *Motor) mayCross(stuck *geom.Capsule, d vec, body uint16) bool {
	middle := stuck.Low.Raised(float64(0.5 * stuck.Length))
	for _, t := range m.nearWay(stuck, d) {
		if _, crosses := t.Ray(middle, d); crosses && (body == 0 || t.Body != body) {
			if _, overlaps := stuck.Overlap(t); !overlaps || body != 0 {
				return false
			}
		}
	}
	return true
}

// surface lifts a character that is sunk in a floor onto it, and reports whether it was.
func (m *Motor) surface() bool {
	c, up, least := m.capsule(), vec{Y: m.height}, math.Inf(1)
	for _, t := range m.nearWay(&c, vec{}) {
		if share, crosses := t.Ray(m.pos, up); crosses && share > 0 && m.walkable(t.Normal) {
			least = geom.Min(least, share)
		}
	}
	if least > 1 {
		return false
	}
	m.pos = m.pos.AddScaled(up, least)
	return true
}

// loadCapsule makes the state's capsule the working one. One that is out of
// range gives way to that of the settings, or failing that to the default.
func (m *Motor) loadCapsule() {
	c := &m.State.Capsule
	if c.Radius == m.radius && c.Height == m.height && c.Radius != 0 {
		return // the working capsule is always valid
	}
	if c.Radius == 0 || c.Validate() != nil {
		*c = m.Settings.Capsule
		if c.Validate() != nil {
			*c = components.DefaultSettings().Capsule
		}
	}
	m.radius, m.height = c.Radius, c.Height
}

// makeRoom changes the working capsule to c if it fits, nudging the character
// as far as a wider capsule needs to clear walls and slopes.
func (m *Motor) makeRoom(c components.Capsule) bool {
	if c.Validate() != nil || !m.canLiftRiders(c.Height) {
		return false
	}
	radius, height := m.radius, m.height
	m.radius, m.height = c.Radius, c.Height
	nudge := float64(4*geom.Max(0, c.Radius-radius)) + stepAllowance
	if c.Radius <= radius && c.Height <= height || m.State.Crusher == 0 && m.pushOut(nudge) {
		return true
	}
	m.radius, m.height = radius, height
	return false
}
