package motor

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// leg is a straight part of a character's way.
type leg struct{ from, to vec }

// trail is the way that a character has gone since Begin. Zones are tested
// against it, so that no move is long enough to jump over one.
type trail struct {
	legs []leg
	// end is where the next leg begins.
	end vec
	// cut is how many of legs came before the last teleport.
	cut int
}

func (t *trail) restart(at vec) {
	t.legs = t.legs[:0]
	t.end = at
	t.cut = 0
}

// extend adds a leg. Call it only for motion that will not be taken back.
func (t *trail) extend(to vec) {
	if to != t.end {
		t.legs = append(t.legs, leg{t.end, to})
		t.end = to
	}
}

// jump ends the way at one place and takes it up at another.
func (t *trail) jump(from, to vec) {
	t.legs = append(t.legs, leg{t.end, from})
	t.end = to
	t.cut = len(t.legs)
}

// travel is a sweep whose contact is recorded. It goes on the trail too, unless
// it is only the way as a body sees it.
func (m *Motor) travel(d vec, hit *geom.Contact) bool {
	met := m.sweep(d, hit)
	if met {
		m.touch(hit)
	}
	if m.world.only == 0 {
		m.trail.extend(m.pos)
	}
	return met
}

// Legs calls yield with each straight part of the way since Begin, until that
// returns false. The last ends at State.Position, and may have no length.
func (m *Motor) Legs(yield func(from, to mgl64.Vec3) bool) {
	for _, l := range m.trail.legs {
		if !yield(l.from.Vec3(), l.to.Vec3()) {
			return
		}
	}
	yield(m.trail.end.Vec3(), m.State.Position)
}

// watchFallOut reports a way that has gone below a height, even if it has come back up.
func (m *Motor) watchFallOut(height float64) {
	lowest := m.pos.Y
	for _, l := range m.trail.legs[m.trail.cut:] {
		lowest = geom.Min(lowest, l.from.Y)
	}
	m.Outcome.FellOut = m.latch(latchFellOut, geom.Min(lowest, m.trail.end.Y) < height)
	m.latch(latchFellOut, m.pos.Y < height)
}

// Bounds returns a box that holds the capsule all along the way since Begin, but for the gaps that teleports leave.
func (m *Motor) Bounds() geom.Box {
	here := geom.From(m.State.Position)
	b := geom.Box{Lo: here, Hi: here}
	for _, l := range m.trail.legs {
		b.Include(l.from)
		b.Include(l.to)
	}
	b.Grow(m.State.Capsule.Radius)
	b.Hi.Y += m.State.Capsule.Height
	return b
}
