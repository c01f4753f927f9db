package components

import "github.com/go-gl/mathgl/mgl64"

// Other is another character as a move senses it: from the newest snapshot that the
// move's owner had, extrapolated to the time of the move.
type Other struct {
	ID NetID
	// Position and Velocity are in the world.
	Position, Velocity mgl64.Vec3
	Yaw                float64
	Capsule            Capsule
	Mode               Mode
	Layers             Layers
	Teleports          uint8
}
