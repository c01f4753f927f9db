package systems

import (
	"iter"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/geom"
)

// Path yields the two ends of each straight leg that the character's foot has
// gone along so far in this move, from Start to State.Position. There is at least
// one, which may have no length. A teleport leaves a gap between two legs.
func (m *Move) Path() iter.Seq2[mgl64.Vec3, mgl64.Vec3] {
	m.bound()
	return func(yield func(from, to mgl64.Vec3) bool) {
		if m.Delta == 0 {
			yield(m.State.Position, m.State.Position)
			return
		}
		m.runner.Motor.Legs(yield)
	}
}

// Touched reports whether any of Path is in a zone. In Finish that is the whole
// move, so no frame is long enough to jump over the zone.
func (m *Move) Touched(zone collision.Volume) bool {
	box := geom.Box{Lo: geom.From(zone.Min), Hi: geom.From(zone.Max)}
	for from, to := range m.Path() {
		if _, _, meets := box.Clip(geom.From(from), geom.From(to.Sub(from))); meets {
			return true
		}
	}
	return false
}
