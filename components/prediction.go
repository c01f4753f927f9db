package components

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"
)

// Clock is the framework's own part of a character's predicted state.
type Clock struct {
	// World is the time at which the character meets platforms, doors and zones.
	World time.Duration
	// Random is the state of the character's random source.
	Random uint64
	// Effects counts the acknowledged effects that have run, and wraps.
	Effects uint16
	Meeting Meeting
	Riding  Riding
}

// EventCounts counts a character's events, one count to a type, so that an
// event which only the server saw renumbers no others. The counts wrap.
type EventCounts struct{ OfType [256]uint16 }

// SavedMove is a move that the owner may have to send or run again.
type SavedMove struct {
	// Number counts moves from 1, each time a client is given a character.
	Number int64
	// Input is the move's duration, flags and containers, quantized.
	Input []uint32
	// After is all predicted state as the move left it, packed.
	After []byte
}

// SavedMoves is on the character that a client owns. Predicting adds to it,
// combining rewrites its newest move, and reconciling runs its moves again.
type SavedMoves struct {
	// Moves has consecutive numbers, oldest first, and is never empty. It starts
	// as a move 0 that holds the state which the server gave. Moves that were
	// acknowledged long ago are dropped, and their memory is used again.
	Moves []SavedMove
	// Sent and Acknowledged are the numbers of the newest move sent, and the newest that has arrived.
	Sent, Acknowledged int64
}

// ProxySample is an entity as one snapshot had it.
type ProxySample struct {
	Snapshot int64
	// Time is the entity's own clock, mapped onto the server's.
	Time time.Duration
	// Values are its replicated fields, quantized.
	Values []uint32
}

// ProxyHistory is a view of the samples that a proxy is drawn between, oldest
// first. The client keeps them elsewhere, and sets it each frame as it interpolates.
// Read it until the next Update, and never write to it.
type ProxyHistory struct{ Samples []ProxySample }

// Shown is where to draw a character, in any role. It is outside the simulation.
type Shown struct {
	Position mgl64.Vec3
	Yaw      float64
	// Offset and YawOffset are what is left to hide of recent corrections.
	Offset    mgl64.Vec3
	YawOffset float64
}
