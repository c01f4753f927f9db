package sprint

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// Pacing is a plugin that works out each character's Pace. It includes Plugin.
type Pacing struct {
	// AccelerateOnlyAtSpeed keeps the acceleration of the character's run until the sprint
	// is at speed, so that a sprint from rest starts no quicker than a run.
	AccelerateOnlyAtSpeed bool
}

// Pace is how a sprint is going, on the owner, the server and proxies. List Pacing to have it.
type Pace struct {
	// AtSpeed says that the character sprints, and began its last move at 98% or more of the top speed of
	// its run. Slows and boosts scale that speed too. It is false for a sprint from rest or into a wall.
	AtSpeed bool `net:"proxy"`
}

// PaceStep names the step of Pacing, in phase Motion before the motor, for ecs.Before and ecs.After.
const PaceStep = "sprint.pace"

type pacer struct {
	config systems.ConfigHandle[Pacing]
	state  systems.StateHandle[State]
	pace   systems.StateHandle[Pace]
}

// Build implements ecs.Plugin.
func (p Pacing) Build(app *ecs.App) error {
	app.Include(Plugin{})
	s := &pacer{systems.Config(app, p, nil), systems.Predicted[State](app), systems.Predicted[Pace](app)}
	return systems.OnMove(app, systems.Motion, PaceStep, s.step, ecs.Before(systems.MotorStep))
}

// step runs just before the motor, when the move's scales are known.
func (s *pacer) step(m *systems.Move) {
	// A runner that steers loses a little speed, and still counts as at speed.
	const nearly = 0.98

	pace := s.pace.Of(m)
	if s.state.Of(m).Level == 0 {
		pace.AtSpeed = false
		return
	}
	velocity := m.State.OwnVelocity()
	velocity[1] = 0
	run := m.Settings.Gait
	threshold := exact.Mul(nearly*min(run.Speed, m.Gait.Speed), m.Scale.Speed)
	short := threshold - exact.Len(velocity)
	pace.AtSpeed = short <= 0 && threshold > 0
	if short <= 0 || !s.config.Of(m).AccelerateOnlyAtSpeed || !(m.Gait.Acceleration > 0) {
		return
	}
	// A move that reaches the speed part of the way through has each acceleration for its share.
	gain := float64(run.Acceleration * m.Scale.Acceleration * m.Seconds * traction(m))
	share := 1.0
	if gain > short {
		share = short / gain
	}
	m.Scale.Acceleration *= exact.Mix(1, run.Acceleration/m.Gait.Acceleration, share)
}

// traction is the share of its acceleration that the character can use where it is.
func traction(m *systems.Move) float64 {
	if m.State.Grounded() {
		return m.State.Grip
	}
	return exact.Mul(m.Settings.AirControl, m.Scale.AirControl)
}
