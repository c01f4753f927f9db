package sprint

import (
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// Pacing gives characters a Pace. It is a plugin of its own, so that other games neither predict nor send one.
type Pacing struct{}

// Build implements ecs.Plugin. It brings Plugin with it.
func (Pacing) Build(app *ecs.App) error {
	app.Include(Plugin{})
	systems.Predicted[Pace](app)
	return nil
}

// Pace is how a sprint is going, on the owner, the server and proxies. List Pacing to have it.
type Pace struct {
	// AtSpeed says that the character sprints, and began its last move at 98% or more of the top speed of
	// its run. Slows and boosts scale that speed too. It is false for a sprint from rest or into a wall.
	AtSpeed bool `net:"proxy"`
}

// nearly keeps a runner that steers, and so loses a little speed, at speed.
const nearly = 0.98

// measurePace runs just before the motor, when the move's scales are known.
func (s *sprinter) measurePace(m *systems.Move) {
	pace, waitsForSpeed := s.pace.Of(m), s.config.Of(m).AccelerateOnlyAtSpeed
	if pace != nil {
		pace.AtSpeed = false
	}
	if pace == nil && !waitsForSpeed || s.state.Of(m).Level == 0 {
		return
	}
	velocity := m.State.OwnVelocity()
	velocity[1] = 0
	run := m.Settings.Gait
	threshold := exact.Mul(nearly*min(run.Speed, m.Gait.Speed), m.Scale.Speed)
	short := threshold - exact.Len(velocity)
	if pace != nil {
		pace.AtSpeed = short <= 0 && threshold > 0
	}
	if short <= 0 || !waitsForSpeed || !(m.Gait.Acceleration > 0) {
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
