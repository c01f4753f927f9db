package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// squareWays is how many of searchWays tell inside from outside: up, and four sides.
const squareWays = 5

// isEnclosed reports whether the character is inside a closed shape.
func (m *Motor) isEnclosed() bool {
	for _, way := range searchWays[:squareWays] {
		if _, ok := m.exit(way); !ok {
			return false
		}
	}
	return true
}

// exit returns how far it is from the character's middle along way until more
// faces have been passed from behind than from the front. Counting them sees
// through the faces between shapes that touch or overlap.
func (m *Motor) exit(way vec) (float64, bool) {
	const sight, maxFaces = 64, 32
	// A ray from round coordinates might hit an edge, and count both its triangles.
	askew := vec{X: 0.1327e-3, Y: 0.0719e-3, Z: 0.2903e-3}
	middle, d := m.pos.Add(askew).Raised(float64(0.5*m.height)), way.Scale(sight)
	tris := m.nearWay(&geom.Capsule{Low: middle, Radius: geom.Slack}, d)
	passed, depth := -1.0, 0
	for range maxFaces {
		next := math.Inf(1)
		for _, t := range tris {
			if share, crosses := t.Ray(middle, d); crosses && share > passed {
				next = geom.Min(next, share)
			}
		}
		if next > 1 {
			break
		}
		last := next + stepAllowance/sight // faces this close are at one spot
		for _, t := range tris {
			switch share, crosses := t.Ray(middle, d); {
			case !crosses || share < next || share > last:
			case t.Normal.Dot(way) > 0:
				depth--
			default:
				depth++
			}
		}
		if passed = last; depth < 0 {
			return float64(next*sight) + askew.Dot(way), true
		}
	}
	return 0, false
}

// leaveEnclosure moves a character out of a closed shape by the nearest way. A
// shape with no floor close beside it is taken to be a room.
func (m *Motor) leaveEnclosure() {
	if !m.isEnclosed() {
		return
	}
	start, best, nearest, solid := m.pos, m.pos, float64(2.5*m.height), false
	for _, way := range searchWays[:squareWays] {
		if m.pos = start; !m.mayGo(way) || way.Y > 0 && m.topDown() || !m.emerge(way) {
			continue
		}
		var hit geom.Contact
		if _, floored := m.drop(m.pos.Raised(m.radius), m.radius, m.height, &hit); !floored {
			continue
		}
		solid = solid || way.Y == 0
		if distance := m.pos.Sub(start).Len(); distance < nearest {
			best, nearest = m.pos, distance
		}
	}
	if m.pos = start; solid {
		m.pos = best
	}
}

// emerge moves an enclosed character along way, and reports whether it gets clear.
func (m *Motor) emerge(way vec) bool {
	const maxNested = 4
	clearance := m.radius
	if way.Y > 0 {
		clearance = float64(0.5 * m.height)
	}
	for range maxNested {
		distance, _ := m.exit(way)
		m.pos = m.pos.AddScaled(way, distance+clearance)
		if free := m.pushOut(m.height); !m.isEnclosed() {
			return free
		}
	}
	return false
}

// leaveBodies is the last resort of a character that is caught in a body at rest. It takes the nearest
// free spot that it can reach through that body and through scenery, and never crosses the rest of the level.
func (m *Motor) leaveBodies(body uint16) bool {
	const rings, growth = 24, 1.2
	start, middle := m.pos, m.pos.Raised(float64(0.5*m.height))
	crosses := func(d vec) bool {
		for _, t := range m.nearWay(&geom.Capsule{Low: middle, Radius: geom.Slack}, d) {
			if _, crosses := t.Ray(middle, d); crosses && int(t.Body) <= len(m.Level.Bodies) && t.Body != body {
				return true
			}
		}
		return false
	}
	distance := m.radius
	for range rings {
		for _, way := range searchWays {
			d := way.Scale(distance)
			if !m.mayGo(way) || way.Y > 0 && m.topDown() || crosses(d) {
				continue
			}
			if m.pos = start.Add(d); m.pushOut(m.radius) && !m.isEnclosed() && !crosses(m.pos.Sub(start)) {
				return true
			}
		}
		distance = float64(distance * growth)
	}
	m.pos = start
	return false
}
