package components

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"
)

// Clock is a character's own time and randomness. It is predicted state, which a game only reads.
type Clock struct {
	// World is the time at which the character collides with platforms, doors and zones.
	World time.Duration
	// Random is the state of the character's random source.
	Random uint64
	Riding Riding
}

// SavedMove is a move that the owner may have to send or run again.
type SavedMove struct {
	// Number counts moves from 1, each time a client is given a character.
	Number int64
	// Input is the move's duration, flags and containers, quantized.
	Input []uint32
	// After is all predicted state as the move left it, packed.
	After []byte
}

// SavedMoves is on the character that a client owns, and is updated as each frame
// sends its moves. It holds move numbers. Client.SavedMoves returns the moves.
type SavedMoves struct {
	// Newest is the last move run, Sent the last sent, and Acknowledged the last
	// that the server has received.
	Newest, Sent, Acknowledged int64
}

// ProxySample is an entity as one snapshot had it.
type ProxySample struct {
	Snapshot int64
	// Time is the entity's own clock, mapped onto the server's.
	Time time.Duration
	// Values are its replicated fields, quantized.
	Values []uint32
}

// Shown is where to draw a character, in any role. It is outside the simulation.
type Shown struct {
	Position mgl64.Vec3
	Yaw      float64
	// Offset and YawOffset are what is left to hide of recent corrections.
	Offset    mgl64.Vec3
	YawOffset float64
}
