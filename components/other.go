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

// Meeting is what a character remembers of others from one move to the next.
// It is the framework's to write.
type Meeting struct {
	// Touches says which characters it is touching, and on which side.
	Touches [8]uint64
	// HeadAt is where its last move had the top of Head, the character that it stands on. Both are zero without one.
	HeadAt mgl64.Vec3
	Head   NetID
	// Carrier is the character that it rides as a passenger, or zero.
	Carrier NetID
	// Set names the snapshot that its last move collided against, if any character was close.
	Set uint8
}
