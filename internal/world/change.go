package world

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/link"
	"github.com/surefoot-go/surefoot/internal/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Mismatch is the error for two ends with different levels.
func Mismatch(server, client uint64) error {
	return fmt.Errorf("the level's hash is %016x on the server and %016x on the client", server, client)
}

// Find returns the level that a server has named: the one in play, the app's
// first, or what load gives. load may be nil.
func (w *World) Find(wanted *wire.Level, load func(name string) (*collision.Level, error)) (*collision.Level, error) {
	switch {
	case wanted.Hash == w.Hash:
		return w.Level, nil
	case wanted.Hash == w.First.Hash():
		return w.First, nil
	case load == nil:
		return nil, fmt.Errorf("%w, and Client.LoadLevel is not set", Mismatch(wanted.Hash, w.Hash))
	}
	level, err := load(wanted.Name)
	if err == nil {
		err = level.Validate()
	}
	if err == nil && level.Hash() != wanted.Hash {
		err = Mismatch(wanted.Hash, level.Hash())
	}
	return level, err
}

// Switch turns a body on or off after a delay, and reports whether that changes anything.
func (w *World) Switch(body int, on bool, now, delay time.Duration) bool {
	change := collision.Switch{On: on, At: now + delay}
	if w.Switches[body].IsOn(now) == on {
		if w.Switches[body].On == on {
			return false
		}
		// It is so already, and must not read as the opposite during the delay.
		change.At = 0
	}
	w.Switches[body] = change
	return true
}

// SendLevel tells a client which level is in play, and which of its bodies have been switched.
func (w *World) SendLevel(to *link.Link) {
	var packet net.BitWriter
	(&wire.Level{Name: w.Name, Hash: w.Hash}).Write(&packet)
	to.SendReliable(&packet)
	for body, initial := range w.Level.Switches() {
		if w.Switches[body] != initial {
			w.SendSwitch(to, body)
		}
	}
}

// SendSwitch tells a client of one body's switch.
func (w *World) SendSwitch(to *link.Link, body int) {
	var packet net.BitWriter
	(&wire.Switch{Body: body, On: w.Switches[body].On, At: w.Switches[body].At}).Write(&packet)
	to.SendReliable(&packet)
}

// ReadSwitch reads the rest of a packet that SendSwitch sent.
func (w *World) ReadSwitch(r *net.BitReader) error {
	var change wire.Switch
	if err := change.Read(r, len(w.Switches)); err != nil {
		return err
	}
	w.Switches[change.Body] = collision.Switch{On: change.On, At: change.At}
	return nil
}
