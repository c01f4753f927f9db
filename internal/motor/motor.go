// Package motor moves one character through a level, one move at a time.
// A move is Begin, then the abilities, then Step and Face.
package motor

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

// Blocker is another character that stands in the way.
type Blocker struct {
	Position mgl64.Vec3
	Capsule  components.Capsule
}

// Outcome is what happened in a move. Each is reported once, as it begins.
type Outcome struct {
	Jumped, Landed, Squeezed, FellOut bool
	// ImpactSpeed is the downward speed of a landing, relative to the floor.
	ImpactSpeed float64
}

// Motor is reusable scratch space for one goroutine. Set its fields, then call
// its methods. Results depend on those fields alone.
type Motor struct {
	Level    *collision.Level
	Switches []collision.Switch
	Others   []Blocker
	State    *components.Movement
	Settings *components.Settings
	Input    *components.Input
	Proposal *components.Proposal
	// Seconds is the move's duration, and From and To are its world times.
	Seconds  float64
	From, To time.Duration

	Outcome Outcome
}

// Propose resets a proposal to what the settings ask.
func (*Motor) Propose(s *components.Settings, p *components.Proposal) {
	*p = components.Proposal{Gait: s.Gait, Capsule: s.Capsule, Scale: components.Scales{
		Speed: 1, Acceleration: 1, Braking: 1, Friction: 1, BrakingFriction: 1, Gravity: 1, AirControl: 1, Forced: 1,
	}}
}

// Begin starts a move.
func (m *Motor) Begin() { m.Outcome = Outcome{} }

// Step moves the character.
func (m *Motor) Step() {}

// Face turns the body.
func (m *Motor) Face() {}

// Shift moves the character by d and returns how far it really went.
func (m *Motor) Shift(d mgl64.Vec3) mgl64.Vec3 { return mgl64.Vec3{} }

// Slide moves the character at a velocity, and leaves what remains of it in State.Velocity.
func (m *Motor) Slide(velocity mgl64.Vec3, seconds float64) {}

// Floor looks for a floor at most reach below the character.
func (m *Motor) Floor(reach float64) (collision.Hit, bool) { return collision.Hit{}, false }

// Launch replaces the world velocity.
func (m *Motor) Launch(v mgl64.Vec3) {}

// Fits reports whether the character could take up this capsule here.
func (m *Motor) Fits(c components.Capsule) bool { return true }

// Place puts the character at a position.
func (m *Motor) Place(position mgl64.Vec3) { m.State.Position = position }
