package scenery

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// judge is the server's rule. The moves have already applied Reach and Rate, so it decides only what a move cannot know.
type judge struct {
	*editing
	app *ecs.App

	editors []ecs.Entity
	// character is the one whose edits are being judged.
	character ecs.Entity
	id        components.NetID
	faults    error
}

func (j *judge) run(time.Duration) error {
	j.editors, j.faults = j.editors[:0], nil
	ecs.Each(j.app, func(e ecs.Entity, edits *world.Edits) {
		if !edits.IsEmpty() {
			j.editors = append(j.editors, e)
		}
	})
	for _, j.character = range j.editors {
		if edits := ecs.Get[world.Edits](j.app, j.character); edits != nil {
			j.id = systems.IDOf(j.app, j.character)
			j.scenery.Judge(j.id, edits, j.decide)
		}
	}
	j.scenery.CloseLedgers()
	return j.faults
}

func (j *judge) decide(edit *world.Edit) world.Refusal {
	change, refusal := j.test(edit)
	allow := j.config.For(j.character).Allow
	if allow == nil {
		allow = j.config.For(ecs.Entity{}).Allow
	}
	if refusal == 0 && allow != nil && !allow(j.app, j.character, change) {
		refusal = ErrDenied
	}
	if refusal != 0 {
		return world.Refusal(refusal)
	}
	if err := j.apply(edit, &change); err != nil {
		j.faults = errors.Join(j.faults, err)
		return world.Refusal(ErrDenied)
	}
	ecs.Emit(j.app, j.character, Accepted{change})
	return 0
}

// builder returns whom the character's pieces count against.
func (j *judge) builder() world.Builder {
	if account := ecs.Get[components.Account](j.app, j.character); account != nil && account.ID != 0 {
		return world.Builder{Account: *account}
	}
	return world.Builder{Character: j.id}
}

// test describes an edit, and says what stands in its way.
func (j *judge) test(edit *world.Edit) (change Change, refusal Refusal) {
	s, motion := j.scenery, edit.Motion()
	change = Change{Action: Action(edit.Action), On: edit.On}
	if edit.Action == world.Switch {
		change.Door = systems.ServerOf(j.app).Level().Body(int(edit.Target)).Name
		// Later in a chain, the character may have switched the door there and back within a tick.
		if edit.Serial == edit.First && s.IsSwitched(edit) {
			return change, ErrContested
		}
		return change, 0
	}
	change.Piece = Piece{edit.ID(), edit.Form(), motion.At(motion.Since), motion.Holder}
	e, exists := systems.Find(j.app, edit.ID())
	if edit.Action == world.Build {
		if _, err := s.FreeNumber(); err != nil || s.Standing(j.builder()) >= j.config.For(j.character).Most {
			return change, ErrFull
		}
		if exists || s.IsTaken(&change.Form, &motion) {
			return change, ErrTaken
		}
		return change, 0
	}
	track := s.Live(edit.ID())
	if track == nil || ecs.Get[components.Scenery](j.app, e) == nil {
		return change, ErrGone
	}
	if change.Form = *track.Form(); edit.Action == world.Remove {
		change.Pose, _ = PoseOf(j.app, e)
	} else if track.IsContested(j.id, edit) {
		return change, ErrContested
	}
	return change, 0
}

func (j *judge) apply(edit *world.Edit, change *Change) error {
	s, server := j.scenery, systems.ServerOf(j.app)
	e, _ := systems.Find(j.app, change.ID)
	switch edit.Action {
	case world.Switch:
		return server.Switch(change.Door, change.On, 0)
	case world.Remove:
		// The entity lasts until the Send phase. The piece goes now, so that a rival cannot remove it too.
		s.Remove(ecs.Get[components.Scenery](j.app, e).Number)
		return server.Despawn(e)
	case world.Build:
		built, err := add(j.app, change.ID, &change.Form, edit.Motion())
		if err == nil {
			s.Credit(ecs.Get[components.Scenery](j.app, built).Number, j.builder())
		}
		return err
	}
	choose(j.app, s, e, edit.Motion(), j.id, 0)
	return nil
}
