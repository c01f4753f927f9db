package interest

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/replica"
	"github.com/surefoot-go/surefoot/net"
)

// When acknowledgements are lagBeyond later than the round trip explains,
// snapshots shrink to lagBytes, which a congested link still lets through.
const (
	lagBeyond = 250 * time.Millisecond
	lagBytes  = 300
)

// Viewer is one client, as far as snapshots go.
type Viewer struct {
	Client components.ClientID
	// Viewpoint is where it watches from. It follows the client's character, if there is one.
	Viewpoint mgl64.Vec3

	sent  replica.Viewer
	acked int64
	// reach is how far its interest went when last chosen, and stale asks for a new choice.
	reach float64
	stale bool

	// The client hears its own character's events as the owner. These keep it from
	// hearing them again as a viewer, and are cleared at each review.
	given    []*replica.Source
	released *replica.Source
	// releasedAfter is how many events the released character had had.
	releasedAfter uint8
}

// Start readies the viewer for the snapshots after the last.
func (v *Viewer) Start(client components.ClientID, viewpoint mgl64.Vec3, rules *Rules, cadence *Cadence) {
	*v = Viewer{Client: client, Viewpoint: viewpoint, stale: true, acked: cadence.Number}
	v.sent.Reserve(rules.Nearest * 3 / 2) // some wait to be forgotten as others come
}

// Refresh has the next snapshot choose the viewer's entities afresh.
func (v *Viewer) Refresh() { v.stale = true }

// NoteGiven says that the client has been told that it owns a character.
func (v *Viewer) NoteGiven(character *replica.Source) { v.given = append(v.given, character) }

// NoteReleased says that such a character has been taken from it.
func (v *Viewer) NoteReleased(character *replica.Source) {
	v.released = character
	v.releasedAfter = character.EventCount()
}

// Acknowledge notes that the client has read a snapshot, and reports whether that is news.
func (v *Viewer) Acknowledge(snapshot int64) bool {
	if snapshot <= v.acked || !v.sent.Ack(snapshot) {
		return false
	}
	v.acked = snapshot
	return true
}

// Write adds entities to a snapshot until it is about so many bytes long, and returns how many.
func (v *Viewer) Write(w *net.BitWriter, e *replica.Encoder, cadence *Cadence, rtt time.Duration, bytes int) int {
	unanswered := time.Duration(cadence.Number-v.acked-1) * cadence.Interval
	if unanswered > min(rtt, 2*lagBeyond)+lagBeyond {
		bytes = min(bytes, lagBytes)
	}
	return v.sent.Write(w, e, 8*bytes-w.Len())
}

// Prefetch asks for a viewer that will be written soon.
func (v *Viewer) Prefetch() { v.sent.Prefetch() }
