package authority

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
)

// HostDelay is how far in the past a listen server draws its clients' characters. Timestamps already
// allow for most of each client's jitter, so the delay need only cover the rest.
const HostDelay = 15 * time.Millisecond

// hostView is a client's character as the server's own player sees it. It has a row for every tick,
// where clients have a row for every snapshot, and so it needs next to no interpolation delay.
type hostView struct {
	recording
	trail picture.Trail
	row   []uint32
	// teleports is the character's count of them in the newest row, less wraps.
	teleports uint8
}

// ShowHost returns the pose at which a listen server draws the character. It reports false for
// a character that the server controls. Call it once a tick. During a stall it runs steps, as Record does.
func (c *Character) ShowHost(w *Worker) (picture.Seen, bool) {
	if c.Owner == nil {
		c.host = nil
		return picture.Seen{}, false
	}
	if c.host == nil {
		c.host = new(hostView)
	}
	h := c.host
	h.row = append(h.row[:0], c.Kind.Rows.Zero...)
	c.recording, h.recording = h.recording, c.recording
	stamp := c.Record(w, h.row)
	c.recording, h.recording = h.recording, c.recording

	// A teleport is shown at once, so that the host cannot shoot at a life that has ended.
	state := w.Runner.Store.Movement(c.Entity)
	if teleports := state.Teleports - state.Wraps; teleports != h.teleports {
		h.teleports = teleports
		h.trail.Clear()
	}
	h.trail.Add(h.row, stamp)
	return h.trail.See(&c.Kind.Rows, w.Runner.World, w.Tick.Now-HostDelay, w.Tick.Time()), true
}

// ran adds a move to the timestamps of the character's rows.
func (c *Character) ran(d time.Duration) {
	c.stamper.Ran(d)
	if c.host != nil {
		c.host.stamper.Ran(d)
	}
}

// skip leaves some of the time of the next moves out of those timestamps.
func (c *Character) skip(d time.Duration) {
	c.stamper.Skip(d)
	if c.host != nil {
		c.host.stamper.Skip(d)
	}
}
