package tiled

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/exact"
)

// The top bits of a tile's number. The fourth turns hexagons, and may be left over from a map of them.
const (
	flipX        = 1 << 31
	flipY        = 1 << 30
	flipDiagonal = 1 << 29
	flags        = 0xf << 28
)

// set is a tileset that has been read.
type set struct {
	*tileset
	byID map[int]*tile
	// file is where its shapes' templates are found from.
	file string
	// warned says that a tile that it lacks has been reported.
	warned bool
}

// palette is the tilesets of one map or template.
type palette struct {
	sets  []numbered
	kinds map[uint32]*kind
}

type numbered struct {
	first uint32
	*set
}

func (l *loader) readPalette(from string, list []tileset) (palette, error) {
	p := palette{kinds: map[uint32]*kind{}}
	for i := range list {
		s, err := l.readSet(from, &list[i])
		if err != nil {
			return p, fmt.Errorf("tileset %.200q: %w", list[i].Source, err)
		}
		p.sets = append(p.sets, numbered{max(list[i].FirstGID, 1), s})
	}
	slices.SortStableFunc(p.sets, func(a, b numbered) int { return cmp.Compare(a.first, b.first) })
	return p, nil
}

func (l *loader) readSet(from string, in *tileset) (*set, error) {
	if in.Source == "" {
		return newSet(in, from), nil
	}
	if strings.HasPrefix(strings.TrimPrefix(in.Source, "qrc"), ":/") { // Tiled's own tiles for automapping, which are in no file
		return newSet(&tileset{Name: "Automapping Rules"}, from), nil
	}
	name, err := plan.Beside(from, in.Source)
	if err != nil || l.sets[name] != nil {
		return l.sets[name], err
	}
	d, err := l.open(name, "tileset")
	if err != nil {
		return nil, err
	}
	l.sets[name] = newSet(&d.tileset, name)
	return l.sets[name], nil
}

func (l *loader) open(name, kind string) (*document, error) {
	text, err := l.Open(name)
	if err != nil {
		return nil, err
	}
	return decode(text, kind)
}

func newSet(in *tileset, file string) *set {
	s := &set{tileset: in, byID: map[int]*tile{}, file: file}
	for i := range in.Tiles {
		s.byID[in.Tiles[i].ID] = &in.Tiles[i]
	}
	for id, list := range in.TileProperties {
		s.byID[id] = cmp.Or(s.byID[id], &tile{ID: id})
		s.byID[id].Properties = append(s.byID[id].Properties, list...)
	}
	return s
}

// picture is a tile as a number shows it.
type picture struct {
	*set
	tile *tile
	id   int
	gid  uint32
	// missing says that the tileset no longer has the tile.
	missing bool
}

func (p *palette) find(gid uint32) (picture, error) {
	number := gid &^ flags
	after, _ := slices.BinarySearchFunc(p.sets, number+1, func(s numbered, n uint32) int { return cmp.Compare(s.first, n) })
	if after == 0 {
		return picture{}, fmt.Errorf("tile %d is in no tileset", number)
	}
	s := p.sets[after-1]
	id := int(number - s.first)
	t := s.byID[id]
	// A collection of images lists every tile, and has gaps where tiles were removed.
	missing := t == nil && s.TileCount > 0 && (id >= s.TileCount || len(s.Tiles) == s.TileCount)
	return picture{s.set, cmp.Or(t, new(tile)), id, gid, missing}, nil
}

func (p picture) shapes() []object {
	if p.tile.ObjectGroup == nil {
		return nil
	}
	return p.tile.ObjectGroup.Objects
}

// size returns the size of the picture, before any flip.
func (p picture) size(cell plan.Pixel) plan.Pixel {
	t := p.tile
	return plan.Pixel{
		cmp.Or(t.Width, t.ImageWidth, t.XMLImage.Width, p.TileWidth, cell[0]),
		cmp.Or(t.Height, t.ImageHeight, t.XMLImage.Height, p.TileHeight, cell[1]),
	}
}

// outlines returns some of the tile's collision shapes, flipped and fitted into a box at the
// origin, and how far the tileset's offset moves them there.
func (l *loader) outlines(p picture, shapes []object, box plan.Pixel) (outlines []plan.Outline, offset plan.Pixel, err error) {
	size := p.size(l.cell)
	if p.gid&flipDiagonal != 0 {
		size = plan.Pixel{size[1], size[0]}
	}
	scale := plan.Pixel{box[0] / size[0], box[1] / size[1]}
	if p.FillMode == "preserve-aspect-fit" {
		scale = plan.Pixel{min(scale[0], scale[1]), min(scale[0], scale[1])}
	}
	scaled := func(at plan.Pixel) plan.Pixel {
		return plan.Pixel{exact.Mul(at[0], scale[0]), exact.Mul(at[1], scale[1])}
	}
	spare := box.Sub(scaled(size))
	offset = scaled(plan.Pixel{p.TileOffset.X, p.TileOffset.Y})
	fit := func(at plan.Pixel) plan.Pixel {
		if p.gid&flipDiagonal != 0 {
			at = plan.Pixel{at[1], at[0]}
		}
		if p.gid&flipX != 0 {
			at[0] = size[0] - at[0]
		}
		if p.gid&flipY != 0 {
			at[1] = size[1] - at[1]
		}
		return scaled(at).Add(plan.Pixel{exact.Mul(spare[0], 0.5), exact.Mul(spare[1], 0.5)})
	}
	for i := range shapes {
		o := &shapes[i]
		shape, outline := o.outline()
		if err := l.Spend(1 + len(outline.Points)); err != nil {
			return nil, offset, err
		}
		if shape != scene.Point && shape != scene.Text {
			outlines = append(outlines, outline.Map(o.placer(plan.Pixel{})).Map(fit))
		}
	}
	return outlines, offset, nil
}
