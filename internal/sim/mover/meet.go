package mover

import (
	"fmt"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// meet collides the move with the characters of a set, once the character's deck has carried it.
func (r *Runner) meet(name world.Name) {
	memory := &r.Books.Meeting
	if name == 0 && (!r.Diverged || !r.World.Senses) {
		if memory.Set != 0 || memory.Carrier|memory.Head != 0 || memory.Touches[0] != 0 {
			*memory = books.Meeting{}
		}
		return
	}
	if r.screenInput != nil {
		r.screen = *InputOf[Screen](r, r.screenInput) // before a step can block it
	}
	s, set := &r.Solver, r.Sets.Named(name)
	s.Start(r.ID, geom.From(r.Start), memory, r.placed(set, &r.spareSets[0]), r.placed(r.Sets.Before(set, memory.Set), &r.spareSets[1]))
	*memory = books.Meeting{}
	if !s.Blocks() {
		return
	}
	s.Meet(&memory.Touches)
	// With no character close, it does not matter if the server had to use another set.
	if s.AnyClose {
		memory.Set = name
	}
}

// placed leaves out of a set the characters whose decks have gone since its snapshot. Nothing says where they are.
func (r *Runner) placed(set, spare *world.Set) *world.Set {
	if r.view == nil || r.view.Snapshot <= set.Number || set.Whole {
		return set
	}
	return set.PlacedIn(r.Motor.Level, spare)
}

// senseEveryone lets code that the server runs between moves sense the newest snapshot.
// The owner does not run that code, so it need not agree.
func (r *Runner) senseEveryone() {
	if set := r.World.Everyone.Newest(); r.World.Senses && set.Whole {
		r.Solver.Start(r.ID, geom.From(r.Start), &r.Books.Meeting, set, set)
	}
}

// noteHead remembers the head that a move has ended on.
func (r *Runner) noteHead() {
	if len(r.Motor.Others) > 0 {
		r.Solver.NoteHead(&r.Books.Meeting)
	}
}

// StepMotor runs the motor's step among the move's blockers.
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

// Contacts returns what the move has touched so far. An instant between moves touches nothing.
func (r *Runner) Contacts() []collision.Contact {
	if r.Delta == 0 {
		return nil
	}
	contacts := r.Motor.Contacts()
	if len(contacts) > collision.MaxContacts {
		r.Fail(fmt.Errorf("it touched over %d things in one move, and Contacts leaves out the last", collision.MaxContacts))
		return contacts[:collision.MaxContacts]
	}
	return contacts
}

// StateOfOther returns the proxy fields of another character's state, unless its kind lacks the state.
func StateOfOther[T any](r *Runner, state *catalog.State, other *world.Character) (value T, ok bool) {
	for _, own := range r.Store.Catalog.Kinds[other.Kind].States {
		if own.Index == state.Index {
			return catalog.StateIn[T](own, other.Row), true
		}
	}
	return value, false
}
