package systems

import (
	"iter"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// StartOnDeck returns Start, on the character's deck as this move has it. News of a change of course shifts
// a piece of scenery between two moves, and Start is from before the shift. Use it for the start of a ray.
func (m *Move) StartOnDeck() mgl64.Vec3 {
	if m.State.Deck == 0 {
		return m.Start
	}
	r := m.bound()
	return world.OnDeckIn(r.Level().Level(), &components.Movement{Position: m.Start, Deck: m.State.Deck}, r.Clock).Position
}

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
