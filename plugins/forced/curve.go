package forced

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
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

type namedCurve struct {
	name string
	// keys begins at time 0.
	keys  Curve
	rises bool
}

// curves is in order of name.
type curves []namedCurve

func newCurves(config map[string]Curve) (curves, error) {
	if len(config) > maxCurves {
		return nil, fmt.Errorf("there are %d Curves, over the limit of %d", len(config), maxCurves)
	}
	var all curves
	for _, name := range slices.Sorted(maps.Keys(config)) {
		keys := slices.Clone(config[name])
		if err := keys.validate(); err != nil {
			return nil, fmt.Errorf("curve %q: %w", name, err)
		}
		if keys[0].Time > 0 {
			keys = slices.Insert(keys, 0, Key{})
		}
		all = append(all, namedCurve{name, keys, keys.rises()})
	}
	return all, nil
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

func (c curves) find(name string) (int, bool) {
	i := sort.Search(len(c), func(i int) bool { return c[i].name >= name })
	return i, i < len(c) && c[i].name == name
}

func (c Curve) at(ticks uint32) mgl64.Vec3 {
	t := time.Duration(ticks) * tick
	next := sort.Search(len(c), func(i int) bool { return c[i].Time > t })
	if next == len(c) {
		return c[next-1].Offset
	}
	from, to := &c[next-1], &c[next]
	return exact.Lerp(from.Offset, to.Offset, float64(t-from.Time)/float64(to.Time-from.Time))
}
