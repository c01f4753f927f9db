// Package books holds the part of a character's predicted state that only the framework
// reads and writes. It is saved, compared and corrected like any other state. A respawn
// keeps it, and a saved character leaves it out.
package books

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
)

// MaxEventTypes is how many types of event a game can declare.
const MaxEventTypes = 256

// Books is the component.
type Books struct {
	// Effects counts the acknowledged effects that have run, and wraps.
	Effects uint16
	// Edits counts the changes to the world that steps have asked for.
	Edits   uint32
	Meeting Meeting
	Arrival Arrival
	// Events counts the character's events by type, so that an event which only the
	// server saw renumbers no others. The counts wrap. Events must be the last field,
	// because the catalog leaves the unused counts out of the layout.
	Events [MaxEventTypes]uint16
}

// Meeting is what a character remembers of others from one move to the next.
type Meeting struct {
	// Touches says which characters it is touching, and on which side.
	Touches [8]uint64
	// HeadAt is where its last move had the top of Head, the character that it stands on. Both are zero without one.
	HeadAt mgl64.Vec3
	Head   components.NetID
	// Carrier is the character that it rides as a passenger, or zero.
	Carrier components.NetID
	// Set names the snapshot that its last move collided against, if any character was close.
	Set uint8
}

// Arrival is a character's wait for its owner to receive the scenery around it.
type Arrival struct {
	// Pending is set from a teleport, or from a move that had to wait, until a move runs.
	Pending bool
	// Unplaced says that a teleport has yet to find its footing.
	Unplaced bool
	// Snapshot is the oldest snapshot whose scenery will do.
	Snapshot uint32
	// Reach is how far the last move that was taken back had gone, in metres.
	Reach float32
	// Waited is the length of the moves that have waited.
	Waited time.Duration
}
