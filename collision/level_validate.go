package collision

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Validate reports the first thing wrong with the level.
func (l *Level) Validate() error {
	if l == nil {
		return nil
	}
	if len(l.Bodies) >= math.MaxUint16 {
		return fmt.Errorf("level: %d Bodies, the limit is %d", len(l.Bodies), math.MaxUint16-1)
	}
	named := make(map[string]int, len(l.Bodies))
	for i, b := range l.Bodies {
		if first, taken := named[b.Name]; taken {
			return fmt.Errorf("level: Bodies[%d] and Bodies[%d] are both named %q", first, i, b.Name)
		}
		named[b.Name] = i
		if err := b.validate(); err != nil {
			return fmt.Errorf("level: Bodies[%d] %q: %w", i, b.Name, err)
		}
	}
	for i, w := range l.Water {
		if !(w.Min[0] < w.Max[0] && w.Min[1] < w.Max[1] && w.Min[2] < w.Max[2]) {
			return fmt.Errorf("level: Water[%d] has Min %v and Max %v, want Min below Max on every axis", i, w.Min, w.Max)
		}
	}
	if err := errors.Join(l.validateSurfaces(), l.validateLayers(), l.validateZones()); err != nil {
		return err
	}
	if h := l.FallOutHeight; h != nil && !(math.Abs(*h) <= maxReach) {
		return fmt.Errorf("level: FallOutHeight is %g, want a number within %g m of the origin", *h, maxReach)
	}
	return nil
}

// pathSamples are the world times at which a game's own path is checked and hashed.
var pathSamples = [...]time.Duration{
	0, 137 * time.Millisecond, 1009 * time.Millisecond, 3301 * time.Millisecond, 7919 * time.Millisecond,
	19997 * time.Millisecond, 61001 * time.Millisecond, 600011 * time.Millisecond, 3600007 * time.Millisecond,
}

func (b *Body) validate() error {
	switch {
	case b.Name == "":
		return errors.New("it has no Name")
	case b.Mesh == nil:
		return errors.New("it has no Mesh")
	}
	return validatePath(b.Path)
}

func validatePath(path Path) error {
	switch path {
	case nil:
		return nil
	case Path((*Shuttle)(nil)):
		return errors.New("its Path is a nil *Shuttle")
	}
	if s, ok := shuttleOf(path); ok {
		return s.validate()
	}
	for _, t := range pathSamples {
		p := path.At(t)
		if !geom.From(p.Position).Within(maxReach) || !geom.From(p.Velocity).Within(maxReach) ||
			!(geom.Vec{X: p.Yaw, Y: p.Spin}).Within(math.MaxFloat64) {
			return fmt.Errorf("its Path gives %+v at %v, want finite numbers within %g m of the origin", p, t, maxReach)
		}
		if err := checkBounds(path, &p, t); err != nil {
			return err
		}
	}
	return nil
}
