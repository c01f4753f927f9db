package motor

import (
	"math"

	"github.com/surefoot-go/surefoot/internal/geom"
)

// otherCharacter stands for the triangle of a contact with a Blocker. It is never written.
var otherCharacter geom.Tri

// sweepOthers shortens a sweep at the first character in the way. Characters
// block only horizontal approach. Nobody is pushed, lifted or held, so two who
// overlap, as lag allows, simply walk apart.
func (m *Motor) sweepOthers(d vec, hit *geom.Contact) {
	length2 := d.FlatDot(d)
	for i := range m.Others {
		o := &m.Others[i]
		apart := m.pos.Sub(geom.From(o.Position))
		closing := -apart.FlatDot(d)
		distance2 := apart.FlatDot(apart)
		if !(closing > 0) || closing*closing <= 1e-18*distance2*length2 {
			continue
		}
		// Where only their caps are level with each other, they can come closer.
		reach := m.radius + o.Capsule.Radius
		clear := geom.Max(0, geom.Max(apart.Y-o.Capsule.Height, -apart.Y-m.height)+reach)
		if clear >= reach-geom.Slack {
			continue
		}
		gap := distance2 - (float64(reach*reach) - float64(clear*clear))
		root2 := float64(closing*closing) - float64(length2*gap)
		if !(root2 > 0) {
			continue
		}
		if share := geom.Max(0, gap/(closing+math.Sqrt(root2))); share < hit.Share {
			normal := apart.AddScaled(d, share).Flat().Unit()
			*hit = geom.Contact{Tri: &otherCharacter, Normal: normal, Share: share}
		}
	}
}
