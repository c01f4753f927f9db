package motor

import (
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// effect is what a material does to one character.
type effect uint8

const (
	blocks effect = iota
	passed
	oneWay
)

// effects remembers what the last few materials do, for as long as one call of the motor.
type effects struct {
	names [4]string
	of    [4]effect
	count int
}

func (m *Motor) effectOf(material string) effect {
	known := &m.world.effects
	for i := range min(known.count, len(known.names)) {
		if known.names[i] == material {
			return known.of[i]
		}
	}
	e := blocks
	if m.Level.LayersOf(material)&m.Settings.Passes != 0 {
		e = passed
	} else if m.Level.IsOneWay(material) {
		e = oneWay
	}
	slot := known.count % len(known.names)
	known.names[slot] = material
	known.of[slot] = e
	known.count++
	return e
}

// pick returns the scene's triangles that block the character from both sides, and
// leaves in floors the one-way ones that it is over.
func (m *Motor) pick() []*geom.Tri {
	w := &m.world
	w.picked = w.picked[:0]
	for _, t := range w.scene.Tris {
		hidden := t.Body != 0 && (t.Body == w.without || w.withoutAll || t.Body == m.State.Crusher || w.withoutConvoy && m.inConvoy(w.without, t.Body))
		if w.only != 0 {
			hidden = t.Body != w.only
		}
		if hidden {
			continue
		}
		e := blocks
		if w.byMaterial {
			e = m.effectOf(w.scene.Material(t))
		}
		if e == blocks && t.Body != 0 && w.byBody && m.body(t.Body).OneWay {
			e = oneWay
		}
		switch {
		case e == blocks:
			w.picked = append(w.picked, t)
		case e == oneWay && !w.passesFloors && m.walkable(t.Normal) && m.isOver(t):
			w.floors = append(w.floors, t)
		}
	}
	return w.picked
}
