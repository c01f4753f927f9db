package components

import "github.com/go-gl/mathgl/mgl64"

// Gait is a way of moving on the ground.
type Gait struct {
	Speed        float64 // top speed, m/s
	Acceleration float64 // m/s²
	Braking      float64 // m/s²
}

// Scales multiply the motor's parameters. Each starts a move at 1.
type Scales struct {
	Speed, Acceleration, Braking float64
	Friction, BrakingFriction    float64
	Gravity, AirControl          float64
	// Forced scales forced moves. The step that runs forced moves applies it.
	Forced float64
}

// Proposal is what abilities ask of the motor for one move. It starts every
// move afresh from the character's Settings, so nothing in it needs undoing.
type Proposal struct {
	Gait  Gait
	Scale Scales
	// Capsule is taken up as soon as it fits.
	Capsule Capsule
	// Rooted stops horizontal motion at once, and forbids moving and jumping.
	Rooted bool
	NoJump bool
	// NoTurn forbids any rotation of the body.
	NoTurn bool
	// OwnFacing says that a step turns the body, so the motor does not.
	OwnFacing bool
	// KeepToLedge forbids walking off an edge.
	KeepToLedge bool
	// PassOneWay lets the character down through every one-way floor.
	PassOneWay bool
	// Override replaces the character's own motion with a forced one.
	Override Override
	// Push is swept on top of whatever else moves the character, in metres,
	// and leaves no velocity behind.
	Push mgl64.Vec3
	// SprintScale starts at 1, and multiplies the top speed of a sprint. Zero
	// forbids sprinting. The step that makes a sprint applies it.
	SprintScale float64

	// friction holds for as long as Gait is frictionFor.
	friction    Friction
	frictionFor Gait
}

// Override is forced motion during the first Seconds of a move. The motor
// runs the rest of the move as usual, from Velocity. Both vectors are relative
// to the deck that the character rides or has left.
type Override struct {
	// Seconds is zero where there is no override.
	Seconds      float64
	Displacement mgl64.Vec3
	// Velocity is what the character has when the override's time is up.
	Velocity mgl64.Vec3
	// Vertical makes the override rule height too. Without it, Y is ignored
	// and the character follows the floor or falls.
	Vertical bool
	// InWorld makes a character that is off the ground give up its deck's
	// velocity, as a path to a fixed place needs.
	InWorld bool
}
