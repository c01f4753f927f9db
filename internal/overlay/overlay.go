// Package overlay gives the rest of the module the calls of package collision that games
// have no use for. Its types have parameters only because collision imports it.
package overlay

import "time"

// Additions are the bodies and zones that have been put over a level during play.
// Their indexes are above those of the level's own bodies.
type Additions[Volume, Body, Zone any] interface {
	// Near appends the indexes of at least those that are in a volume between two world times, in rising order.
	Near(dst []int, v Volume, from, to time.Duration) []int
	// Body and Zone return nil unless an index is one.
	Body(index int) *Body
	Zone(index int) *Zone
	// Exists reports whether an index is anything at a world time.
	Exists(index int, t time.Duration) bool
}

// Calls are methods of a level.
type Calls[Level, Volume, Body, Zone any] struct {
	// With returns an indexed copy of a valid level that also has some additions.
	With func(*Level, Additions[Volume, Body, Zone]) *Level
	// BodiesNear appends, in rising order, the indexes of at least the bodies that are in a
	// volume between two world times. Of the level's own it has all that ever are, on or off.
	BodiesNear func(l *Level, dst []int, v Volume, from, to time.Duration) []int
}

var provided any

// Provide is for package collision, as it starts.
func Provide[Level, Volume, Body, Zone any](calls Calls[Level, Volume, Body, Zone]) { provided = calls }

// Provided is for a package that imports collision.
func Provided[Level, Volume, Body, Zone any]() Calls[Level, Volume, Body, Zone] {
	return provided.(Calls[Level, Volume, Body, Zone])
}
