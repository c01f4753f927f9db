package collision

import (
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
