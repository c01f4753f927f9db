package collision

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// TileShape is what fills a tile's square.
type TileShape uint8

// The shapes of a tile.
const (
	// TileSolid fills the square: a block from the side, a wall from above.
	TileSolid TileShape = iota
	// TileOpen can be walked through. From above it has a floor.
	TileOpen
	// TilePit has nothing, not even a floor.
	TilePit
	// TileSlopeUp fills the lower right half of the square, like /.
	TileSlopeUp
	// TileSlopeDown fills the lower left half of the square, like \.
	TileSlopeDown
	// TileOneWay is a one-way floor along the top of the square. From above it is open.
	TileOneWay
	// TileLadder is a ladder, whose top is a one-way floor. From above it is open.
	TileLadder
)

// Tile is the meaning of one character in a TileGrid. The zero value is solid.
type Tile struct {
	Shape TileShape
	// Material names the tile's surface. For TileOpen that is the floor. For a one-way
	// floor the default is OneWayMaterial.
	Material string
}

// TileGrid is a 2D level drawn as text, one character to a tile, or given as numbers.
//
// From the side it lies in the XY plane, centred on z = 0, with its lower left
// corner at the origin. From above it stands on y = 0, with its upper left corner
// at the origin and its rows going towards +Z.
type TileGrid struct {
	// Text holds one row in each line. Blank lines before and after it, and tabs
	// that indent every row, are dropped. Short rows are filled with spaces.
	Text string
	// Numbers, in place of Text, holds the rows from the top. Legend and Find then take
	// numbers for characters. 0 is open and fills short rows, and 1 is solid.
	Numbers [][]int
	// Legend adds to or overrides the built-in tiles: # is solid, / and \ are
	// slopes, and a space and a full stop are open. Any other character is an error.
	Legend map[rune]Tile
	// TopDown reads the text as seen from above, not from the side.
	TopDown bool
	// Size is a tile's width in metres. Default 1.
	Size float64
	// Depth is the level's thickness along Z or, from above, the height of its
	// walls, in metres. Default 2.
	Depth float64
}

// Geometry builds the level. It merges runs of like tiles and leaves out the
// faces between neighbours, so a floor has no seams to catch on. One-way floors
// and ladders need more than triangles: see Level.
func (t TileGrid) Geometry() (Geometry, error) {
	m, err := t.tileLayout()
	if err != nil {
		return nil, err
	}
	return m.build(), nil
}

// Find returns where a character occurs, in reading order, for spawn points and
// pickups. Each is where a character would stand: the middle of the tile's lower
// edge or, from above, of its floor.
func (t TileGrid) Find(character rune) []mgl64.Vec3 {
	var found []mgl64.Vec3
	rows, size := t.rows(), cmp.Or(t.Size, 1)
	for row, cells := range rows {
		for column, r := range cells {
			x := (float64(column) + 0.5) * size
			switch {
			case r != int(character):
			case t.TopDown:
				found = append(found, mgl64.Vec3{x, 0, (float64(row) + 0.5) * size})
			default:
				found = append(found, mgl64.Vec3{x, float64(len(rows)-1-row) * size, 0})
			}
		}
	}
	return found
}

// rows returns the numbers of the tiles, which for Text are its characters.
func (t TileGrid) rows() [][]int {
	if t.Numbers != nil {
		return t.Numbers
	}
	lines := tileRows(t.Text)
	rows := make([][]int, len(lines))
	for i, line := range lines {
		for _, r := range line {
			rows[i] = append(rows[i], int(r))
		}
	}
	return rows
}

func tileRows(text string) []string {
	text = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n").Replace(text)
	rows := strings.Split(text, "\n")
	drawn := func(row string) bool { return strings.TrimSpace(row) != "" }
	first := slices.IndexFunc(rows, drawn)
	if first < 0 {
		return nil
	}
	for rows = rows[first:]; !drawn(rows[len(rows)-1]); {
		rows = rows[:len(rows)-1]
	}
	indent := len(text)
	for _, row := range rows {
		if drawn(row) {
			indent = min(indent, len(row)-len(strings.TrimLeft(row, "\t")))
		}
	}
	for i, row := range rows {
		rows[i] = strings.TrimRight(row[min(indent, len(row)):], "\t")
	}
	return rows
}

// legend returns the meaning of every number, and the number that fills short rows.
func (t TileGrid) legend() (legend map[int]Tile, blank int, err error) {
	legend = map[int]Tile{0: {Shape: TileOpen}, 1: {}}
	if t.Numbers == nil {
		blank = ' '
		legend = map[int]Tile{
			'#': {}, ' ': {Shape: TileOpen}, '.': {Shape: TileOpen}, '/': {Shape: TileSlopeUp}, '\\': {Shape: TileSlopeDown},
		}
	}
	for _, r := range slices.Sorted(maps.Keys(t.Legend)) {
		tile := t.Legend[r]
		switch {
		case tile.Shape > TileLadder:
			return nil, 0, fmt.Errorf("tile grid: Legend[%s] has the unknown Shape %d", t.spell(int(r)), tile.Shape)
		case tile.Shape.isOneWay() && t.TopDown:
			tile.Shape = TileOpen
		case tile.Shape.isOneWay():
			tile.Material = cmp.Or(tile.Material, OneWayMaterial)
		}
		legend[int(r)] = tile
	}
	return legend, blank, nil
}

func (t TileGrid) spell(number int) string {
	if t.Numbers != nil {
		return strconv.Itoa(number)
	}
	return strconv.QuoteRune(rune(number))
}

func (t TileGrid) tileLayout() (*tileLayout, error) {
	m := &tileLayout{topDown: t.TopDown, size: cmp.Or(t.Size, 1), depth: cmp.Or(t.Depth, 2)}
	if err := cmp.Or(shapeCheckSize("tile grid", "Size", m.size), shapeCheckSize("tile grid", "Depth", m.depth)); err != nil {
		return nil, err
	}
	legend, blank, err := t.legend()
	if err != nil {
		return nil, err
	}
	rows := t.rows()
	for _, row := range rows {
		m.width = max(m.width, len(row))
	}
	m.height = len(rows)
	switch {
	case t.Numbers != nil && t.Text != "":
		return nil, errors.New("tile grid: it has both Text and Numbers")
	case t.Numbers != nil && m.width == 0:
		return nil, errors.New("tile grid: Numbers is empty")
	case m.height == 0:
		return nil, errors.New("tile grid: Text is blank")
	case m.width > shapeMaxCells/m.height:
		return nil, fmt.Errorf("tile grid: %d by %d is more than %d tiles", m.width, m.height, shapeMaxCells)
	}
	m.tiles = slices.Repeat([]Tile{legend[blank]}, m.width*m.height)
	for row, cells := range rows {
		for column, number := range cells {
			tile, ok := legend[number]
			if !ok {
				return nil, fmt.Errorf("tile grid: row %d, column %d: %s is not in the Legend", row+1, column+1, t.spell(number))
			}
			m.tiles[(m.height-1-row)*m.width+column] = tile
		}
	}
	return m, nil
}
