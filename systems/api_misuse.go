package systems

import "github.com/surefoot-go/surefoot/internal/sim/mover"

// What the API panics with where a call has no error to return.
const (
	zeroHandle = "systems: this handle is a zero value: keep the one that is returned in the plugin's Build"
	zeroMove   = "systems: this Move is nil or a zero value: only the one that a step, effect or hook is given can be used"
	notStarted = "systems: a mode has no ID until its app has started: ask in a step or a system"
)

// made returns what a handle refers to.
func made[T any](target *T) *T {
	if target == nil {
		panic(zeroHandle)
	}
	return target
}

// bound returns the runner of a move, which must be one that the framework made.
func (m *Move) bound() *mover.Runner {
	if m == nil || m.runner == nil {
		panic(zeroMove)
	}
	return m.runner
}
