package collision

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Level is the world that characters move in. Fill it in alike on server and
// clients, and leave it unchanged during play. A nil Level is empty space.
type Level struct {
	// Solid is the static geometry, usually a *Mesh.
	Solid Solid
	// Bodies are platforms and doors.
	Bodies []Body
	// Water is where characters swim.
	Water []Volume
	// Zones are for steps to ask about.
	Zones []Zone
	// Surfaces give materials their friction, and make conveyors of them.
	Surfaces []Surface
	// Layers put materials on collision layers. A character or a query that passes a layer goes through its materials.
	Layers []MaterialLayers
	// OneWay lists the materials that block only from above, in any letter case. Only their faces that are
	// wound upwards, and level enough to stand on, block anything.
	OneWay []string
	// FallOutHeight is the height below which a character is reported as fallen
	// out of the world. Nil means that there is none.
	FallOutHeight *float64

	// An app sets these in its own copy.
	index *index
	added Additions
}

// Volume is an axis-aligned box of space.
type Volume struct{ Min, Max mgl64.Vec3 }

// Contains reports whether p is in the volume or on its boundary.
func (v Volume) Contains(p mgl64.Vec3) bool {
	return p[1] <= v.Max[1] && p[1] >= v.Min[1] && p[0] >= v.Min[0] && p[0] <= v.Max[0] &&
		p[2] >= v.Min[2] && p[2] <= v.Max[2]
}

// Clip returns the shares of the straight way between two points, from 0 to 1, at
// which it enters and leaves the volume, and whether it touches the volume at all.
func (v Volume) Clip(from, to mgl64.Vec3) (in, out float64, meets bool) {
	box := geom.Box{Lo: geom.From(v.Min), Hi: geom.From(v.Max)}
	return box.Clip(geom.From(from), geom.From(to.Sub(from)))
}

// BodyIndex returns the index in Bodies of the body with this name.
func (l *Level) BodyIndex(name string) (int, bool) {
	if l != nil {
		for i := range l.Bodies {
			if l.Bodies[i].Name == name {
				return i, true
			}
		}
	}
	return 0, false
}

// Pose returns the pose of Bodies[body] at a world time. A body with no path, or an index that the
// level lacks, has the zero Pose, which moves nothing.
func (l *Level) Pose(body int, t time.Duration) Pose {
	if b := l.Body(body); b != nil && b.Path != nil {
		return b.Path.At(t)
	}
	return Pose{}
}

// Switches returns a new slice with each body's switch as play starts.
func (l *Level) Switches() []Switch {
	if l == nil {
		return nil
	}
	switches := make([]Switch, len(l.Bodies))
	for i := range switches {
		switches[i].On = !l.Bodies[i].Off
	}
	return switches
}

// IsOn reports whether Bodies[body] blocks at a world time. A body with no entry in switches is as it starts.
func (l *Level) IsOn(body int, t time.Duration, switches []Switch) bool {
	switch {
	case l == nil || body < 0:
		return false
	case body >= len(l.Bodies):
		return l.added != nil && l.added.Exists(body, t)
	case body < len(switches):
		return switches[body].IsOn(t)
	}
	return !l.Bodies[body].Off
}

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

// Hash identifies everything in a valid level that changes how a character
// moves. A Path other than a Shuttle is known by its poses at a few fixed times.
func (l *Level) Hash() uint64 {
	if l == nil {
		l = &Level{}
	}
	d := geom.NewDigest()
	if l.Solid == nil {
		d.Word(emptyTree.Hash())
	} else {
		d.Word(l.Solid.Hash())
	}
	d.Word(uint64(len(l.Bodies)))
	for i := range l.Bodies {
		l.Bodies[i].hash(&d)
	}
	d.Word(uint64(len(l.Water)))
	for _, w := range l.Water {
		d.Vec(geom.From(w.Min))
		d.Vec(geom.From(w.Max))
	}
	d.Word(uint64(len(l.Surfaces)))
	for _, s := range l.Surfaces {
		d.String(strings.ToLower(s.Material))
		d.Float(s.Friction)
		if s.Conveyor != (mgl64.Vec3{}) {
			d.Vec(geom.From(s.Conveyor))
		}
	}
	for _, entry := range l.Layers {
		d.String("layers of " + strings.ToLower(entry.Material))
		d.Word(uint64(entry.Layers))
	}
	for _, material := range l.OneWay {
		d.String("one-way " + strings.ToLower(material))
	}
	for i := range l.Zones {
		l.Zones[i].hash(&d)
	}
	if l.FallOutHeight != nil {
		d.Float(*l.FallOutHeight)
	}
	return d.Sum()
}

func (b *Body) hash(d *geom.Digest) {
	d.String(b.Name)
	d.Word(b.Mesh.Hash())
	if b.Off {
		d.String("off")
	}
	if b.OneWay {
		d.String("one-way")
	}
	hashPath(d, b.Path)
}

func hashPath(d *geom.Digest, path Path) {
	if s, ok := shuttleOf(path); ok {
		d.Vec(geom.From(s.From))
		d.Vec(geom.From(s.To))
		d.Float(s.Spin)
		d.Word(uint64(s.Period))
		d.Word(uint64(s.Start))
	} else if path != nil {
		if bounded, ok := path.(BoundedPath); ok {
			d.Vec(geom.From(bounded.Bounds().Min))
			d.Vec(geom.From(bounded.Bounds().Max))
		}
		for _, t := range pathSamples {
			p := path.At(t)
			d.Vec(geom.From(p.Position))
			d.Vec(geom.From(p.Velocity))
			d.Float(p.Yaw)
			d.Float(p.Spin)
		}
	}
}
