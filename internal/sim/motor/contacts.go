package motor

import (
	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// contacts is what a character has touched since Begin. It only grows, so
// setting count back takes back the contacts of motion that is undone.
type contacts struct {
	count int
	list  []touch
	// spare is memory for a copy of list, and shown is list as Contacts returns it.
	spare []touch
	shown []collision.Contact
}

// touch is one contact.
type touch struct {
	point, normal vec
	material      string
	character     components.NetID
	body          uint16
	floor         bool
}

// repeats reports whether t is the same character, floor or wall as an earlier contact.
func (t *touch) repeats(earlier *touch) bool {
	const sameWall = 0.99 // the cosine of 8°
	if t.character != 0 || earlier.character != 0 {
		return t.character == earlier.character && t.floor == earlier.floor
	}
	return t.floor == earlier.floor && t.body == earlier.body && t.material == earlier.material &&
		(t.floor || t.normal.Dot(earlier.normal) > sameWall)
}

func (m *Motor) addContact(t *touch) {
	c := &m.contacts
	if !m.Records {
		return
	}
	for i := range c.count {
		if t.repeats(&c.list[i]) {
			return
		}
	}
	// One more than the limit is kept, to show that the limit was passed.
	if c.count <= collision.MaxContacts {
		c.list = append(c.list[:c.count], *t)
		c.count++
	}
}

// save copies the contacts for restore.
func (c *contacts) save() { c.spare = append(c.spare[:0], c.list[:c.count]...) }

// restore brings back the contacts as save found them.
func (c *contacts) restore() {
	c.list = append(c.list[:0], c.spare...)
	c.count = len(c.list)
}

// identify sets t to what a query has hit. Any later query may reuse the triangle's memory.
func (m *Motor) identify(hit *geom.Contact, t *touch) {
	t.point = hit.Point
	t.normal = hit.Normal
	t.body = m.bodyOf(hit)
	t.character = 0
	if hit.Tri == &otherCharacter {
		t.material = ""
		t.character = components.NetID(hit.Other)
	} else if m.Records {
		t.material = m.world.scene.Material(hit.Tri)
	}
}

// touch records what a sweep has hit.
func (m *Motor) touch(hit *geom.Contact) {
	if !m.Records {
		return
	}
	t := touch{floor: m.walkable(hit.Normal)}
	m.identify(hit, &t)
	m.addContact(&t)
}

// keepTouching takes back the contacts after the first few, but for those that
// the character touches where it is now.
func (m *Motor) keepTouching(first int) {
	c, reach := &m.contacts, m.radius+stepAllowance
	later := c.list[first:c.count]
	c.count = first
	for _, t := range later {
		onAxis := m.pos.Raised(geom.Clamp(t.point.Y-m.pos.Y, m.radius, m.height-m.radius))
		if t.point.Sub(onAxis).Len2() <= reach*reach {
			c.list[c.count] = t
			c.count++
		}
	}
}

// Contacts returns what the character has touched since Begin, in order, each
// thing once. The slice is valid until the next Begin.
func (m *Motor) Contacts() []collision.Contact {
	c := &m.contacts
	c.shown = c.shown[:0]
	for i := range c.count {
		t := &c.list[i]
		contact := collision.Contact{Point: t.point.Vec3(), Normal: t.normal.Vec3(), Material: t.material, Character: t.character, Floor: t.floor}
		if t.character == 0 {
			contact.Body = m.body(t.body)
		}
		c.shown = append(c.shown, contact)
	}
	return c.shown[:c.count:c.count]
}

// body returns the body with a number, or nil for zero.
func (m *Motor) body(number uint16) *collision.Body { return m.Level.Body(int(number) - 1) }
