package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/collision/scene"
)

// kind is what a tile's number means.
type kind struct {
	whole *scene.TileKind
	// parts has an entry for each label among the tile's collision shapes, so that rules can tell them apart.
	parts []*scene.TileKind
}

func (l *loader) kindOf(in *palette, gid uint32) (*kind, error) {
	if k := in.kinds[gid]; k != nil {
		return k, nil
	}
	p, err := in.find(gid)
	if err != nil {
		return nil, err
	}
	if in.kinds[gid], err = l.readKind(p); err != nil {
		return nil, fmt.Errorf("tile %d of %.80q: %w", p.id, p.Name, err)
	}
	return in.kinds[gid], nil
}

func (l *loader) readKind(p picture) (_ *kind, err error) {
	whole := &scene.TileKind{Value: p.id, Tileset: p.Name, FlipX: p.gid&flipX != 0, FlipY: p.gid&flipY != 0, FlipDiagonal: p.gid&flipDiagonal != 0}
	whole.Class = cmp.Or(p.tile.Type, p.tile.Class)
	if p.missing {
		whole.Physics = scene.Missing
		if !p.warned {
			p.warned = true
			l.warn("the map uses tile %d of %.80q, which is not among its %d tiles", p.id, p.Name, p.TileCount)
		}
	}
	if err := l.completeShapes(p); err != nil {
		return nil, err
	}
	whole.Properties, err = l.classProperties(whole.Class, "tile", p.tile.Properties)
	if err = errors.Join(err, l.Spend(1), l.shapeTile(whole, p, p.shapes())); err != nil {
		return nil, err
	}
	labels, groups, err := l.groupShapes(p, whole.Label)
	if err != nil {
		return nil, err
	}
	if len(labels) == 1 {
		whole.Label = labels[0]
	}
	if len(labels) <= 1 {
		return &kind{whole, []*scene.TileKind{whole}}, nil
	}
	k := &kind{whole: whole}
	for i, label := range labels {
		part := *whole
		part.Label = label
		part.Geometry = nil
		if err := l.shapeTile(&part, p, groups[i]); err != nil {
			return nil, err
		}
		k.parts = append(k.parts, &part)
	}
	return k, nil
}

// completeShapes gives a tile's collision shapes what they leave to their templates.
func (l *loader) completeShapes(p picture) error {
	shapes := p.shapes()
	for i := range shapes {
		if _, err := l.applyTemplate(&shapes[i], p.file); err != nil {
			return err
		}
	}
	return nil
}

// groupShapes sorts a tile's collision shapes by their labels.
func (l *loader) groupShapes(p picture, ofTile scene.Label) (labels []scene.Label, groups [][]object, _ error) {
	places := map[string]int{}
	for _, o := range p.shapes() {
		if shape, _ := o.outline(); shape == scene.Point || shape == scene.Text {
			continue
		}
		own, err := l.shapeLabel(&o, scene.Label{})
		if err != nil {
			return nil, nil, err
		}
		key := fmt.Sprintf("%#v", own)
		if _, known := places[key]; !known {
			label, err := l.shapeLabel(&o, ofTile)
			if err != nil {
				return nil, nil, err
			}
			places[key] = len(labels)
			labels = append(labels, label)
			groups = append(groups, nil)
		}
		groups[places[key]] = append(groups[places[key]], o)
	}
	return labels, groups, nil
}

// shapeLabel adds what a collision shape says to its tile's label.
func (l *loader) shapeLabel(o *object, label scene.Label) (_ scene.Label, err error) {
	class := cmp.Or(orZero(o.Type), orZero(o.Class))
	label.Class = cmp.Or(label.Class, class)
	for _, tag := range []string{class, orZero(o.Name)} {
		if tag != "" {
			label.Tags = append(label.Tags, tag)
		}
	}
	label.Physics = scene.Collider
	defaults, err := l.defaults(class, "object")
	if err != nil {
		return label, err
	}
	label.Properties, err = l.properties(overlay(defaults, label.Properties), o.Properties)
	return label, err
}

func (l *loader) shapeTile(kind *scene.TileKind, p picture, shapes []object) error {
	box := p.size(l.cell)
	if p.TileRenderSize == "grid" {
		box = l.cell
	} else if kind.FlipDiagonal {
		box = plan.Pixel{box[1], box[0]}
	}
	outlines, offset, err := l.outlines(p, shapes, box)
	if err != nil || len(outlines) == 0 {
		return err
	}
	// A picture of another size than the cell shares its lower left corner.
	offset[1] += l.cell[1] - box[1]
	for i := range outlines {
		outlines[i] = outlines[i].Map(offset.Add)
	}
	if len(outlines) == 1 && fillsCell(outlines[0], l.cell) {
		return nil
	}
	kind.Geometry, err = l.TileShape(outlines)
	return err
}

func fillsCell(o plan.Outline, cell plan.Pixel) bool {
	isMissing := func(corner plan.Pixel) bool { return !slices.Contains(o.Points, corner) }
	return !o.Open && len(o.Points) == 4 && !slices.ContainsFunc(plan.Rectangle(plan.Pixel{}, cell).Points, isMissing)
}
