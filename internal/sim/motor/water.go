package motor

import (
	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// basin is a box of water, from Level.Water or from a zone.
type basin struct {
	// box is in the space of place.
	box   geom.Box
	place geom.Placement
	// path is nil for water that cannot move.
	path collision.Path
}

func (m *Motor) hasWater() bool { return m.Level != nil && (m.WaterZones || len(m.Level.Water) > 0) }

// poolsAlong returns at least the water on the way from a point along d. It lasts until the next call.
func (m *Motor) poolsAlong(from, d vec) []basin {
	w := &m.world
	w.pools = w.pools[:0]
	way := geom.Box{Lo: from, Hi: from}
	way.Stretch(d)
	for _, v := range m.Level.Water {
		if box := (geom.Box{Lo: geom.From(v.Min), Hi: geom.From(v.Max)}); box.Meets(&way) {
			w.pools = append(w.pools, basin{box: box, place: geom.Placement{Cos: 1}})
		}
	}
	if !m.WaterZones {
		return w.pools
	}
	w.zones = m.Level.At(m.To, nil).Zones(w.zones[:0], collision.Capsule{Position: from.Vec3()}, d.Vec3(), 0)
	for _, z := range w.zones {
		if z.Water {
			pose, half := z.At(m.To), geom.From(z.Size).Scale(0.5)
			w.pools = append(w.pools, basin{geom.Box{Lo: half.Neg(), Hi: half}, placement(&pose), z.Path})
		}
	}
	return w.pools
}

// clip returns the shares of a way at which it enters and leaves the pool.
func (p *basin) clip(from, d vec) (in, out float64, meets bool) {
	return p.box.Clip(p.place.ToLocal(from), d.Turned(-p.place.Sin, p.place.Cos))
}

// depth returns how far the chest is under the water's surface, or -1 if it is dry.
func (m *Motor) depth() float64 {
	if !m.hasWater() {
		return -1
	}
	chest := m.pos.Raised(float64(chestShare * m.height))
	top := chest
	// Pools that are stacked make one body of water.
	for below := true; below; {
		from := top
		for _, p := range m.poolsAlong(from, vec{}) {
			if local := p.place.ToLocal(from); p.box.Clearance(local) <= geom.Slop*geom.Slop {
				top.Y = geom.Max(top.Y, p.box.Hi.Y+p.place.Position.Y)
			}
		}
		below = top.Y > from.Y
	}
	if top == chest {
		return -1
	}
	return top.Y - chest.Y
}

// deckOfWater returns the deck that the water round a swimmer goes along with, as a pool on a ship
// does, or zero. Water that moves by itself, such as a tide, carries nobody.
func (m *Motor) deckOfWater() uint16 {
	// alike allows for a deck and its water that are steered a tick apart, in m/s.
	const alike = 0.5
	start, chest := m.pos, m.pos.Raised(float64(chestShare*m.height))
	for _, p := range m.poolsAlong(chest, vec{}) {
		if p.path == nil {
			continue
		}
		var hit geom.Contact
		toBottom := geom.Max(0, start.Y-p.place.Position.Y-p.box.Lo.Y) + m.Settings.StepHeight
		if _, found := m.drop(start.Raised(m.radius), m.radius, toBottom, &hit); !found {
			continue
		} else if hit.Tri == &otherCharacter {
			return m.State.Deck // another swimmer hides the bottom
		}
		if deck := hit.Tri.Body; deck != 0 && m.body(deck).Path != nil {
			if slip := geom.From(p.path.At(m.To).VelocityAt(start.Vec3())).Sub(m.bodyVelocity(deck)); slip.FlatDot(slip) < alike*alike {
				return deck
			}
		}
	}
	return 0
}
