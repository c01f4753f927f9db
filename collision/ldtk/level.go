package ldtk

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// loader is one load in progress.
type loader struct {
	plan.Plan
	name    string
	project project
	// kinds has the values of each layer's definition.
	kinds map[int]map[int]*scene.TileKind
	// parallax has the definitions of the layers that scroll at their own speed.
	parallax map[int]bool
	palettes map[int]*palette
}

// index makes the project's definitions quick to find.
func (l *loader) index() {
	l.kinds, l.parallax, l.palettes = map[int]map[int]*scene.TileKind{}, map[int]bool{}, map[int]*palette{}
	for _, d := range l.project.Defs.Layers {
		l.kinds[d.UID] = d.kinds()
		l.parallax[d.UID] = d.ParallaxFactorX != 0 || d.ParallaxFactorY != 0
	}
	for _, set := range l.project.Defs.Tilesets {
		l.palettes[set.UID] = newPalette(set)
	}
}

func (l *loader) label(in *layer) scene.Label {
	if l.parallax[in.LayerDefUID] {
		return scene.Label{Name: in.Identifier, Physics: scene.Parallax}
	}
	return scene.Label{Name: in.Identifier}
}

func (l *loader) readExternal(reference string) (*level, error) {
	name, err := plan.Beside(l.name, reference)
	if err != nil {
		return nil, err
	}
	text, err := l.Open(name)
	if err != nil {
		return nil, err
	}
	in := new(level)
	return in, load.JSON(text, in)
}

func (l *loader) readLevel(in *level) (*scene.Scene, error) {
	inLine := in.inLine // a level's own file does not know it
	if reference := in.ExternalRelPath; reference != "" && in.LayerInstances == nil {
		var err error
		if in, err = l.readExternal(reference); err != nil {
			return nil, fmt.Errorf("%.200q: %w", reference, err)
		}
	}
	if !(in.PxWid > 0 && in.PxHei > 0) {
		return nil, fmt.Errorf("it is %g by %g pixels", in.PxWid, in.PxHei)
	}
	l.Height = in.PxHei
	s, err := l.Scene(plan.Pixel{}, plan.Pixel{in.PxWid, in.PxHei})
	if err != nil {
		return nil, err
	}
	s.Name = in.Identifier
	s.Properties = l.properties(in.FieldInstances, &layer{GridSize: l.Tile})
	corner := cmp.Or(inLine, &plan.Pixel{in.WorldX, in.WorldY})
	s.Offset = l.Way(*corner).Sub(l.Point(plan.Pixel{}))
	for _, layer := range slices.Backward(in.LayerInstances) {
		switch {
		case layer.Type != "IntGrid" && layer.Type != "Entities" && len(layer.GridTiles)+len(layer.AutoLayerTiles) == 0:
		case !(layer.GridSize >= 1):
			err = fmt.Errorf("its grid size is %g, want at least 1", layer.GridSize)
		case layer.Type == "IntGrid":
			err = l.readGrid(&layer, s)
		case layer.Type == "Entities":
			err = l.readEntities(&layer, s)
		}
		if err == nil {
			err = l.readTiles(&layer, s)
		}
		if err != nil {
			return nil, fmt.Errorf("layer %.80q: %w", layer.Identifier, err)
		}
	}
	return s, nil
}

func (l *loader) readGrid(in *layer, s *scene.Scene) error {
	if err := l.SpendCells(in.Columns, in.Rows); err != nil {
		return err
	}
	if len(in.IntGridCSV) != in.Columns*in.Rows {
		return fmt.Errorf("its intGridCsv has %d values, want %d by %d", len(in.IntGridCSV), in.Columns, in.Rows)
	}
	out, err := l.Layer(l.label(in), plan.Pixel{in.OffsetX, in.OffsetY}, plan.Pixel{in.GridSize, in.GridSize})
	kinds := l.kindsOf(in.LayerDefUID)
	for i, value := range in.IntGridCSV {
		if value == 0 {
			continue
		}
		if kinds[value] == nil {
			kinds[value] = &scene.TileKind{Value: value}
			err = cmp.Or(err, l.Spend(1))
		}
		out.Tiles = append(out.Tiles, scene.Tile{Column: int32(i % in.Columns), Row: int32(i / in.Columns), TileKind: kinds[value]})
	}
	s.Layers = append(s.Layers, out)
	return err
}

func (l *loader) kindsOf(uid int) map[int]*scene.TileKind {
	if l.kinds[uid] == nil {
		l.kinds[uid] = map[int]*scene.TileKind{}
	}
	return l.kinds[uid]
}

func (d *layerDefinition) kinds() map[int]*scene.TileKind {
	groups := map[int][]string{}
	for _, group := range d.IntGridValuesGroups {
		groups[group.UID] = []string{group.Identifier}
	}
	kinds := map[int]*scene.TileKind{}
	for _, v := range d.IntGridValues {
		kinds[v.Value] = &scene.TileKind{Value: v.Value, Label: scene.Label{Class: v.Identifier, Tags: groups[v.GroupUID]}}
	}
	return kinds
}

func (l *loader) readEntities(in *layer, s *scene.Scene) error {
	parent := new(l.label(in))
	for i, e := range in.EntityInstances {
		o := scene.Object{ID: cmp.Or(e.IID, strconv.Itoa(len(s.Objects)+1)), Shape: scene.Box}
		o.Label = scene.Label{Name: e.Identifier, Class: e.Identifier, Tags: e.Tags, Properties: l.properties(e.FieldInstances, in), Parent: parent}
		corner := plan.Pixel{e.Px[0] + in.OffsetX - exact.Mul(e.Pivot[0], e.Width), e.Px[1] + in.OffsetY - exact.Mul(e.Pivot[1], e.Height)}
		box := plan.Rectangle(corner, corner.Add(plan.Pixel{e.Width, e.Height}))
		if err := l.Place(&o, box, 0, []plan.Outline{box}); err != nil {
			return fmt.Errorf("entity %d %.80q: %w", i+1, e.Identifier, err)
		}
		s.Objects = append(s.Objects, o)
	}
	return nil
}

// properties leaves out the fields that are null. Points are on a layer's grid.
func (l *loader) properties(fields []field, in *layer) scene.Properties {
	all := scene.Properties{}
	for _, f := range fields {
		if f.Value != nil {
			all[f.Identifier] = l.resolve(load.Value(f.Value), in)
		}
	}
	return all
}

// resolve gives points their place, and references the ID of their entity.
func (l *loader) resolve(v scene.Value, in *layer) scene.Value {
	for i := range v.Items {
		v.Items[i] = l.resolve(v.Items[i], in)
	}
	if column, isPoint := v.Fields["cx"]; isPoint {
		x, y := exact.Mul(column.Number+0.5, in.GridSize), exact.Mul(v.Fields["cy"].Number+0.5, in.GridSize)
		v.Point = new(l.Middle(plan.Pixel{x + in.OffsetX, y + in.OffsetY}))
	}
	if id, isReference := v.Fields["entityIid"]; isReference {
		v.Text = id.Text
	}
	return v
}
