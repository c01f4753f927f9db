package collision

import "github.com/go-gl/mathgl/mgl64"

// tileLayout is a parsed TileGrid. In its coordinates u runs right and v runs up
// the text. The back of the level is away from the reader, and the front towards.
type tileLayout struct {
	tiles         []Tile
	width, height int
	size, depth   float64
	topDown       bool
	geometry      Geometry
}

// tilePoint is a tile, its lower left corner, or a step between tiles.
type tilePoint struct{ u, v int }

func (p tilePoint) plus(step tilePoint, times int) tilePoint {
	return tilePoint{p.u + step.u*times, p.v + step.v*times}
}

// tileEdge is a counter-clockwise edge of a tile's outline.
type tileEdge struct{ start, along tilePoint }

var (
	tileBottom  = tileEdge{tilePoint{0, 0}, tilePoint{1, 0}}
	tileRight   = tileEdge{tilePoint{1, 0}, tilePoint{0, 1}}
	tileTop     = tileEdge{tilePoint{1, 1}, tilePoint{-1, 0}}
	tileLeft    = tileEdge{tilePoint{0, 1}, tilePoint{0, -1}}
	tileRising  = tileEdge{tilePoint{1, 1}, tilePoint{-1, -1}}
	tileFalling = tileEdge{tilePoint{1, 0}, tilePoint{-1, 1}}

	tileOutlines = [...][]tileEdge{
		TileSolid:     {tileBottom, tileRight, tileTop, tileLeft},
		TileSlopeUp:   {tileBottom, tileRight, tileRising},
		TileSlopeDown: {tileBottom, tileFalling, tileLeft},
		TileLadder:    nil,
	}
)

func (m *tileLayout) at(p tilePoint) Tile {
	if p.u < 0 || p.u >= m.width || p.v < 0 || p.v >= m.height {
		return Tile{Shape: TilePit}
	}
	return m.tiles[p.v*m.width+p.u]
}

func (m *tileLayout) corner(p tilePoint) (back, front mgl64.Vec3) {
	x := float64(p.u) * m.size
	if m.topDown {
		z := float64(m.height-p.v) * m.size
		return mgl64.Vec3{x, 0, z}, mgl64.Vec3{x, m.depth, z}
	}
	y := float64(p.v) * m.size
	return mgl64.Vec3{x, y, -m.depth / 2}, mgl64.Vec3{x, y, m.depth / 2}
}

func (m *tileLayout) build() Geometry {
	merged := make([]bool, len(m.tiles))
	for i, tile := range m.tiles {
		p, first := tilePoint{i % m.width, i / m.width}, len(m.geometry)
		for _, edge := range tileOutlines[tile.Shape] {
			m.addWall(p, edge)
		}
		switch {
		case tile.Shape.isOneWay():
			m.addFloor(p)
		case tile.Shape == TileSlopeUp || tile.Shape == TileSlopeDown:
			m.addSlopeEnds(p, tile.Shape)
		case !merged[i] && (tile.Shape == TileSolid || tile.Shape == TileOpen && m.topDown):
			m.addRectangle(p, m.growRectangle(p, merged), tile.Shape == TileSolid)
		}
		for k := first; k < len(m.geometry); k++ {
			m.geometry[k].Material = tile.Material
		}
	}
	return m.geometry
}

// has reports whether the tile at p has an edge that runs in a direction.
func (m *tileLayout) has(p, along tilePoint) bool {
	for _, edge := range tileOutlines[m.at(p).Shape] {
		if edge.along == along {
			return true
		}
	}
	return false
}

// shows reports whether the tile at p has such an edge, and no neighbour hides it.
func (m *tileLayout) shows(p, along tilePoint, material string) bool {
	if !m.has(p, along) || m.at(p).Material != material {
		return false
	}
	diagonal := along.u != 0 && along.v != 0
	return diagonal || !m.has(tilePoint{p.u + along.v, p.v - along.u}, tilePoint{-along.u, -along.v})
}

// addWall adds the whole run of visible edges, if it starts at p.
func (m *tileLayout) addWall(p tilePoint, edge tileEdge) {
	material := m.at(p).Material
	if m.shows(p.plus(edge.along, -1), edge.along, material) {
		return
	}
	length := 0
	for m.shows(p.plus(edge.along, length), edge.along, material) {
		length++
	}
	if length > 0 {
		start := p.plus(edge.start, 1)
		startBack, startFront := m.corner(start)
		endBack, endFront := m.corner(start.plus(edge.along, length))
		m.geometry = m.geometry.shapeQuad(startBack, endBack, endFront, startFront)
	}
}

func (m *tileLayout) addSlopeEnds(p tilePoint, shape TileShape) {
	var back, front [3]mgl64.Vec3
	for i, edge := range tileOutlines[shape] {
		back[i], front[i] = m.corner(p.plus(edge.start, 1))
	}
	m.geometry = append(m.geometry, Triangle{A: front[0], B: front[1], C: front[2]}, Triangle{A: back[2], B: back[1], C: back[0]})
	if m.topDown {
		m.addRectangle(p, tilePoint{p.u + 1, p.v + 1}, false)
	}
}

// growRectangle claims like tiles to the right of p and then above, and returns
// the far corner.
func (m *tileLayout) growRectangle(p tilePoint, merged []bool) tilePoint {
	free := func(u, v int) bool { return m.at(tilePoint{u, v}) == m.at(p) && !merged[v*m.width+u] }
	end := p
	for free(end.u, p.v) {
		end.u++
	}
	for ; ; end.v++ {
		for u := p.u; u < end.u; u++ {
			if !free(u, end.v) {
				return end
			}
		}
		for u := p.u; u < end.u; u++ {
			merged[end.v*m.width+u] = true
		}
	}
}

// addRectangle adds the front and back of a solid, or else a floor.
func (m *tileLayout) addRectangle(from, to tilePoint, solid bool) {
	var back, front [4]mgl64.Vec3
	for i, p := range [4]tilePoint{from, {to.u, from.v}, to, {from.u, to.v}} {
		back[i], front[i] = m.corner(p)
	}
	if !solid {
		m.geometry = m.geometry.shapeQuad(back[0], back[1], back[2], back[3])
		return
	}
	m.geometry = m.geometry.shapeQuad(front[0], front[1], front[2], front[3]).shapeQuad(back[3], back[2], back[1], back[0])
}
