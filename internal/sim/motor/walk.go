package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// strideRules say how a walker treats what it hits.
type strideRules struct {
	keepToLedge bool
	// clip makes walls take away velocity as well as distance.
	clip bool
	// stick is the wish of a walker slow enough to be caught in a pocket, or else zero.
	stick vec
	// creeping says that it has less speed than one piece's push can give.
	creeping bool
}

// walk spends time on the ground, and returns what is left if the ground ends.
func (m *Motor) walk(seconds float64) float64 {
	var d vec
	rules := strideRules{keepToLedge: m.intent.keepToLedge, clip: true}
	conveyor := m.conveyor()
	if m.intent.inWorld {
		conveyor = vec{}
	}
	if m.intent.forced {
		m.vel = m.intent.velocity.Flat()
		d = m.vel.Scale(seconds)
	} else {
		var g drive
		m.driveOnFoot(&g)
		if speed2, push := m.vel.Len2(), g.acceleration*maxPiece; speed2 < g.acceleration*m.radius {
			rules.stick, rules.creeping = m.intent.stick.Flat(), speed2 < push*push
		}
		m.vel, d = g.pursue(m.vel.Sub(conveyor), m.intent.stick.Flat(), seconds)
	}
	if conveyor != (vec{}) {
		// Keeping to a ledge limits walking. It does not stop a conveyor from carrying a character off its end.
		rules.keepToLedge = rules.keepToLedge && m.intent.stick.Flat() != vec{}
		m.vel, d = m.vel.Add(conveyor), d.AddScaled(conveyor, seconds)
	}
	return float64(seconds * m.walkBy(d.AddScaled(m.ahead.Flat(), -seconds), rules))
}

// walkBy walks the horizontal distance d. If the ground ends, the character
// starts to fall, and the share of d that remains is returned.
func (m *Motor) walkBy(d vec, rules strideRules) float64 {
	// No stride is over half a radius, so none skips a stair or a pit. Past this
	// many they lengthen instead, and being swept, still pass through nothing.
	const maxStrides = 512
	length := d.Len()
	if !(length <= maxSpeed) {
		return 0
	}
	strides := 1.0
	if length+length > m.radius {
		strides = math.Ceil(geom.Min((length+length)/m.radius, maxStrides))
		d, length = d.Scale(1/strides), length/strides
	}
	for done := 1.0; done <= strides; done++ {
		start, floor := m.pos, m.floor()
		grounded := m.stride(d, length, rules)
		m.trail.extend(m.pos)
		if !grounded {
			m.leaveGround(components.Falling)
			return (strides - done) / strides
		}
		if m.pos == start && m.floor() == floor {
			break // the rest would get no further
		}
	}
	return 0
}

// stride makes one short step and reports whether it ends on a floor.
func (m *Motor) stride(d vec, length float64, rules strideRules) bool {
	if m.topDown() || m.State.Deck != 0 && m.State.Deck == m.State.Crusher {
		m.strideLevel(d, rules)
		return true
	}
	start, contacts := m.pos, m.contacts.count
	var f footing
	m.planes.count = 0
	climbed := m.glide(d, true)
	found := m.followFloor(start, length, &f)
	if climbed && (!found || m.roseTooFar(start, length)) {
		m.pos = start
		m.planes.count = 0
		f = footing{}
		m.contacts.count = contacts
		m.glide(d, false)
		found = m.followFloor(start, length, &f)
	}
	switch {
	case found && rules.creeping && (m.planes.count > 0 || f.slipped != vec{}) && rules.stick.FlatDot(m.pos.Sub(start)) < 0:
		// In a blunt corner, the walls would pass it to and fro for as long as it pushed.
		found, m.vel = m.stayAt(start, contacts, d, &f), vec{}
	case found && m.isSetBack(start, d, &f), !found && m.wouldSlipBack(start, d, rules.stick, &f):
		found = m.stayAt(start, contacts, d, &f)
	}
	if rules.keepToLedge && length > 0 && (!found || m.overhangs(&f)) {
		found = m.skirtLedge(start, contacts, d, length, &f)
	}
	if rules.clip && m.planes.count > 0 {
		m.vel = m.planes.project(m.vel)
	}
	if !found {
		return m.tiptoe(start, contacts, d, length, rules)
	}
	m.stand(&f)
	return true
}

// roseTooFar reports whether a stride has gained more than a step or a walkable slope gives.
func (m *Motor) roseTooFar(start vec, length float64) bool {
	return m.pos.Y-start.Y > geom.Max(m.Settings.StepHeight, float64(length*m.slope.tan))+stepAllowance
}

// tiptoe redoes a stride that has lost the floor, a tread at a time: from an edge
// of steep stairs it may have passed two steps. If that fails too, the stride stands.
func (m *Motor) tiptoe(start vec, contactsBefore int, d vec, length float64, rules strideRules) bool {
	const maxPieces = 5 // half a radius
	pieces := math.Ceil(length / (leastTread * m.radius))
	if level := m.State.Floor[1] == 1; level || pieces < 2 || pieces > maxPieces {
		return false
	}
	state, end, velocity, ahead := *m.State, m.pos, m.vel, m.ahead
	m.contacts.save()
	m.pos = start
	m.contacts.count = contactsBefore
	for range int(pieces) {
		if !m.stride(d.Scale(1/pieces), length/pieces, rules) {
			*m.State = state
			m.pos = end
			m.vel = velocity
			m.ahead = ahead
			m.contacts.restore()
			return false
		}
	}
	return true
}

// isSetBack reports whether a stride along d has ended behind its start, or
// gained nothing against a steep face.
func (m *Motor) isSetBack(start, d vec, f *footing) bool {
	gain := d.FlatDot(m.pos.Sub(start))
	return gain < 0 || gain == 0 && d.FlatDot(f.slipped) < 0
}

// wouldSlipBack reports whether a stride has lost its footing only to go up a
// steep face, or to slide down one to a footing further from where the stick
// points. The walker would climb and slip for as long as it pushed.
func (m *Motor) wouldSlipBack(start, d, stick vec, lost *footing) bool {
	if d.FlatDot(lost.slipped) < 0 && lost.slippedFrom > start.Y-geom.Slack {
		return true
	}
	here, reach := m.pos, m.Settings.StepHeight+m.radius
	var f footing
	behind := stick.FlatDot(d) > 0 && m.settle(reach, reach, &f) && stick.FlatDot(m.pos.Sub(start)) < 0 && stick.FlatDot(m.pos.Sub(here)) < 0
	m.pos = here
	return behind
}

// strideLevel is a stride at a fixed height, for a character that needs no floor.
func (m *Motor) strideLevel(d vec, rules strideRules) {
	axes := m.axes
	m.axes.Y = 0
	m.planes.count = 0
	var hit geom.Contact
	left := 1.0
	for range maxSlides {
		if !m.sweep(m.planes.project(d).Scale(left), &hit) {
			break
		}
		left = float64(left * (1 - hit.Share))
		m.touch(&hit)
		m.planes.add(m.confine(hit.Normal).Unit())
	}
	m.axes = axes
	if rules.clip {
		m.vel = m.planes.project(m.vel)
	}
	if m.topDown() {
		f := footing{touch: touch{normal: geom.Up}, grip: 1}
		if _, ok := m.drop(m.pos.Raised(m.radius), m.radius, m.Settings.StepHeight, &hit); ok {
			m.describe(&hit, &f)
		}
		m.stand(&f)
	}
}

// glide moves by the horizontal d along the floor: up ramps and steps, and along
// walls, whose horizontal normals it adds to m.planes. It may end above the
// floor. It reports whether it climbed something steep.
func (m *Motor) glide(d vec, mayClimb bool) (climbed bool) {
	slope := m.floor()
	// ground is the point that the walker last stood on.
	ground := m.pos.Raised(m.radius).AddScaled(slope, -m.radius)
	if !m.walkable(slope) {
		slope = geom.Up
	}
	var hit geom.Contact
	m.faces.count = 0
	left, metHighEdge := 1.0, false
	for range maxSlides {
		along := m.planes.project(d)
		if along == (vec{}) || !m.sweep(onFloor(along.Scale(left), slope), &hit) {
			break
		}
		left = float64(left * (1 - hit.Share))
		// Looking for a step may reuse the triangle's memory.
		var met touch
		m.identify(&hit, &met)
		met.floor = m.walkable(hit.Normal)
		if met.floor {
			m.addContact(&met)
			// A leaning wall turns where the floor does, which makes a corner.
			slope, ground = hit.Normal, hit.Point
			m.addWalls(slope)
			continue
		}
		if mayClimb {
			// The foot of a step may be a ledge that is itself out of the walker's reach.
			highest := ground.Y + geom.Max(0, onFloor(hit.Point.Sub(ground), slope).Y) + m.Settings.StepHeight + stepAllowance
			metHighEdge = metHighEdge || hit.Point.Y > highest && hit.Normal.Y > leastLean && !isOnFace(&hit)
			if top, ok := m.stepTop(&hit); ok && top <= highest && m.rise(top-m.pos.Y) {
				ground = hit.Point
				ground.Y = top
				slope, climbed = geom.Up, true
				continue
			}
		}
		m.addContact(&met)
		m.addPlane(&m.faces, hit.Normal)
		if mayClimb && m.faces.count > 1 {
			// Edges that close in would roll the round foot up from the ground, past a step's height.
			if groove, _ := m.faces.support(); m.walkable(groove) && (!metHighEdge || !m.touchesGround()) {
				slope = groove
				climbed = true
				m.planes.count = 0
			}
		}
		m.addWalls(slope)
	}
	return climbed
}

// touchesGround reports whether something walkable holds the character up by itself.
func (m *Motor) touchesGround() bool {
	var hit geom.Contact
	_, ok := m.drop(m.pos.Raised(m.radius), m.radius, stepAllowance, &hit)
	return ok && m.walkable(hit.Normal)
}

// addWalls adds m.faces to m.planes as the horizontal normals that they have for
// a walker whose height follows a floor.
func (m *Motor) addWalls(floor vec) {
	for _, n := range m.faces.all() {
		m.addPlane(&m.planes, n.Flat().AddScaled(floor.Flat(), -n.Y/floor.Y).Unit())
	}
}

// rise lifts the character by up to dy, and reports whether it moved at all.
func (m *Motor) rise(dy float64) bool {
	var hit geom.Contact
	if dy <= geom.Slack {
		return false
	}
	m.sweep(vec{Y: dy}, &hit)
	return dy*hit.Share > geom.Slack
}

// overhangs reports whether the middle of the character is past the edge of
// its footing, with no floor within a step below.
func (m *Motor) overhangs(f *footing) bool {
	var hit geom.Contact
	radius := m.radius / 3
	if _, ok := m.drop(m.pos.Raised(m.radius), radius, m.radius+m.Settings.StepHeight, &hit); !ok {
		return true
	}
	if m.walkable(hit.Normal) {
		return hit.Point.Y < f.point.Y-m.Settings.StepHeight-float64(m.radius*m.slope.tan)
	}
	_, isStep := m.stepTop(&hit)
	return !isStep
}

// skirtLedge redoes a stride that went over an edge, with that edge as a wall.
func (m *Motor) skirtLedge(start vec, contacts int, d vec, length float64, f *footing) bool {
	var hit geom.Contact
	outward := m.floor()
	if _, ok := m.drop(m.pos.Raised(m.radius), m.radius, m.radius, &hit); ok {
		outward = hit.Normal
	}
	m.pos, m.planes.count = start, 0
	m.contacts.count = contacts
	m.addPlane(&m.planes, outward.Flat().Unit().Neg())
	m.glide(d, false)
	// Along a straight edge, or back from it, the overhang does not grow.
	if m.followFloor(start, length, f) && (f.normal.Y >= m.State.Floor[1]-1e-9 || !m.overhangs(f)) {
		return true
	}
	return m.stayAt(start, contacts, d, f)
}

// stayAt takes back a stride along d, as if a wall stood square across it.
// contacts is how many the move had made before the stride.
func (m *Motor) stayAt(start vec, contacts int, d vec, f *footing) bool {
	m.pos = start
	m.keepTouching(contacts)
	m.planes.add(d.Unit().Neg())
	return m.followFloor(start, 0, f)
}
