package world

import (
	"fmt"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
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
		return w.Given, nil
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

// SendLevel tells a client which level is in play, and which of its bodies have been switched.
func (w *World) SendLevel(to *link.Link) {
	var packet net.BitWriter
	(&wire.Level{Name: w.Name, Hash: w.Hash, Flips: w.Flips}).Write(&packet)
	to.SendReliable(&packet)
	for body, initial := range w.Level.Switches() {
		if w.Switches[body] != initial {
			w.SendSwitch(to, body)
		}
	}
}
