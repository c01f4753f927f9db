// Package world holds what a move can collide with: the level, the switches of its bodies, its
// scenery, and other characters. The overview in package sim explains how both ends agree on those.
package world

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// Radius is as far from the origin as a replicated position can be, in metres.
const Radius = 4e6

// World is one end's copy.
type World struct {
	// Given is the game's level that is in play, and First the one that the app started with.
	Given, First *collision.Level
	// Level is Given, with the scenery.
	Level *collision.Level
	// Scenery is nil unless the app has that plugin.
	Scenery *Scenery
	// Name is "" for the first.
	Name     string
	Hash     uint64
	Switches []collision.Switch
	// shownSwitches are Switches, or on a client a copy in spareSwitches that has its own edits.
	shownSwitches, spareSwitches []collision.Switch
	// Flips counts their changes, and wraps. flips are the last of those.
	Flips uint16
	flips []flip
	// Still is the level without its bodies. It is nil if the level can have none.
	Still         *collision.Level
	hasWaterZones bool
	// unbuilt is Level without the scenery, and near is spare memory.
	unbuilt *collision.Level
	near    []int

	// Senses says that a plugin asks what moves touch.
	Senses bool
	// On the server, Everyone has each snapshot's whole set, and Crowd finds the newest one's characters.
	Everyone History
	Crowd    Crowd
}

// SetLevel puts a level in play, with its switches as they start.
func (w *World) SetLevel(name string, level *collision.Level) {
	w.Given = level
	w.Name = name
	w.Hash = level.Hash()
	w.Switches = level.Switches()
	w.shownSwitches = w.Switches
	w.flips = nil
	w.hasWaterZones = slices.ContainsFunc(level.Zones, func(z collision.Zone) bool { return z.Water })
	w.Use(w.Scenery)
}

// Use puts an app's scenery over the level, if it has any.
func (w *World) Use(scenery *Scenery) {
	w.Level = w.Given
	if scenery != nil && scenery.InUse {
		w.Scenery = scenery
		scenery.world, scenery.levelBodies = w, len(w.Given.Bodies)
		w.Level = w.Given.With(scenery)
	} else if len(w.Given.Bodies)+len(w.Given.Zones) > 0 {
		w.Level = w.Given.Indexed()
	}
	w.unbuilt, w.Still = w.Level, nil
	if w.Scenery != nil {
		w.unbuilt = w.Level.With(nil)
	}
	if len(w.Given.Bodies) > 0 || w.Scenery != nil {
		w.Still = &collision.Level{Solid: w.Given.Solid}
	}
}

// Receive puts in play the level that a server has named, and reports whether that is another.
func (w *World) Receive(wanted *wire.Level, level *collision.Level) bool {
	isOther := level != w.Given || wanted.Name != w.Name
	w.SetLevel(wanted.Name, level)
	w.Flips = wanted.Flips
	return isOther
}

// Sense notes that a plugin asks about contacts, and about characters so far away.
func (w *World) Sense(metres float64) {
	w.Senses = true
	w.Crowd.Sight = max(w.Crowd.Sight, metres)
}

// At returns the level at a world time, for queries.
func (w *World) At(t time.Duration) collision.Moment { return w.Level.At(t, w.shownSwitches) }
