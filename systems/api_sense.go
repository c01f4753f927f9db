package systems

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
)

// SenseHandle tells a step what its character touches, and who is near. Owner and
// server get the same answers. Between moves, as in an immediate effect, nobody is.
type SenseHandle struct{ declared *core }

// Sense lets a plugin's steps ask about other characters within so many metres, up
// to 100. An owner knows the 12 that are heading nearest. Zero is for Contacts alone.
func Sense(app *ecs.App, metres float64) SenseHandle {
	declaring(app, "Sense")
	c := coreOf(app)
	if app.Fail(within("the distance to sense", metres, 0, 100)) == nil {
		c.world.Sense(metres)
	}
	return SenseHandle{c}
}

func (h SenseHandle) of(m *Move) *mover.Runner {
	made(h.declared)
	return m.bound()
}

// Contacts returns the floors, walls and characters touched so far in this move, in
// order, each once. In Finish that is the whole move. They last until the next call.
func (h SenseHandle) Contacts(m *Move) []collision.Contact { return h.of(m).Contacts() }

// Near returns the characters within a distance, nearest first. They last until the next call.
func (h SenseHandle) Near(m *Move, metres float64) []components.Other {
	return h.of(m).Solver.Near(metres)
}

// Find returns a character, if the move knows of it.
func (h SenseHandle) Find(m *Move, id components.NetID) (components.Other, bool) {
	return h.of(m).Solver.Find(id)
}

// Sweep returns the first character that this one would touch on a way from where it
// is, and the share of the way to it. It ignores the level, Blocks and layers. skip may be nil.
func (h SenseHandle) Sweep(m *Move, way mgl64.Vec3, skip func(components.Other) bool) (components.Other, float64, bool) {
	return h.of(m).Solver.Sweep(way, skip)
}

// Ride has the next move know of one character however far that goes, and takes this one
// out of everybody's way. It lasts for as long as each move asks. Plugin attach is built on it.
func (h SenseHandle) Ride(m *Move, id components.NetID) { h.of(m).Clock.Meeting.Carrier = id }

// OfOther returns the proxy fields of a character that the move knows of, with the
// rest as they spawn. It needs Sense, and reports false for a kind that lacks the state.
func (h StateHandle[T]) OfOther(m *Move, id components.NetID) (T, bool) {
	return mover.StateOfOther[T](m.bound(), made(h.state), id)
}
