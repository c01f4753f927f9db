package systems

import (
	"iter"

	"github.com/go-gl/mathgl/mgl64"
)

// Path yields the two ends of each straight leg that the character's foot has gone along so far in this
// move, from Start to State.Position. There is at least one leg, which may have no length. A teleport
// leaves a gap between two legs. For the zones that the whole capsule has touched, see scenery.Crossed.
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
