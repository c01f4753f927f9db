package scenery

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// Toss makes a loose object.
func (e Editor) Toss(m *systems.Move, l Loose) (components.NetID, error) {
	s := e.in(m)
	form, err := l.form(s.scenery)
	return s.build("tossing an object", &form, err, l.launch(m.Time))
}

// Nearest returns the loose object that is nearest to the character's capsule, within a gap. Both
// are where they were drawn in the frame before. It leaves out the objects that are being carried.
func (e Editor) Nearest(m *systems.Move, gap float64) (Piece, bool) {
	s := e.in(m)
	if m.Delta == 0 {
		return Piece{}, false
	}
	sample, pose, found := s.runner.Stage().NearestLoose(capsuleAt(m, m.StartOnDeck()), gap, s.runner.Level(), m.Time)
	if !found {
		return Piece{}, false
	}
	return pieceOf(&sample, pose), true
}

// Kick gives a loose object a velocity in the world and a spin, from where it was drawn. It throws an object that the character
// holds. Of two rivals' kicks, the server takes the first to arrive, and refuses the other with ErrContested.
func (e Editor) Kick(m *systems.Move, id components.NetID, velocity mgl64.Vec3, spin float64) error {
	s := e.in(m)
	sample, pose, err := s.reachLoose("kicking", id)
	if err != nil {
		return err
	}
	pose.Velocity, pose.Spin = velocity, spin
	motion := world.Launch(pose, m.Time)
	m.Seal()
	return s.setMotion("kicking", &sample, &motion)
}

// Carry picks up a loose object, which every screen then draws at a grip: an offset from the character's feet that
// turns with its body. The character drops the object when it picks up another, respawns or leaves.
func (e Editor) Carry(m *systems.Move, id components.NetID, grip mgl64.Vec3) error {
	s := e.in(m)
	sample, pose, err := s.reachLoose("carrying", id)
	if err != nil || sample.Motion.Holder == m.ID && sample.Motion.Grip == grip && s.runner.Edits().Holding == uint64(id) {
		return err
	}
	motion := world.Steered(collision.Pose{Position: pose.Position}, m.Time, 0)
	motion.Holder, motion.Grip = m.ID, grip
	if err := s.setMotion("carrying", &sample, &motion); err != nil {
		return err
	}
	s.runner.Edits().Holding = uint64(id)
	m.Seal()
	return nil
}

// Held returns the loose object that the character carries.
func (e Editor) Held(m *systems.Move) (Piece, bool) {
	s := e.in(m)
	sample, found := s.find(components.NetID(s.runner.Edits().Holding))
	if !found || sample.Motion.Holder != m.ID {
		return Piece{}, false
	}
	return pieceOf(&sample, s.poseOf(&sample)), true
}

func (s session) reachLoose(doing string, id components.NetID) (world.Sample, collision.Pose, error) {
	sample, pose, err := s.reach(doing, id)
	switch {
	case err != nil:
	case sample.Form().Loose == 0:
		err = s.mistake(doing, errNotLoose)
	case sample.Motion.Holder != 0 && sample.Motion.Holder != s.m.ID:
		err = ErrContested
	}
	return sample, pose, err
}
