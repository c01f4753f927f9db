package forced

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const maxCurves = 1 << 16

// Curve is a path baked from an animation, straight between its keys. Unless it
// has a key at time 0, it begins at the origin.
type Curve []Key

// Key is where a character that faces -Z has got to at a time, in metres.
type Key struct {
	Time   time.Duration
	Offset mgl64.Vec3
}

// bakedClip is a Clip as a move reads it.
type bakedClip struct {
	// keys begins at time 0.
	keys Curve
	// yaws has a yaw for each key, or is nil if the curve leaves the body alone.
	yaws  []float64
	rises bool
}

// clips are the clips of all kinds of character, in order of name. A leg names a clip by its index.
type clips []namedClip

type namedClip struct {
	name   string
	config systems.ConfigHandle[Clip]
}

func (c *clips) add(name string, config systems.ConfigHandle[Clip]) error {
	if len(*c) == maxCurves {
		return fmt.Errorf("there are more curves than the limit of %d", maxCurves)
	}
	i, _ := c.find(name)
	*c = slices.Insert(*c, i, namedClip{name, config})
	return nil
}

// has reports whether a leg follows a clip.
func (c clips) has(l *leg) bool { return l.Shape == onCurve && int(l.Of) < len(c) }

// of returns the character's own version of the clip that a leg follows, or nil.
func (c clips) of(m *systems.Move, l *leg) *bakedClip {
	if !c.has(l) {
		return nil
	}
	return &c[l.Of].config.Of(m).baked
}

func (c Curve) rises() bool {
	var height, length float64
	for _, key := range c {
		offset := key.Offset.Sub(c[0].Offset)
		height = max(height, math.Abs(offset[1]))
		length = max(length, exact.Len(offset))
	}
	return rises(height, length)
}

func (c Curve) validate() error {
	for i, key := range c {
		switch {
		case key.Time < 0 || key.Time > maxDuration:
			return fmt.Errorf("key %d is at %v, want 0 to %v", i, key.Time, maxDuration)
		case i > 0 && key.Time <= c[i-1].Time:
			return fmt.Errorf("key %d is at %v, want later than the key before it", i, key.Time)
		case !inReach(key.Offset[:]...):
			return fmt.Errorf("key %d has the Offset %v, want numbers within %g", i, key.Offset, maxDistance)
		}
	}
	if len(c) == 0 || c[len(c)-1].Time == 0 {
		return errors.New("it has no key after time 0")
	}
	return nil
}

func (c clips) find(name string) (int, bool) {
	i := sort.Search(len(c), func(i int) bool { return c[i].name >= name })
	return i, i < len(c) && c[i].name == name
}

func (c Curve) length() time.Duration { return c[len(c)-1].Time }

// around returns the keys on either side of a time, and its share of the way between them.
func (c Curve) around(ticks uint32) (from, to int, share float64) {
	t := time.Duration(ticks) * tick
	to = sort.Search(len(c), func(i int) bool { return c[i].Time > t })
	from = to - 1
	if to == len(c) {
		return from, from, 0
	}
	return from, to, float64(t-c[from].Time) / float64(c[to].Time-c[from].Time)
}

func (c Curve) at(ticks uint32) mgl64.Vec3 {
	from, to, share := c.around(ticks)
	return exact.Lerp(c[from].Offset, c[to].Offset, share)
}

// turned returns how far the body has turned since time 0.
func (c *bakedClip) turned(ticks uint32) float64 {
	from, to, share := c.keys.around(ticks)
	return exact.Mix(c.yaws[from], c.yaws[to], share) - c.yaws[0]
}
