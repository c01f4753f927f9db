package ldtk

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/collision/scene"
)

// farthest is the greatest column or row of a tile.
const farthest = 1 << 28

// palette is a tileset, with the kinds of tile that have been used.
type palette struct {
	name  string
	tags  map[int][]string
	kinds map[look]*scene.TileKind
}

// look is what tells two kinds of tile in one tileset apart.
type look struct {
	id, flips int
	physics   scene.Physics
}

func newPalette(set tileset) *palette {
	p := &palette{name: set.Identifier, tags: map[int][]string{}, kinds: map[look]*scene.TileKind{}}
	for _, tag := range set.EnumTags {
		for _, id := range tag.TileIDs {
			p.tags[id] = append(p.tags[id], tag.EnumValueID)
		}
	}
	return p
}

func (p *palette) kindOf(k look) *scene.TileKind {
	if p.kinds[k] == nil {
		label := scene.Label{Tags: p.tags[k.id], Physics: k.physics}
		p.kinds[k] = &scene.TileKind{Label: label, Value: k.id, Tileset: p.name, FlipX: k.flips&1 != 0, FlipY: k.flips&2 != 0}
	}
	return p.kinds[k]
}

// readTiles adds the tiles that a layer draws, if it has any.
func (l *loader) readTiles(in *layer, s *scene.Scene) error {
	tiles := slices.Concat(in.AutoLayerTiles, in.GridTiles)
	if len(tiles) == 0 {
		return nil
	}
	label, physics := l.label(in), scene.Unsaid
	label.Physics = cmp.Or(label.Physics, scene.Art)
	if in.Type == "IntGrid" { // the grid's own cells say where it collides, and its tiles may overhang them
		label.Name += " (tiles)"
		physics = scene.Art
	}
	out, err := l.Layer(label, plan.Pixel{in.OffsetX, in.OffsetY}, plan.Pixel{in.GridSize, in.GridSize})
	if err = cmp.Or(err, l.SpendCells(len(tiles), 1)); err != nil {
		return err
	}
	if l.palettes[in.TilesetUID] == nil {
		l.palettes[in.TilesetUID] = newPalette(tileset{})
	}
	for _, t := range tiles {
		column, row := math.Round(t.Px[0]/in.GridSize), math.Round(t.Px[1]/in.GridSize)
		if max(math.Abs(column), math.Abs(row)) > farthest {
			return fmt.Errorf("the tile at %v is too far from the origin", t.Px)
		}
		kind := l.palettes[in.TilesetUID].kindOf(look{t.ID, t.Flips & 3, physics})
		out.Tiles = append(out.Tiles, scene.Tile{Column: int32(column), Row: int32(row), TileKind: kind})
	}
	s.Layers = append(s.Layers, out)
	return nil
}
