package collision

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// OneWayMaterial is the material of the one-way floors that have no other material, in a level from a
	// TileGrid or a scene.
	OneWayMaterial = "one-way"
	// LadderTag is the Tag of the ladders' zones in such a level. ladder.Plugin climbs any zone that has it.
	LadderTag = math.MaxUint16
)

// Level builds the grid as a whole level: its geometry, with one-way floors that
// work and a zone for each ladder.
func (t TileGrid) Level() (*Level, error) {
	m, err := t.tileLayout()
	if err != nil {
		return nil, err
	}
	level := &Level{Zones: m.ladders()}
	for _, tile := range m.tiles {
		if tile.Shape.isOneWay() && !level.IsOneWay(tile.Material) {
			level.OneWay = append(level.OneWay, tile.Material)
		}
	}
	isBoth := func(tile Tile) bool { return len(tileOutlines[tile.Shape]) > 0 && level.IsOneWay(tile.Material) }
	if i := slices.IndexFunc(m.tiles, isBoth); i >= 0 {
		return nil, fmt.Errorf("tile grid: both solid and one-way tiles are of %q: give each a Material of its own", m.tiles[i].Material)
	}
	if level.Solid, err = NewMesh(m.build()); err != nil {
		return nil, err
	}
	return level, nil
}

func (s TileShape) isOneWay() bool { return s == TileOneWay || s == TileLadder }

// hasFloor reports whether the tile at p has a one-way floor of a material along its top.
func (m *tileLayout) hasFloor(p tilePoint, material string) bool {
	tile := m.at(p)
	goesOn := tile.Shape == TileLadder && m.at(tilePoint{p.u, p.v + 1}).Shape == TileLadder
	return tile.Shape.isOneWay() && !goesOn && strings.EqualFold(tile.Material, material)
}

// addFloor adds the whole run of one-way floor, if it starts at p.
func (m *tileLayout) addFloor(p tilePoint) {
	material, end := m.at(p).Material, p
	if m.hasFloor(tilePoint{p.u - 1, p.v}, material) {
		return
	}
	for m.hasFloor(end, material) {
		end.u++
	}
	leftBack, leftFront := m.corner(tilePoint{p.u, p.v + 1})
	rightBack, rightFront := m.corner(tilePoint{end.u, p.v + 1})
	m.geometry = m.geometry.shapeQuad(rightBack, leftBack, leftFront, rightFront)
}

// ladders returns a zone for each upright run of ladder tiles.
func (m *tileLayout) ladders() []Zone {
	var zones []Zone
	for i, tile := range m.tiles {
		foot := tilePoint{i % m.width, i / m.width}
		if tile.Shape != TileLadder || m.at(tilePoint{foot.u, foot.v - 1}).Shape == TileLadder {
			continue
		}
		top := foot
		for m.at(top).Shape == TileLadder {
			top.v++
		}
		low, _ := m.corner(foot)
		_, high := m.corner(tilePoint{foot.u + 1, top.v})
		zones = append(zones, Zone{
			Name:     fmt.Sprintf("ladder at row %d, column %d", m.height-foot.v, foot.u+1),
			Tag:      LadderTag,
			Size:     high.Sub(low),
			Position: mgl64.Vec3{(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, 0},
		})
	}
	return zones
}
