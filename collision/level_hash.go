package collision

import (
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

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
