package scene

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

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
	solid collision.Geometry
	// triangles counts the bodies' too.
	triangles int
	names     map[string]bool
	// objects has each by its ID and by its name.
	objects map[string]*Object
}

// Level builds a valid level. A body or a zone has its object's name, or else its
// class, and where that is taken, "#" and its ID after that. The same scene and
// rules give the same bits on every target.
func (s *Scene) Level(rules Rules) (*collision.Level, error) {
	judge, err := newJudge(&rules)
	if err != nil {
		return nil, err
	}
	b := &builder{Scene: s, judge: judge, names: map[string]bool{}, objects: map[string]*Object{}}
	for i := range s.Objects {
		b.objects[s.Objects[i].Name] = &s.Objects[i]
	}
	for i := range s.Objects {
		b.objects[s.Objects[i].ID] = &s.Objects[i]
	}
	if err := b.add(s.Geometry, "", solid); err != nil {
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
			return nil, fmt.Errorf("object %.80s %.80q: %w", o.ID, cmp.Or(o.Name, o.Class), err)
		}
	}
	if b.level.Solid, err = collision.NewMesh(b.solid); err != nil {
		return nil, err
	}
	if err := b.level.Validate(); err != nil {
		return nil, err
	}
	return &b.level, nil
}

func (b *builder) count(triangles int) error {
	if b.triangles += triangles; b.MaxTriangles > 0 && b.triangles > b.MaxTriangles {
		return fmt.Errorf("%w: more than %d triangles (FileOptions.MaxTriangles)", collision.ErrTooLarge, b.MaxTriangles)
	}
	return nil
}

// add makes triangles part of the static geometry. material is for those that have none.
func (b *builder) add(g collision.Geometry, material string, as role) error {
	if err := b.count(len(g)); err != nil {
		return err
	}
	for _, t := range g {
		t.Material = cmp.Or(t.Material, material)
		if as == oneWay {
			t.Material = strings.TrimSpace(collision.OneWayMaterial + " " + t.Material)
			if !b.level.IsOneWay(t.Material) {
				b.level.OneWay = append(b.level.OneWay, t.Material)
			}
		}
		b.solid = append(b.solid, t)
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
	switch v := b.judge.ofObject(o); v.role {
	case solid, oneWay:
		return b.add(o.Geometry, property(&o.Label, "material").Text, v.role)
	case platform:
		return b.addBody(o)
	case zone, ladder, water:
		if o.Shape == Point && len(o.Geometry) == 0 && b.judge.first(o.names(), false).role == unpicked && v.role != zone {
			return nil // a marker in a layer of water or ladders
		}
		z := collision.Zone{Name: b.name(&o.Label, o.ID), Position: o.Centre, Size: o.Size, Yaw: o.Yaw}
		if o.Shape == Ellipse && v.role == zone {
			z.Shape = b.roundShape(o)
		}
		return b.addSpace(z, &o.Label, v)
	}
	return nil
}

func (b *builder) roundShape(o *Object) components.Shape {
	if len(o.Points) > 0 && o.Points[0][1] == o.Points[len(o.Points)/4][1] {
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
func (b *builder) addSpace(z collision.Zone, l *Label, v verdict) error {
	half := exact.Scale(z.Size, 0.5)
	if v.role == water {
		return b.addWater(&z, half)
	}
	z.Tag = v.tag
	for i := range z.Data {
		z.Data[i] = float32(l.Properties.Get("data" + strconv.Itoa(i)).Number)
	}
	if v.role == ladder {
		z.Tag = collision.LadderTag
		lid := collision.Box(mgl64.Vec3{-half[0], half[1], -half[2]}, half).Turned(z.Yaw).Moved(z.Position)
		if err := b.add(lid, "", oneWay); err != nil {
			return err
		}
	}
	b.level.Zones = append(b.level.Zones, z)
	return z.Validate()
}

func (b *builder) addWater(z *collision.Zone, half mgl64.Vec3) error {
	// Water is not turned, so it takes the box around the turned one.
	sin, cos := exact.SinCos(z.Yaw)
	sin, cos = max(sin, -sin), max(cos, -cos)
	half = mgl64.Vec3{exact.Mul(half[0], cos) + exact.Mul(half[2], sin), half[1], exact.Mul(half[0], sin) + exact.Mul(half[2], cos)}
	water := collision.Volume{Min: z.Position.Sub(half), Max: z.Position.Add(half)}
	if half[1] == 0 { // a plane is the water's surface
		water.Min[1] = min(b.Bounds.Min[1], water.Max[1]-1)
	}
	if half[0] == 0 || half[2] == 0 {
		return errors.New("it is water, and has no area")
	}
	b.level.Water = append(b.level.Water, water)
	return nil
}

func (b *builder) addBody(o *Object) error {
	if len(o.Geometry) == 0 {
		return nil // such as the point that a platform goes to
	}
	path, err := b.shuttle(o)
	if err = cmp.Or(err, b.count(len(o.Geometry))); err != nil {
		return err
	}
	body := collision.Body{Name: b.name(&o.Label, o.ID), OneWay: b.judge.oneWay.within(&o.Label)}
	g := o.Geometry
	if material := property(&o.Label, "material").Text; material != "" {
		g = g.WithMaterial(material)
	}
	if path.To != path.From || path.Spin != 0 {
		body.Path = path
		g = g.Moved(exact.Scale(o.Centre, -1))
	}
	body.Mesh, err = collision.NewMesh(g)
	b.level.Bodies = append(b.level.Bodies, body)
	return err
}

func (b *builder) shuttle(o *Object) (collision.Shuttle, error) {
	const usualSpeed, longest = 2, 1e6
	var numbers [5]float64
	for i, name := range [...]string{"dx", "dy", "dz", "spin", "period"} {
		if text := o.Properties.Get(name).Text; text != "" {
			var err error
			if numbers[i], err = strconv.ParseFloat(text, 64); err != nil {
				return collision.Shuttle{}, fmt.Errorf("its %q is %.40q, want a number", name, text)
			}
		}
	}
	path := collision.Shuttle{From: o.Centre, To: o.Centre.Add(mgl64.Vec3(numbers[:3])), Spin: numbers[3]}
	switch to := o.Properties.Get("to"); {
	case to.Point != nil:
		path.To = *to.Point
	case to.Text != "" && b.objects[to.Text] == nil:
		return path, fmt.Errorf(`its "to" is %.80q, which is no object`, to.Text)
	case to.Text != "":
		path.To = b.objects[to.Text].Centre
	}
	seconds := cmp.Or(numbers[4], 2*exact.Distance(path.From, path.To)/usualSpeed)
	if !(seconds >= 0 && seconds <= longest) {
		return path, fmt.Errorf(`its "period" is %g, want up to %g seconds`, seconds, longest)
	}
	path.Period = time.Duration(seconds * float64(time.Second))
	return path, nil
}
