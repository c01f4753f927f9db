// Package world holds what a move can meet: the level, the switches of its
// bodies, and the sets of other characters.
package world

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

// Radius is as far from the origin as a replicated position can be, in metres.
const Radius = 4e6

// World is one end's copy.
type World struct {
	// Level is in play, and First is the one that the app started with.
	Level, First *collision.Level
	// Name is "" for the first.
	Name     string
	Hash     uint64
	Switches []collision.Switch
	// Still is the level without its bodies. It is nil if the level has none.
	Still *collision.Level

	// Senses says that a plugin asks what moves touch.
	Senses bool
	// On the server, Everyone has each snapshot's whole set, and Crowd finds the newest one's characters.
	Everyone History
	Crowd    Crowd
}

// SetLevel puts a level in play, with its switches as they start.
func (w *World) SetLevel(name string, level *collision.Level) {
	w.Level = level
	w.Name = name
	w.Hash = level.Hash()
	w.Switches = level.Switches()
	w.Still = nil
	if len(level.Bodies) > 0 {
		w.Still = &collision.Level{Solid: level.Solid}
	}
}

// Sense notes that a plugin asks about contacts, and about characters so far away.
func (w *World) Sense(metres float64) {
	// A plugin that is built again during play asks for no more, and workers may be reading.
	if !w.Senses {
		w.Senses = true
	}
	if metres > w.Crowd.Sight {
		w.Crowd.Sight = metres
	}
}

// At returns the level at a world time, for queries.
func (w *World) At(t time.Duration) collision.Moment { return w.Level.At(t, w.Switches) }

// Carried returns where its deck takes a character from one world time to another.
func (w *World) Carried(state *components.Movement, from, to time.Duration) mgl64.Vec3 {
	if state.Deck == 0 || from == to {
		return state.Position
	}
	deck := int(state.Deck) - 1
	return w.Level.Pose(deck, to).ToWorld(w.Level.Pose(deck, from).ToLocal(state.Position))
}
