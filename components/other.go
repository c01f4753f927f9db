package components

import "github.com/go-gl/mathgl/mgl64"

// Other is another character as a move meets it: from the newest snapshot that
// the move's owner had, carried on to the move's own time.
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

// Meeting is what a character remembers of others from one move to the next.
// It is the framework's to write.
type Meeting struct {
	// Touches says whom it is touching, and on which side.
	Touches [4]uint64
	// Carrier is the one that it rides, or zero.
	Carrier NetID
	// Set names the snapshot that its last move met, if anybody was close.
	Set uint8
}
