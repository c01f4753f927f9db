package mover

import (
	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// meet puts the characters of a set in the move's way, once its deck has carried it.
func (r *Runner) meet(name world.Name) {
	memory := &r.Clock.Meeting
	if name == 0 {
		if memory.Set != 0 || memory.Carrier != 0 {
			*memory = components.Meeting{}
		}
		return
	}
	s := &r.Solver
	s.Set = r.Sets.Named(name)
	s.Before = r.Sets.Before(s.Set, memory.Set)
	s.Start(r.ID, memory)
	*memory = components.Meeting{}
	if !s.Blocks() {
		return
	}
	memory.Touches = s.Meet()
	// With nobody close, it does not matter if the server had to use another set.
	if s.AnyClose {
		memory.Set = name
	}
}

// StepMotor runs the motor's step among the characters that the move meets.
func (r *Runner) StepMotor() {
	if r.suspended {
		return
	}
	if len(r.Motor.Others) == 0 {
		r.Motor.Step()
		return
	}
	before := *r.State
	r.Motor.Step()
	r.Solver.KeepPace(&before)
}

// Contacts returns the motor's, which are of the last move during an instant.
func (r *Runner) Contacts() []collision.Contact {
	if r.Delta == 0 {
		return nil
	}
	return r.Motor.Contacts()
}

// StateOfOther returns what another character of the move's set shows of a state.
func StateOfOther[T any](r *Runner, state *catalog.State, id components.NetID) (value T, ok bool) {
	other := r.Solver.Character(id)
	if other == nil {
		return value, false
	}
	for _, own := range r.Store.Catalog.Kinds[other.Kind].States {
		if own.Index == state.Index {
			return catalog.StateIn[T](own, other.Row), true
		}
	}
	return value, false
}
