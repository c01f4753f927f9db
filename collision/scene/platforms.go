package scene

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

// frame is what moves as one: a platform with its children, or else the ground.
type frame struct {
	platform *Object // nil for the ground
	path     collision.Shuttle
	// geometry is where the editor shows it.
	geometry collision.Geometry
}

func (f *frame) moves() bool { return f.path.To != f.path.From || f.path.Spin != 0 }

// node is what an object shares with its children's Parent, which is a copy of its label.
// Siblings may share it too, but an object's children come before its next sibling.
type node struct {
	name   string
	parent *Label
}

func nodeOf(l *Label) node { return node{l.Name, l.Parent} }

// frameOf returns the frame of an object's parent, or a new one if the object starts a platform.
func (b *builder) frameOf(o *Object, as role) (*frame, error) {
	outer := &b.ground
	if o.Parent != nil {
		outer = cmp.Or(b.frames[nodeOf(o.Parent)], outer)
	}
	if as != platform {
		return outer, nil
	}
	path, err := b.shuttle(o)
	if err != nil {
		return nil, err
	}
	own := &frame{platform: o, path: path}
	switch {
	case own.moves() && outer.moves():
		return nil, fmt.Errorf("it moves, and so does %.80q, which holds it: take it out of that", outer.platform.Name)
	case !own.moves() && (outer.platform != nil || len(o.Geometry) == 0):
		return outer, nil // a part of a platform, a marker, or a mere group of platforms
	}
	b.platforms = append(b.platforms, own)
	return own, nil
}

func (b *builder) addBody(f *frame) (err error) {
	o, g := f.platform, f.geometry
	if len(g) == 0 {
		return nil
	}
	body := collision.Body{Name: b.name(&o.Label, o.ID), OneWay: b.judge.oneWay.within(&o.Label)}
	if f.moves() {
		body.Path = f.path
		g = g.Moved(exact.Scale(f.path.From, -1))
	}
	body.Mesh, err = collision.NewMesh(g)
	b.level.Bodies = append(b.level.Bodies, body)
	return err
}

func (b *builder) shuttle(o *Object) (collision.Shuttle, error) {
	const usualSpeed, longest = 2, 1e6
	var numbers [5]float64
	for i, name := range [...]string{"dx", "dy", "dz", "spin", "period"} {
		var err error
		if numbers[i], err = o.Properties.number(name); err != nil {
			return collision.Shuttle{}, err
		}
	}
	path := collision.Shuttle{From: o.Centre, Spin: numbers[3]}
	var err error
	if to := o.Properties.Get("to"); to.Point != nil || to.Text != "" || to.isCompound() {
		path.To, err = b.destination(to)
	} else {
		path.To, err = b.shifted(o, mgl64.Vec3(numbers[:3]))
	}
	if err != nil {
		return path, err
	}
	seconds := cmp.Or(numbers[4], 2*exact.Distance(path.From, path.To)/usualSpeed)
	if !(seconds >= 0 && seconds <= longest) {
		return path, fmt.Errorf(`its "period" is %g, want up to %g seconds`, seconds, longest)
	}
	path.Period = time.Duration(seconds * float64(time.Second))
	return path, nil
}

// shifted returns an object's centre, moved along its editor's axes.
func (b *builder) shifted(o *Object, by mgl64.Vec3) (mgl64.Vec3, error) {
	lacks := func(name string) bool { return o.Properties.Get(name).Text == "" }
	switch {
	case b.Up == UnknownUp && by[2] != 0 && lacks("dy"):
		return by, errors.New(`its "dz" is up in Blender but level in glTF, and the file does not name its editor: ` +
			`use "dy" to go up, or add a "dy" of 0 to stay level`)
	case b.Up != ZUp:
		return o.Centre.Add(by), nil
	case by[1] != 0 && lacks("dz"):
		b.warnings = append(b.warnings, objectError(o, errors.New(`its "dy" is level, as in Blender: use "dz" to go up, or add a "dz" of 0 to stay level`)))
	}
	return o.Centre.Add(mgl64.Vec3{by[0], by[2], -by[1]}), nil
}

// destination returns the place that a platform's "to" names.
func (b *builder) destination(to Value) (mgl64.Vec3, error) {
	name := to.Text
	var target *Object
	switch {
	case to.Point != nil:
		return *to.Point, nil
	case name != "":
		target = cmp.Or(b.byID[name], b.byName[name])
	case to.Fields["type"].Text == "Object": // as Blender exports a property that is an object
		name = to.Fields["name"].Text
		target = b.byName[name]
	default:
		// Three numbers could be a place or an offset, along the editor's axes or the file's.
		return mgl64.Vec3{}, errors.New(`its "to" is a list or a record, want one object or LDtk point, or else "dx", "dy" and "dz"`)
	}
	if target == nil {
		return mgl64.Vec3{}, fmt.Errorf(`its "to" is %.80q, which is no object`, name)
	}
	return target.Centre, nil
}
