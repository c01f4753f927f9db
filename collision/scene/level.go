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
	// frames has the frame that each object's children are in.
	frames map[node]*frame
	// triangles counts the bodies' too.
	triangles    int
	names        map[string]bool
	byID, byName map[string]*Object
	conveyors    conveyors
	// groups has the nodes that hold a shape, at any depth. A Blender collection or a Godot area has no space of its own.
	groups   map[node]bool
	hasSolid bool
	warnings []error
}

// Level builds a valid level. A body or a zone is named after its object's name, or else its class. If that name is
// taken, "#" and the object's ID are appended. The same scene and rules give the same bits on every target.
func (s *Scene) Level(rules Rules) (*collision.Level, error) {
	judge, err := newJudge(s, &rules)
	if err != nil {
		return nil, err
	}
	b := &builder{
		Scene: s, judge: judge, names: map[string]bool{}, frames: map[node]*frame{},
		byID: map[string]*Object{}, byName: map[string]*Object{}, groups: map[node]bool{},
	}
	for i := range s.Objects {
		b.byName[s.Objects[i].Name] = &s.Objects[i]
		b.byID[s.Objects[i].ID] = &s.Objects[i]
		for l := s.Objects[i].Parent; s.Is3D && len(s.Objects[i].Geometry) > 0 && l != nil && !b.groups[nodeOf(l)]; l = l.Parent {
			b.groups[nodeOf(l)] = true
		}
	}
	if judge.geometry.role == solid {
		if err := b.add(&b.ground, s.Geometry, "", solid); err != nil {
			return nil, err
		}
	}
	for i := range s.Layers {
		if err := b.addLayer(&s.Layers[i], judge.layers[i]); err != nil {
			return nil, fmt.Errorf("layer %.80q: %w", s.Layers[i].Name, err)
		}
	}
	for i := range s.Objects {
		o := &s.Objects[i]
		if err := b.addObject(i); err != nil {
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
	b.report(rules.Warn)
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

// add makes triangles part of a frame. material is for the triangles that have none.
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

// property returns a label's own property, or else the property of the layer or node that holds it.
func property(l *Label, name string) Value {
	value := l.Properties.Get(name)
	if value.Text == "" && l.Parent != nil {
		return l.Parent.Properties.Get(name)
	}
	return value
}

func (b *builder) addObject(index int) error {
	o, r := &b.Objects[index], b.judge.objects[index]
	in, err := b.frameOf(o, r.role)
	if err != nil {
		return err
	}
	b.frames[nodeOf(&o.Label)] = in
	if r.role == platform {
		r.role = solid
		// Body.OneWay covers a whole platform, and a material one part of it.
		if in.platform != nil && b.judge.oneWay.within(&o.Label) && !b.judge.oneWay.within(&in.platform.Label) {
			r.role = oneWay
		}
		r = r.vetoed()
	}
	switch r.role {
	case solid, oneWay:
		b.hasSolid = b.hasSolid || len(o.Geometry) > 0
		conveyor, err := conveyorOf(&o.Label)
		if err != nil {
			return err
		}
		material := property(&o.Label, "material").Text
		return b.add(in, b.conveyors.mark(o.Geometry, material, conveyor), material, r.role)
	case zone, ladder, water:
		return b.addObjectSpace(in, o, r.verdict)
	}
	return nil
}

// addObjectSpace adds an object that is a zone, a ladder or water.
func (b *builder) addObjectSpace(to *frame, o *Object, v verdict) error {
	if o.Shape == Point && len(o.Geometry) == 0 {
		isMarker := v.role != zone && firstOf(b.judge.first, o.names(), false).role == unpicked // in a layer of water or ladders
		if isMarker || b.groups[nodeOf(&o.Label)] {
			return nil
		}
	}
	if v.role == water && o.isPolygon() && !to.moves() {
		return b.addPolygonWater(o)
	}
	if v.role == water && o.Shape == Mesh && len(o.Geometry) > 0 && !to.moves() {
		return b.addMeshWater(o)
	}
	z := collision.Zone{Name: b.name(&o.Label, o.ID), Position: o.Centre, Size: o.Size, Yaw: o.Yaw}
	switch {
	case v.role == zone && o.Shape == Ellipse && len(o.Points) > 0 && o.isFromAbove():
		z.Shape = components.CylinderShape
	case v.role == zone && o.Shape == Ellipse:
		z.Shape = components.SphereShape
	case v.role == water || len(o.Points) == 0 && o.Shape != Mesh:
	case v.role == ladder && isFlat(o.Size, 1):
		b.warnings = append(b.warnings, objectError(o, errors.New("it is a ladder with no height, and is left out")))
		return nil
	default:
		z.Size = b.thickened(o, v.role)
	}
	return b.addSpace(to, z, &o.Label, v)
}

// thickened returns an object's size, with room for a character to find a line or a plane.
func (b *builder) thickened(o *Object, as role) mgl64.Vec3 {
	const tripwire = 0.01
	size := o.Size
	for axis := range size {
		if as == ladder && axis != 1 && (isFlat(o.Size, axis) || o.Shape == Line && (axis == 0 || o.isFromAbove())) {
			size[axis] = max(size[axis], b.tile())
		} else if isFlat(o.Size, axis) {
			size[axis] = max(size[axis], tripwire)
		}
	}
	return size
}

func (b *builder) tile() float64 { return cmp.Or(b.TileSize, 1) }

// isFromAbove reports whether a 2D object lies on the ground and has height.
func (o *Object) isFromAbove() bool {
	isOffLevel := func(p mgl64.Vec3) bool { return p[1] != o.Points[0][1] }
	return !isFlat(o.Size, 1) && !slices.ContainsFunc(o.Points, isOffLevel)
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
