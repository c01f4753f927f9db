package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// builder makes a level of a scene.
type builder struct {
	*Scene
	judge *judge
	level collision.Level
	// ground is all that belongs to no platform.
	ground    frame
	platforms []*frame
	// frames has the one that each object's children are in.
	frames map[node]*frame
	// triangles counts the bodies' too.
	triangles    int
	names        map[string]bool
	byID, byName map[string]*Object
	conveyors    conveyors
}

// Level builds a valid level. A body or a zone has its object's name, or else its
// class, and where that is taken, "#" and its ID after that. The same scene and
// rules give the same bits on every target.
func (s *Scene) Level(rules Rules) (*collision.Level, error) {
	judge, err := newJudge(&rules)
	if err != nil {
		return nil, err
	}
	b := &builder{Scene: s, judge: judge, names: map[string]bool{}, frames: map[node]*frame{}, byID: map[string]*Object{}, byName: map[string]*Object{}}
	for i := range s.Objects {
		b.byName[s.Objects[i].Name] = &s.Objects[i]
		b.byID[s.Objects[i].ID] = &s.Objects[i]
	}
	if err := b.add(&b.ground, s.Geometry, "", solid); err != nil {
		return nil, err
	}
	for i := range s.Layers {
		if err := b.addLayer(&s.Layers[i]); err != nil {
			return nil, fmt.Errorf("layer %.80q: %w", s.Layers[i].Name, err)
		}
	}
	for i := range s.Objects {
		o := &s.Objects[i]
		if err := b.addObject(o); err != nil {
			return nil, objectError(o, err)
		}
	}
	for _, f := range b.platforms {
		if err := b.addBody(f); err != nil {
			return nil, objectError(f.platform, err)
		}
	}
	if b.level.Solid, err = collision.NewMesh(b.ground.geometry); err != nil {
		return nil, err
	}
	if err := b.level.Validate(); err != nil {
		return nil, err
	}
	return &b.level, nil
}

func objectError(o *Object, err error) error {
	return fmt.Errorf("object %.80s %.80q: %w", o.ID, cmp.Or(o.Name, o.Class), err)
}

func (b *builder) count(triangles int) error {
	if b.triangles += triangles; b.MaxTriangles > 0 && b.triangles > b.MaxTriangles {
		return fmt.Errorf("%w: more than %d triangles (FileOptions.MaxTriangles)", collision.ErrTooLarge, b.MaxTriangles)
	}
	return nil
}

// add makes triangles part of a frame. material is for those that have none.
func (b *builder) add(to *frame, g collision.Geometry, material string, as role) error {
	if err := b.count(len(g)); err != nil {
		return err
	}
	for _, t := range g {
		t.Material = cmp.Or(t.Material, material)
		conveyor := b.conveyors.byMaterial[t.Material]
		if as == oneWay {
			t.Material = strings.TrimSpace(collision.OneWayMaterial + " " + t.Material)
			if !b.level.IsOneWay(t.Material) {
				b.level.OneWay = append(b.level.OneWay, t.Material)
			}
		}
		if err := b.addConveyor(t.Material, conveyor); err != nil {
			return err
		}
		to.geometry = append(to.geometry, t)
	}
	const maxOneWay = 256
	if len(b.level.OneWay) > maxOneWay {
		return fmt.Errorf("%w: more than %d one-way materials", collision.ErrTooLarge, maxOneWay)
	}
	return nil
}

// property returns a label's own property, or else that of the layer or node that holds it.
func property(l *Label, name string) Value {
	value := l.Properties.Get(name)
	if value.Text == "" && l.Parent != nil {
		return l.Parent.Properties.Get(name)
	}
	return value
}

func (b *builder) addObject(o *Object) error {
	v := b.judge.ofObject(o)
	in, err := b.frameOf(o, v.role)
	if err != nil {
		return err
	}
	b.frames[nodeOf(&o.Label)] = in
	if v.role == platform {
		v.role = solid
		// Body.OneWay covers a whole platform, and a material one part of it.
		if in.platform != nil && b.judge.oneWay.within(&o.Label) && !b.judge.oneWay.within(&in.platform.Label) {
			v.role = oneWay
		}
	}
	switch v.role {
	case solid, oneWay:
		conveyor, err := conveyorOf(&o.Label)
		if err != nil {
			return err
		}
		material := property(&o.Label, "material").Text
		return b.add(in, b.conveyors.mark(o.Geometry, material, conveyor), material, v.role)
	case zone, ladder, water:
		if o.Shape == Point && len(o.Geometry) == 0 && b.judge.first(o.names(), false).role == unpicked && v.role != zone {
			return nil // a marker in a layer of water or ladders
		}
		z := collision.Zone{Name: b.name(&o.Label, o.ID), Position: o.Centre, Size: o.Size, Yaw: o.Yaw}
		if o.Shape == Ellipse && v.role == zone {
			z.Shape = b.roundShape(o)
		}
		return b.addSpace(in, z, &o.Label, v)
	}
	return nil
}

func (b *builder) roundShape(o *Object) components.Shape {
	isOffLevel := func(p mgl64.Vec3) bool { return p[1] != o.Points[0][1] }
	if len(o.Points) > 0 && !slices.ContainsFunc(o.Points, isOffLevel) {
		return components.CylinderShape // it is seen from above
	}
	return components.SphereShape
}

func (b *builder) name(l *Label, id string) string {
	name := cmp.Or(l.Name, l.Class)
	for name == "" || b.names[name] {
		name += "#" + id
	}
	b.names[name] = true
	return name
}

// addSpace adds a zone, a ladder or water.
func (b *builder) addSpace(to *frame, z collision.Zone, l *Label, v verdict) error {
	half := exact.Scale(z.Size, 0.5)
	if v.role == water {
		return b.addWater(to, z, half)
	}
	z.Tag = v.tag
	for i := range z.Data {
		n, err := l.Properties.number("data" + strconv.Itoa(i))
		if err != nil {
			return err
		}
		z.Data[i] = float32(n)
	}
	if v.role == ladder {
		z.Tag = collision.LadderTag
		lid := collision.Box(mgl64.Vec3{-half[0], half[1], -half[2]}, half).Turned(z.Yaw).Moved(z.Position)
		if err := b.add(to, lid, "", oneWay); err != nil {
			return err
		}
	}
	return b.addZone(to, z)
}

func (b *builder) addZone(to *frame, z collision.Zone) error {
	if to.moves() {
		z.Path = to.path
		z.Position = z.Position.Sub(to.path.From)
	}
	b.level.Zones = append(b.level.Zones, z)
	return z.Validate()
}

// isFlat reports whether a box's size along an axis is no more than rounding gives a turned plane.
func isFlat(size mgl64.Vec3, axis int) bool {
	const (
		least = 0.001 // metres, as for a zone
		tilt  = 1e-5  // radians, well over the rounding of a few rotations in 32 bits
	)
	return size[axis] < max(least, tilt*max(size[0], size[1], size[2]))
}

func (b *builder) addWater(to *frame, z collision.Zone, half mgl64.Vec3) error {
	if isFlat(z.Size, 0) || isFlat(z.Size, 2) {
		return errors.New("it is water, and has no area")
	}
	// Water is not turned, so it takes the box around the turned one.
	sin, cos := exact.SinCos(z.Yaw)
	sin, cos = max(sin, -sin), max(cos, -cos)
	half = mgl64.Vec3{exact.Mul(half[0], cos) + exact.Mul(half[2], sin), half[1], exact.Mul(half[0], sin) + exact.Mul(half[2], cos)}
	water := collision.Volume{Min: z.Position.Sub(half), Max: z.Position.Add(half)}
	if isFlat(z.Size, 1) { // a plane is the water's surface
		water.Min[1] = min(b.Bounds.Min[1], water.Max[1]-1)
	}
	if to.moves() { // only a zone can
		return b.addZone(to, collision.Zone{Name: z.Name, Position: exact.Lerp(water.Min, water.Max, 0.5), Size: water.Max.Sub(water.Min), Water: true})
	}
	b.level.Water = append(b.level.Water, water)
	return nil
}
