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
	// Deck is the moving body that the character stands on: its index in the
	// level's Bodies plus one, or zero.
	Deck uint16 `net:"proxy"`
	Mode Mode   `net:"proxy"`
	// Teleports counts cuts in the character's path, and wraps.
	Teleports uint8 `net:"proxy"`
}

// Grounded reports whether the character stands or walks on a floor.
func (m *Movement) Grounded() bool { return m.Mode == Walking }
