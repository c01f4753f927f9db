package world

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Each move carries the count of switches that its owner had heard of, and collides with the level as it
// was after that many switches.

// keptFlips is how many switches can be undone for a late move.
const keptFlips = 1024

// flip is one change of a switch.
type flip struct {
	body   int
	before collision.Switch
	// sentAt is when the server made the change.
	sentAt time.Duration
}

func (w *World) flip(body int, to collision.Switch, now time.Duration) {
	if len(w.flips) == 2*keptFlips {
		w.flips = slices.Delete(w.flips, 0, keptFlips)
	}
	w.flips = append(w.flips, flip{body, w.Switches[body], now})
	w.Switches[body] = to
	w.Flips++
}

// Switch turns a body on or off after a delay, and reports whether that changes anything.
func (w *World) Switch(body int, on bool, now, delay time.Duration) bool {
	change := collision.Switch{On: on, At: now + delay}
	if w.Switches[body].IsOn(now) == on {
		if w.Switches[body].On == on {
			return false
		}
		// The body is already in that state, and must not read as the opposite during the delay.
		change.At = 0
	}
	w.flip(body, change, now)
	return true
}

// AllowFlips returns the count that the server lets a move have, after a move that had last.
// The owner gets the count that it asks for, unless the count goes back or omits a switch made over staleAfter ago.
func (w *World) AllowFlips(asked, last uint16, now, staleAfter time.Duration) uint16 {
	most, unheard := min(int(w.Flips-asked), int(w.Flips-last), len(w.flips), keptFlips), 0
	for unheard < most && now-w.flips[len(w.flips)-1-unheard].sentAt <= staleAfter {
		unheard++
	}
	return w.Flips - uint16(unheard)
}

// Switches returns the world's switches as they were at a count of flips. The result is valid until the
// next call.
func (s *Stage) Switches(w *World, flips uint16) []collision.Switch {
	return w.switchesAt(flips, &s.switches)
}

// switchesAt changes only spare, and uses its memory.
func (w *World) switchesAt(flips uint16, spare *[]collision.Switch) []collision.Switch {
	if flips == w.Flips {
		return w.Switches
	}
	*spare = append((*spare)[:0], w.Switches...)
	for _, f := range slices.Backward(w.flips[max(0, len(w.flips)-int(w.Flips-flips)):]) {
		(*spare)[f.body] = f.before
	}
	return *spare
}

// ShowSwitches has At give the switches that a client's own edits, which may be nil, ask for.
func (w *World) ShowSwitches(edits *Edits) {
	w.shownSwitches = edits.switchOver(w.Switches, &w.spareSwitches)
}

// SendSwitch tells a client of one body's switch.
func (w *World) SendSwitch(to *link.Link, body int) {
	var packet net.BitWriter
	(&wire.Switch{Body: body, On: w.Switches[body].On, At: w.Switches[body].At, Flips: w.Flips}).Write(&packet)
	to.SendReliable(&packet)
}

// ReadSwitch reads the rest of a packet that SendSwitch sent.
func (w *World) ReadSwitch(r *net.BitReader) error {
	var change wire.Switch
	if err := change.Read(r, len(w.Switches)); err != nil {
		return err
	}
	to := collision.Switch{On: change.On, At: change.At}
	if change.Flips == w.Flips+1 {
		w.flip(change.Body, to, 0)
	}
	w.Switches[change.Body] = to
	w.Flips = change.Flips
	return nil
}
