package components

import "github.com/go-gl/mathgl/mgl64"

// Mode says which rules move a character. Plugins add their own with systems.Mode.
type Mode uint8

// The motor's own modes.
const (
	Falling Mode = iota
	Walking
	Flying
	Swimming
	// FirstCustomMode is the lowest mode that a plugin can be given.
	FirstCustomMode Mode = 16
)

// Capsule is an upright capsule. Height includes both caps.
type Capsule struct {
	Radius float64 `net:"proxy,step=0.001"`
	Height float64 `net:"proxy,step=0.001"`
}

// Movement is a character's predicted physical state. Angles are degrees in
// (-180, 180]: yaw 0 faces -Z and positive yaw turns left.
type Movement struct {
	// Position is the capsule's lowest point, in world space.
	Position mgl64.Vec3 `net:"proxy,step=0.002"`
	// Velocity is relative to the deck while the character rides one.
	// A proxy derives it from its positions.
	Velocity  mgl64.Vec3
	Yaw       float64 `net:"proxy,angle"`
	ViewYaw   float64 `net:"proxy,angle"`
	ViewPitch float64 `net:"proxy,angle"`
	// Capsule is the shape in use now, which an ability may have changed.
	Capsule Capsule
	// Floor is the unit normal of what the character stands on, or zero.
	Floor mgl64.Vec3
	// Grip is that floor's friction, from the level's Surfaces. Plain ground has 1.
	Grip float64
	// CoyoteLeft is for how many more seconds a fall still allows a ground jump.
	CoyoteLeft float64
	// JumpBufferLeft is for how many more seconds an early jump press is kept.
	JumpBufferLeft float64
	// Inherited is the part of Velocity that a walker has from the conveyor under it, or that a falling
	// character has from the deck or conveyor that it left. Steering, roots and forced moves work on the rest.
	// A proxy has it only on a conveyor.
	Inherited mgl64.Vec3
	// ThrownLeft is for how many more seconds a throw, and not its plugin's mode,
	// moves the character.
	ThrownLeft float64
	// Deck is the moving body that the character stands on, or in whose pool it swims: its index in the
	// level's Bodies plus one, or zero.
	Deck uint16 `net:"proxy"`
	// Crusher is the body that squeezes the character, numbered as Deck is.
	Crusher uint16
	Mode    Mode `net:"proxy,discrete"`
	// Teleports counts the character's teleports, and wraps.
	Teleports uint8 `net:"proxy"`
	// Wraps counts the teleports that Move.Wrap made, which end no mode or forced move.
	Wraps uint8
	// AirJumpsUsed counts jumps made in the air since the last footing.
	AirJumpsUsed uint8
	// Latches are the motor's own bits, such as which events it has reported.
	Latches uint8
}

// OwnVelocity returns the velocity relative to the deck or conveyor that the character is on or has left.
// It is the velocity for animating legs.
func (m *Movement) OwnVelocity() mgl64.Vec3 { return m.Velocity.Sub(m.Inherited) }

// Grounded reports whether the character stands or walks on a floor.
func (m *Movement) Grounded() bool { return m.Mode == Walking }
