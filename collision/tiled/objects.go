package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/exact"
)

type template struct {
	object   *object
	tilesets palette
}

func (l *loader) readObjects(list []object, parent *scene.Label, offset plan.Pixel) error {
	for i := range list {
		o, err := l.readObject(list[i], offset)
		if err != nil {
			return fmt.Errorf("object %d: %w", list[i].ID, err)
		}
		o.Parent = parent
		l.scene.Objects = append(l.scene.Objects, o)
	}
	return nil
}

func (l *loader) readTemplate(from, reference string) (*template, error) {
	name, err := plan.Beside(from, reference)
	if err != nil || l.templates[name] != nil {
		return l.templates[name], err
	}
	d, err := l.open(name, "template")
	if err != nil {
		return nil, err
	}
	if d.Object == nil {
		return nil, errors.New("it has no object")
	}
	if d.Tileset != nil {
		d.Tilesets = []tileset{*d.Tileset}
	}
	t := &template{object: d.Object}
	t.tilesets, err = l.readPalette(name, d.Tilesets)
	l.templates[name] = t
	return t, err
}

// applyTemplate completes an object of a file from its template, once. It returns nil if there is none.
func (l *loader) applyTemplate(o *object, file string) (*template, error) {
	if o.Template == "" {
		return nil, nil
	}
	t, err := l.readTemplate(file, o.Template)
	if err == nil {
		err = l.Spend(len(t.object.Properties))
	}
	if err != nil {
		return nil, fmt.Errorf("template %.200q: %w", o.Template, err)
	}
	o.inherit(t.object)
	o.Template = ""
	return t, nil
}

// inherit takes from a template's object all that o does not say itself.
func (o *object) inherit(from *object) {
	o.Name = cmp.Or(o.Name, from.Name)
	o.Type = cmp.Or(o.Type, o.Class, from.Type, from.Class)
	o.Width = cmp.Or(o.Width, from.Width)
	o.Height = cmp.Or(o.Height, from.Height)
	o.Rotation = cmp.Or(o.Rotation, from.Rotation)
	o.GID = cmp.Or(o.GID, from.GID)
	o.shape = cmp.Or(o.shape, from.shape)
	o.Properties = append(from.Properties[:len(from.Properties):len(from.Properties)], o.Properties...)
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }

func (l *loader) readObject(in object, offset plan.Pixel) (out scene.Object, err error) {
	tilesets, hasTile := &l.tilesets, in.GID != 0
	t, err := l.applyTemplate(&in, l.name)
	if err != nil {
		return out, err
	}
	if t != nil && !hasTile {
		tilesets = &t.tilesets
	}
	out.ID = strconv.Itoa(in.ID)
	out.Name = orZero(in.Name)
	out.Class = cmp.Or(orZero(in.Type), orZero(in.Class))
	if out.Properties, err = l.defaults(out.Class, "object"); err != nil {
		return out, err
	}
	var outline plan.Outline
	out.Shape, outline = in.outline()
	solid := []plan.Outline{outline}
	switch {
	case in.GID != 0:
		if outline, solid, err = l.readSprite(&in, tilesets, &out); err != nil {
			return out, err
		}
	case out.Shape == scene.Text:
		out.Properties = overlay(out.Properties, scene.Properties{"text": {Text: in.Text.Text}})
		solid = nil
	}
	if out.Properties, err = l.properties(out.Properties, in.Properties); err != nil {
		return out, err
	}
	place := in.placer(offset)
	for i := range solid {
		solid[i] = solid[i].Map(place)
	}
	err = l.Place(&out, outline.Map(place), orZero(in.Rotation), solid)
	return out, err
}

// anchors are the points of its box that an alignment puts at a sprite's x and y.
var anchors = map[string]plan.Pixel{
	"topleft": {0, 0}, "top": {0.5, 0}, "topright": {1, 0},
	"left": {0, 0.5}, "center": {0.5, 0.5}, "right": {1, 0.5},
	"bottomleft": {0, 1}, "bottom": {0.5, 1}, "bottomright": {1, 1},
	"": {0, 1}, "unspecified": {0, 1},
}

// readSprite gives an object what it has from its tile, and returns its box and its solid parts.
func (l *loader) readSprite(in *object, tilesets *palette, out *scene.Object) (box plan.Outline, solid []plan.Outline, err error) {
	k, err := l.kindOf(tilesets, in.GID)
	if err != nil {
		return box, nil, err
	}
	out.Tile = k.whole
	out.Tags = out.Tile.Tags
	out.Shape = scene.Sprite
	if out.Class == "" {
		out.Class = out.Tile.Class
		if out.Properties, err = l.defaults(out.Class, "object"); err != nil {
			return box, nil, err
		}
	}
	if out.Tile.Physics == scene.Collider {
		out.Physics = scene.Collider
	}
	p, _ := tilesets.find(in.GID)
	// The object's class beats the tile's class, but not what is set on the tile.
	if out.Properties == nil {
		out.Properties = out.Tile.Properties
	} else if out.Properties, err = l.properties(overlay(out.Tile.Properties, out.Properties), p.tile.Properties); err != nil {
		return box, nil, err
	}
	anchor, known := anchors[p.ObjectAlignment]
	if !known {
		return box, nil, fmt.Errorf("its tileset's alignment %.40q is none that Tiled has", p.ObjectAlignment)
	}
	natural := p.size(l.cell)
	size := plan.Pixel{cmp.Or(orZero(in.Width), natural[0]), cmp.Or(orZero(in.Height), natural[1])}
	solid, offset, err := l.outlines(p, p.shapes(), size)
	corner := offset.Sub(plan.Pixel{exact.Mul(anchor[0], size[0]), exact.Mul(anchor[1], size[1])})
	for i := range solid {
		solid[i] = solid[i].Map(corner.Add)
	}
	box = plan.Rectangle(corner, corner.Add(size))
	if len(solid) == 0 {
		solid = []plan.Outline{box}
	}
	return box, solid, err
}

// outline returns the object's shape about its x and y, before it is turned.
func (o *object) outline() (scene.Shape, plan.Outline) {
	size := plan.Pixel{orZero(o.Width), orZero(o.Height)}
	half := plan.Pixel{exact.Mul(size[0], 0.5), exact.Mul(size[1], 0.5)}
	switch {
	case o.Polygon != nil:
		return scene.Polygon, plan.Outline{Points: o.Polygon.pixels()}
	case o.Polyline != nil:
		return scene.Line, plan.Outline{Points: o.Polyline.pixels(), Open: true}
	case bool(o.Point) || size == plan.Pixel{} && o.Text == nil:
		return scene.Point, plan.Outline{Points: []plan.Pixel{{}}, Open: true}
	case bool(o.Ellipse):
		return scene.Ellipse, plan.Rounded(size, half)
	case bool(o.Capsule):
		return scene.Capsule, plan.Rounded(size, plan.Pixel{min(half[0], half[1]), min(half[0], half[1])})
	case o.Text != nil:
		return scene.Text, plan.Rectangle(plan.Pixel{}, size)
	}
	return scene.Box, plan.Rectangle(plan.Pixel{}, size)
}

func (p points) pixels() []plan.Pixel {
	pixels := make([]plan.Pixel, len(p))
	for i := range p {
		pixels[i] = plan.Pixel{p[i].X, p[i].Y}
	}
	return pixels
}

// placer returns what turns a point of the object's outline and takes it to its place.
func (o *object) placer(offset plan.Pixel) func(plan.Pixel) plan.Pixel {
	sin, cos := exact.SinCos(orZero(o.Rotation))
	origin := offset.Add(plan.Pixel{o.X, o.Y})
	return func(p plan.Pixel) plan.Pixel {
		return origin.Add(plan.Pixel{exact.Mul(p[0], cos) - exact.Mul(p[1], sin), exact.Mul(p[0], sin) + exact.Mul(p[1], cos)})
	}
}
