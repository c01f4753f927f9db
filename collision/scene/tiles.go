package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

// blockBits sizes the squares in which tiles are merged, so that a sparse map costs little.
const blockBits = 6

type cell struct{ column, row int32 }

func inReadingOrder(a, b cell) int {
	return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column))
}

// use is what becomes of the tiles of one kind.
type use struct {
	verdict
	material string
}

func (b *builder) addLayer(l *Layer, heaps []heap) error {
	uses := map[*TileKind]use{}
	for _, h := range heaps {
		u := use{h.verdict, cmp.Or(h.kind.Properties.Get("material").Text, h.kind.Class, l.Properties.Get("material").Text)}
		if u.role == oneWay && plain(u.material) == plain(collision.OneWayMaterial) {
			u.material = ""
		}
		conveyor, err := conveyorOf(&h.kind.Label, &l.Label)
		if err != nil {
			return err
		}
		u.material = b.conveyors.name(u.material, conveyor)
		uses[h.kind] = u
		b.hasSolid = b.hasSolid || u.role == solid || u.role == oneWay
	}
	blocks := map[cell][]Tile{}
	spaces := map[cell]Tile{}
	for _, t := range l.Tiles {
		switch u := uses[t.TileKind]; {
		case u.role == zone || u.role == ladder || u.role == water:
			spaces[cell{t.Column, t.Row}] = t
		case u.role != solid && u.role != oneWay:
		case t.Geometry == nil:
			block := cell{t.Column >> blockBits, t.Row >> blockBits}
			blocks[block] = append(blocks[block], t)
		default:
			if err := b.add(&b.ground, t.Geometry.Moved(l.Corner(t)), u.material, u.role); err != nil {
				return err
			}
		}
	}
	for _, block := range slices.SortedFunc(maps.Keys(blocks), inReadingOrder) {
		if err := cmp.Or(b.addBlock(l, blocks[block], uses, solid), b.addBlock(l, blocks[block], uses, oneWay)); err != nil {
			return err
		}
	}
	return b.addSpaces(l, spaces, uses)
}

// addBlock takes some whole tiles, and merges the tiles that have one role.
func (b *builder) addBlock(l *Layer, tiles []Tile, uses map[*TileKind]use, as role) error {
	tiles = slices.DeleteFunc(slices.Clone(tiles), func(t Tile) bool { return uses[t.TileKind].role != as })
	if len(tiles) == 0 {
		return nil
	}
	first, last := cell{tiles[0].Column, tiles[0].Row}, cell{tiles[0].Column, tiles[0].Row}
	for _, t := range tiles {
		first = cell{min(first.column, t.Column), min(first.row, t.Row)}
		last.row = max(last.row, t.Row)
	}
	grid := collision.TileGrid{Numbers: make([][]int, last.row-first.row+1), Legend: map[rune]collision.Tile{}, Depth: 1}
	numbers := map[*TileKind]int{}
	for _, t := range tiles {
		if numbers[t.TileKind] == 0 {
			numbers[t.TileKind] = len(numbers) + 1
			tile := collision.Tile{Material: uses[t.TileKind].material}
			if as == oneWay {
				tile.Shape = collision.TileOneWay
			}
			grid.Legend[rune(len(numbers))] = tile
		}
		row, column := &grid.Numbers[t.Row-first.row], int(t.Column-first.column)
		*row = append(*row, make([]int, max(0, column+1-len(*row)))...)
		(*row)[column] = numbers[t.TileKind]
	}
	g, err := grid.Geometry()
	if err != nil {
		return err
	}
	place := func(p mgl64.Vec3) mgl64.Vec3 {
		return l.at(float64(first.column)+p[0], float64(last.row)+1-p[1], p[2]+0.5)
	}
	for i, t := range g {
		g[i] = collision.Triangle{A: place(t.A), B: place(t.B), C: place(t.C), Material: t.Material}
		if as == oneWay && t.Material == collision.OneWayMaterial {
			g[i].Material = ""
		}
	}
	return b.add(&b.ground, g, "", as)
}

// addSpaces covers the tiles that are zones, ladders or water with boxes, each as tall and then as wide as it can be.
func (b *builder) addSpaces(l *Layer, left map[cell]Tile, uses map[*TileKind]use) error {
	for _, first := range slices.SortedFunc(maps.Keys(left), inReadingOrder) {
		tile, ok := left[first]
		if !ok {
			continue
		}
		v := uses[tile.TileKind].verdict
		isAlike := func(c cell) bool {
			other, ok := left[c]
			// Tiles of zones may differ in their data.
			return ok && uses[other.TileKind].verdict == v && (v.role != zone || other.TileKind == tile.TileKind)
		}
		end := claim(left, first, isAlike)
		low, high := l.Corner(tile), l.at(float64(end.column), float64(end.row), 1)
		size := high.Sub(low)
		z := collision.Zone{
			Name:     b.name(&Label{Name: fmt.Sprintf("%s at %d, %d", l.Name, first.column, first.row)}, "again"),
			Position: exact.Lerp(low, high, 0.5),
			Size:     mgl64.Vec3{size[0], max(size[1], -size[1]), size[2]},
		}
		if err := b.addSpace(&b.ground, z, &tile.Label, v); err != nil {
			return fmt.Errorf("column %d, row %d: %w", first.column, first.row, err)
		}
	}
	return nil
}

// claim takes a rectangle of like cells out of left, and returns the corner opposite first.
func claim[T any](left map[cell]T, first cell, isAlike func(cell) bool) cell {
	end := first
	for isAlike(cell{first.column, end.row}) {
		end.row++
	}
	for ; ; end.column++ {
		// A column that goes on above or below is a taller one's, or a ladder would have a floor halfway up.
		fits := !isAlike(cell{end.column, first.row - 1}) && !isAlike(cell{end.column, end.row})
		for row := first.row; row < end.row && fits; row++ {
			fits = isAlike(cell{end.column, row})
		}
		if !fits {
			return end
		}
		for row := first.row; row < end.row; row++ {
			delete(left, cell{end.column, row})
		}
	}
}
