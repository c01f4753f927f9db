package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Blocker is another character that the motor collides with. It stands still during a move.
type Blocker struct {
	Position geom.Vec
	Capsule  components.Capsule
	ID       components.NetID
	// Deck is the body that carries the blocker, or zero. A contact with the blocker moves with that body.
	Deck uint16
	// Standable makes the top of its head a flat floor.
	Standable bool
	// Carried says that the blocker stands, or will land, on this character's head. Then only its Ceiling counts:
	// the height to which that head can jump or grow before it presses the blocker into the level.
	Carried bool
	Ceiling float64
}

// Cover is the circle, seen from above, in which Motor.Others is complete.
type Cover struct {
	Centre geom.Vec
	// Radius is how far the character's own axis may go from Centre.
	Radius float64
	// Widen, if set, adds blockers to Others until Radius is at least so large.
	Widen func(radius float64)
}

// otherCharacter stands for the triangle of a contact with a Blocker. It is never written.
var otherCharacter geom.Tri

// bodyOf returns the body that a contact moves with, or zero.
func (m *Motor) bodyOf(hit *geom.Contact) uint16 {
	if hit.Tri != &otherCharacter {
		return hit.Tri.Body
	}
	for i := range m.Others {
		if o := &m.Others[i]; uint32(o.ID) == hit.Other {
			return o.Deck
		}
	}
	return 0
}

// cover makes Others complete for a character that goes to a point.
func (m *Motor) cover(point vec) {
	c := &m.Cover
	if away := point.Sub(c.Centre); c.Widen != nil && !m.shoved && away.FlatDot(away) > c.Radius*c.Radius {
		c.Widen(math.Sqrt(away.FlatDot(away)))
	}
}

// Reach returns the least horizontal distance between the axes of a capsule and of a
// blocker whose foot is so much higher. It is zero if either passes over the other.
func Reach(own, other components.Capsule, higher float64) float64 {
	// Where only their caps are level with each other, they can come closer.
	reach := own.Radius + other.Radius
	clear := geom.Max(-higher-other.Height, higher-own.Height) + reach
	switch {
	case clear <= 0:
		return reach
	case clear >= reach-geom.Slack:
		return 0
	}
	return math.Sqrt(float64(reach*reach) - float64(clear*clear))
}

// Enter returns the share of a way at which a point enters a circle, seen from above. The point
// starts at apart from the centre. If it starts inside and moves further in, it enters at once.
func Enter(apart, way vec, radius float64) (share float64, enters bool) {
	closing, distance2, length2 := -apart.FlatDot(way), apart.FlatDot(apart), way.FlatDot(way)
	if !(closing > 0 && radius > 0) || closing*closing <= 1e-18*distance2*length2 {
		return 0, false
	}
	gap := distance2 - float64(radius*radius)
	root2 := float64(closing*closing) - float64(length2*gap)
	if !(root2 > 0) {
		return 0, false
	}
	share = geom.Max(0, gap/(closing+math.Sqrt(root2)))
	return share, share < 1
}

// sweepOthers shortens a sweep at the first character in the way. Characters
// block horizontal approach, and a fall onto a head that can be stood on.
func (m *Motor) sweepOthers(d vec, hit *geom.Contact) {
	m.cover(m.pos.AddScaled(d, hit.Share))
	own := components.Capsule{Radius: m.radius, Height: m.height}
	for i := range m.Others {
		o := &m.Others[i]
		if o.Carried {
			m.sweepCeiling(o, d, hit)
			continue
		}
		if o.Standable && d.Y < 0 {
			if share, lands := o.landing(m.pos, d, m.radius); lands && share < hit.Share {
				o.describeHead(m.pos.AddScaled(d, share), share, hit)
			}
		}
		apart := m.pos.Sub(o.Position)
		reach := Reach(own, o.Capsule, -apart.Y)
		if share, enters := Enter(apart, d, reach); enters && share < hit.Share && !m.shoved {
			normal := apart.AddScaled(d, share).Flat().Unit()
			point := o.Position.AddScaled(normal, o.Capsule.Radius)
			point.Y = geom.Clamp(m.pos.Y+float64(m.height/2), o.Position.Y, o.Top())
			*hit = geom.Contact{Tri: &otherCharacter, Normal: normal, Point: point, Share: share, Other: uint32(o.ID)}
		}
	}
}

// sweepCeiling shortens a jump that would press a carried blocker into the level. A walker
// is never held, since its rider would then keep it off stairs; the level scrapes the rider off.
func (m *Motor) sweepCeiling(o *Blocker, d vec, hit *geom.Contact) {
	if d.Y <= 0 || m.State.Grounded() {
		return
	}
	if share := geom.Max(0, (o.Ceiling-m.pos.Y-m.height)/d.Y); share < hit.Share {
		*hit = geom.Contact{Tri: &otherCharacter, Normal: geom.Up.Neg(), Point: m.pos.AddScaled(d, share).Raised(m.height), Share: share, Other: uint32(o.ID)}
	}
}

// canLiftRiders reports whether the blockers on the character's head have room for it to grow to a height.
func (m *Motor) canLiftRiders(height float64) bool {
	for i := range m.Others {
		if o := &m.Others[i]; o.Carried && height > m.height && m.pos.Y+height > o.Ceiling {
			return false
		}
	}
	return true
}

// Carry slides the character by d along with the head that it stands on, through
// other characters but not through the level. It returns how far the character went.
func (m *Motor) Carry(d geom.Vec) geom.Vec {
	m.load()
	start := m.pos
	if d = m.confine(d); d != (vec{}) && d.Within(maxSpeed) {
		m.shoved = true
		m.slide(d)
		m.shoved = false
		m.store()
	}
	return geom.From(m.State.Position).Sub(start)
}

// Top returns the height of the blocker's head.
func (o *Blocker) Top() float64 { return o.Position.Y + o.Capsule.Height }

// Holds reports whether the blocker's head would support a foot of some radius, if the foot were level with it.
func (o *Blocker) Holds(foot vec, radius float64) bool {
	return o.Standable && Supports(foot.Sub(o.Position), o.Capsule.Radius, radius)
}

// Supports reports whether a head of one radius supports a foot of another, so far apart horizontally.
func Supports(apart vec, head, foot float64) bool {
	reach := head + float64(foot/2)
	return apart.FlatDot(apart) <= reach*reach
}

// landing returns the share of a downward way at which a foot comes onto the head.
func (o *Blocker) landing(foot, d vec, radius float64) (float64, bool) {
	above := foot.Y - o.Top()
	if above < -stepAllowance || above > -d.Y {
		return 0, false
	}
	share := geom.Max(0, above/-d.Y)
	return share, o.Holds(foot.AddScaled(d, share), radius)
}

func (o *Blocker) describeHead(foot vec, share float64, hit *geom.Contact) {
	foot.Y = o.Top()
	*hit = geom.Contact{Tri: &otherCharacter, Normal: geom.Up, Point: foot, Share: share, Other: uint32(o.ID)}
}

// dropOnHeads takes the result of dropping a ball onto the level, and replaces it with any head that is higher.
func (m *Motor) dropOnHeads(centre vec, radius, reach, y float64, found bool, hit *geom.Contact) (float64, bool) {
	foot := centre.Raised(-radius)
	for i := range m.Others {
		o := &m.Others[i]
		if !o.Standable {
			continue
		}
		rest := o.Top() + radius
		if share, lands := o.landing(foot, vec{Y: -reach - geom.Slack}, radius); lands && (!found || rest > y) {
			o.describeHead(foot, share, hit)
			y, found = rest, true
		}
	}
	return y, found
}
