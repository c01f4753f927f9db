package collision

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
)

// Moment is a level at one world time, for queries. Queries are safe from several goroutines. A query
// with an argument that is not finite hits nothing. A one-way floor stops only the rays and sweeps that
// begin over it, and overlaps nothing.
type Moment struct {
	level    *Level
	solid    Solid
	time     time.Duration
	switches []Switch
	passes   components.Layers
	// only, unless it is zero, is the number of the one body that counts. without are the indexes of bodies that do not.
	only    int
	without []int
}

// At returns the level at a world time. With nil switches, bodies are as they start.
func (l *Level) At(t time.Duration, switches []Switch) Moment {
	if l == nil {
		return Moment{}
	}
	return Moment{level: l, solid: l.Solid, time: t, switches: switches}
}

// Level returns the level that the moment is of. It must not be changed.
func (m Moment) Level() *Level { return m.level }

// IsOn reports whether the body with an index blocks at the moment.
func (m Moment) IsOn(body int) bool { return m.level.IsOn(body, m.time, m.switches) }

// Body is Level.Body for the moment's level.
func (m Moment) Body(index int) *Body { return m.level.Body(index) }

// Earlier returns the same level at an earlier world time.
func (m Moment) Earlier(by time.Duration) Moment {
	m.time -= by
	return m
}
