package scenery

import (
	"errors"
	"fmt"
	"iter"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// Editor changes the world from a step. The character's player sees a change, and collides with it, in
// that frame. The server then accepts or refuses the change, and neither costs a correction.
//
// A method that returns an error has changed nothing. The error is a Refusal, or else a mistake in
// the call, which Update returns too.
type Editor struct{ shared *editing }

// Piece is a body, a zone or a loose object, with its pose.
type Piece struct {
	ID   components.NetID
	Form components.Form
	collision.Pose
	// Holder is the character that carries a loose object, or zero.
	Holder components.NetID
}

// session is an Editor in one move.
type session struct {
	*editing
	m      *systems.Move
	runner *mover.Runner
}

var errNoMove = errors.New("only a step can: between moves, use the server's functions")

func (e Editor) in(m *systems.Move) session {
	if e.shared == nil {
		panic("scenery: this Editor was not made by scenery.Edit")
	}
	s := session{e.shared, m, e.shared.access.Runner(m)}
	if s.runner.Edits() == nil {
		panic("scenery: the character's kind lacks the plugin that called scenery.Edit")
	}
	return s
}

// mistake reports a call that no step should make.
func (s session) mistake(doing string, err error) error {
	err = fmt.Errorf("%s: %w", doing, err)
	s.m.Fail(err)
	return err
}

// Build makes a body. Its ID is the same on every end, and steps can use it at once.
func (e Editor) Build(m *systems.Move, b Body) (components.NetID, error) {
	s := e.in(m)
	form, err := b.form(s.scenery)
	return s.build("building a body", &form, err, world.Steered(collision.Pose{Position: b.Position, Yaw: b.Yaw}, m.Time, 0))
}

// Mark makes a zone.
func (e Editor) Mark(m *systems.Move, z collision.Zone) (components.NetID, error) {
	form, err := zoneForm(&z)
	return e.in(m).build("marking a zone", &form, err, world.Steered(collision.Pose{Position: z.Position, Yaw: z.Yaw}, m.Time, 0))
}

// build adds a piece, unless its form came with an error.
func (s session) build(doing string, form *components.Form, err error, motion world.Motion) (components.NetID, error) {
	if err == nil {
		err = s.check(form, &motion)
	}
	if err != nil {
		return 0, s.mistake(doing, err)
	}
	stage := s.runner.Stage()
	shape, pose := stage.ShapeOf(form), motion.At(motion.Since)
	switch {
	case !s.reaches(shape.Gap(pose, s.middle())):
		return 0, ErrOutOfReach
	case stage.IsTaken(shape, pose):
		return 0, ErrTaken
	}
	edit := world.Edit{Action: world.Build, Target: uint32(s.runner.NextPieceID())}
	edit.SetForm(form)
	edit.SetMotion(&motion)
	if err := s.addAtRate(&edit); err != nil {
		return 0, err
	}
	return edit.ID(), nil
}

func (s session) check(form *components.Form, motion *world.Motion) error {
	if s.m.Delta == 0 {
		return errNoMove
	}
	return s.scenery.CheckPiece(form, motion)
}

func (s session) middle() mgl64.Vec3 {
	return s.m.State.Position.Add(mgl64.Vec3{0, float64(s.m.State.Capsule.Height / 2), 0})
}

func (s session) reaches(gap float64) bool { return gap <= s.config.Of(s.m).Reach }

func (s session) addAtRate(edit *world.Edit) error {
	edits := s.runner.Edits()
	restedAt, allowed := s.config.Of(s.m).spend(edits.RestedAt, s.m.Time)
	if !allowed || !s.runner.AddEdit(edit) {
		return ErrTooFast
	}
	edits.RestedAt = restedAt
	s.m.Seal()
	return nil
}

// Find returns a piece as the move has it: a loose object where it was drawn in the frame before, and any other
// piece at the end of the move. An object that another character holds is only near where it is drawn.
func (e Editor) Find(m *systems.Move, id components.NetID) (Piece, bool) {
	s := e.in(m)
	sample, found := s.find(id)
	if !found {
		return Piece{}, false
	}
	return pieceOf(&sample, s.poseOf(&sample)), true
}

// Deck returns the piece on which the character stands.
func (e Editor) Deck(m *systems.Move) (Piece, bool) {
	if body := m.Level().Body(int(m.State.Deck) - 1); body != nil {
		return e.Find(m, body.ID)
	}
	return Piece{}, false
}

func pieceOf(sample *world.Sample, pose collision.Pose) Piece {
	return Piece{sample.ID, *sample.Form(), pose, sample.Motion.Holder}
}

func (s session) find(id components.NetID) (world.Sample, bool) {
	if s.m.Delta == 0 {
		return world.Sample{}, false
	}
	return s.runner.Stage().Find(id)
}

func (s session) poseOf(sample *world.Sample) collision.Pose {
	m := s.m
	switch {
	case sample.Form().Loose == 0:
		return sample.Motion.At(s.runner.Level().Time())
	case sample.Motion.Holder == m.ID:
		return sample.Held(collision.Pose{Position: m.StartOnDeck(), Yaw: m.State.Yaw, Velocity: m.State.Velocity}, s.runner.Level())
	}
	return s.runner.Stage().Fly(sample, s.runner.Level(), m.Time)
}

// reach returns a piece that the character can change, and its pose.
func (s session) reach(doing string, id components.NetID) (sample world.Sample, pose collision.Pose, err error) {
	if s.m.Delta == 0 {
		return sample, pose, s.mistake(doing, errNoMove)
	}
	sample, found := s.find(id)
	if !found {
		return sample, pose, ErrGone
	}
	if pose = s.poseOf(&sample); !s.reaches(sample.Gap(pose, s.middle())) {
		return sample, pose, ErrOutOfReach
	}
	return sample, pose, nil
}

// Remove takes a piece away. The ID of a piece that a ray has hit is in Hit.Body.
func (e Editor) Remove(m *systems.Move, id components.NetID) error {
	s := e.in(m)
	if _, _, err := s.reach("removing", id); err != nil {
		return err
	}
	return s.addAtRate(&world.Edit{Action: world.Remove, Target: uint32(id)})
}

// Steer gives a body or a zone a velocity and a spin from the end of the move, in metres and degrees a second. A
// helm calls it in every move. The server takes the helmsman's course as it is, until somebody else steers.
func (e Editor) Steer(m *systems.Move, id components.NetID, velocity mgl64.Vec3, spin float64) error {
	return e.in(m).steer("steering", id, 0, func(pose *collision.Pose) { pose.Velocity, pose.Spin = velocity, spin })
}

// Drive takes a body or a zone straight to a place in a time, and stops it there.
func (e Editor) Drive(m *systems.Move, id components.NetID, to mgl64.Vec3, in time.Duration) error {
	s := e.in(m)
	if in <= 0 {
		return s.mistake("driving", fmt.Errorf("the time is %v, want more than 0", in))
	}
	return s.steer("driving", id, in, func(pose *collision.Pose) {
		pose.Velocity, pose.Spin = exact.Scale(to.Sub(pose.Position), 1/in.Seconds()), 0
	})
}

// steer begins a course at the end of the move, since the piece has already carried its riders that far.
func (s session) steer(doing string, id components.NetID, length time.Duration, choose func(*collision.Pose)) error {
	sample, pose, err := s.reach(doing, id)
	if err != nil {
		return err
	}
	if sample.Form().Loose != 0 {
		return s.mistake(doing, errLoose)
	}
	choose(&pose)
	was, motion := sample.Motion, world.Steered(pose, s.runner.Level().Time(), length)
	if motion.For == 0 && was.For == 0 && motion.Velocity == was.Velocity && motion.Spin == was.Spin {
		return nil
	}
	return s.setMotion(doing, &sample, &motion)
}

func (s session) setMotion(doing string, sample *world.Sample, motion *world.Motion) error {
	if err := s.check(sample.Form(), motion); err != nil {
		return s.mistake(doing, err)
	}
	edit := world.Edit{Action: world.Steer, Target: uint32(sample.ID), Base: uint64(sample.Motion.Choices)}
	if edit.SetMotion(motion); !s.runner.AddEdit(&edit) {
		return ErrTooFast
	}
	return nil
}

// IsOn reports whether the level has a body with a name, and the move has it switched on.
func (e Editor) IsOn(m *systems.Move, door string) bool {
	index, found := m.Level().Level().BodyIndex(door)
	return found && m.Level().IsOn(index)
}

// Switch turns one of the level's bodies on or off. Of two rivals who do the same, the second is refused with ErrContested.
func (e Editor) Switch(m *systems.Move, door string, on bool) error {
	s := e.in(m)
	level := s.runner.Level()
	index, found := level.Level().BodyIndex(door)
	switch {
	case !found:
		return s.mistake("switching", fmt.Errorf("the level has no body named %q", door))
	case m.Delta == 0:
		return s.mistake("switching", errNoMove)
	case level.IsOn(index) == on:
		return nil
	case !s.reaches(world.GapTo(level.Body(index).Mesh, level.Level().Pose(index, level.Time()), s.middle())):
		return ErrOutOfReach
	}
	return s.addAtRate(&world.Edit{Action: world.Switch, Target: uint32(index), On: on, Since: level.Time()})
}

// Refusals yields the changes that this move has undone, so that a step can give back what they cost.
func (e Editor) Refusals(m *systems.Move) iter.Seq[Refused] {
	return func(yield func(Refused) bool) {
		if m.Delta == 0 {
			return
		}
		settled := e.in(m).runner.Stage().Settled()
		for i := range settled {
			edit := &settled[i]
			refused := Refused{Action: Action(edit.Action), Reason: Refusal(edit.Refusal), ID: edit.ID(), Tag: edit.Tag}
			if edit.Action == world.Switch {
				refused.Door = uint16(edit.Target)
			}
			if edit.Refusal != 0 && !yield(refused) {
				return
			}
		}
	}
}
