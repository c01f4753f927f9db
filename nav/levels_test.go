package nav

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
)

func between(rng *rand.Rand, low, high float64) float64 { return low + rng.Float64()*(high-low) }

// yard is a floor strewn with things that overlap at any angle: crates, pillars, thin walls, and decks on stairs and ramps.
func yard(t testing.TB, rng *rand.Rand, half float64) *collision.Level {
	parts := []collision.Geometry{ground(half)}
	for range int(half * half / 9) {
		var part collision.Geometry
		width, height := between(rng, 1.2, 3), between(rng, 0.6, 3.2)
		deck := box(-width, height-0.2, -4, width, height, 0)
		switch rng.IntN(7) {
		case 0, 1:
			part = box(0, 0, 0, between(rng, 0.5, 3), between(rng, 0.1, 1.6), between(rng, 0.5, 3))
		case 2:
			part = collision.Must(collision.Cylinder(v3{}, between(rng, 0.05, 1), 4, 3+rng.IntN(8)))
		case 3:
			part = box(0, 0, 0, between(rng, 2, 8), between(rng, 0.5, 3), 0.05)
		case 4:
			steps := int(math.Ceil(height / between(rng, 0.15, 0.4)))
			part = append(deck, collision.Must(collision.Stairs(v3{0, 0, height * between(rng, 1.1, 2)}, v3{0, height, 0}, width, steps))...)
		case 5:
			part = append(deck, collision.Must(collision.Ramp(v3{0, 0, height * between(rng, 0.7, 3)}, v3{0, height, 0}, width))...)
		default:
			part = deck
		}
		parts = append(parts, part.Turned(between(rng, 0, 360)).Moved(v3{between(rng, -half, half), 0, between(rng, -half, half)}))
	}
	return levelOf(t, parts...)
}

// hills is terrain with slopes on both sides of the limit, and rocks.
func hills(t testing.TB, rng *rand.Rand, half float64) *collision.Level {
	a, b, c := between(rng, 3, 6), between(rng, 3, 6), between(rng, 0, 6)
	height := func(x, z float64) float64 {
		return 3*math.Sin(x/a+c)*math.Cos(z/b) + 0.6*math.Sin(x/1.7)*math.Sin(z/2.1+c)
	}
	rows := make([][]float64, int(2*half)+1)
	for z := range rows {
		for x := range rows {
			rows[z] = append(rows[z], height(float64(x), float64(z))+between(rng, 0, 0.1))
		}
	}
	parts := []collision.Geometry{collision.Must(collision.Heightfield(rows, 1))}
	for range int(half * half / 25) {
		x, z := between(rng, 0, 2*half), between(rng, 0, 2*half)
		parts = append(parts, collision.Must(collision.Cylinder(v3{x, height(x, z) - 2, z}, between(rng, 0.4, 1.5), between(rng, 2, 4), 5)))
	}
	return levelOf(t, parts...)
}

// tower is four storeys with walls, joined by stairs at alternate ends, and turned at any angle.
func tower(t testing.TB, rng *rand.Rand, half float64) *collision.Level {
	all := ground(half)
	for storey := range 3 {
		y, w := 3*float64(storey), half-4
		part := box(-w, y+2.8, -w, w, y+3, w-2)
		part = append(part, box(-w, y+2.8, w-2, -2, y+3, w)...)
		part = append(part, collision.Must(collision.Stairs(v3{3, y, w - 1}, v3{-2, y + 3, w - 1}, 2, 12))...)
		for range int(half / 2) {
			wall := box(0, y, 0, between(rng, 2, 7), y+2.8, 0.2).Turned(90 * float64(rng.IntN(4)))
			part = append(part, wall.Moved(v3{between(rng, -w, w) / 2, 0, between(rng, -w, w) / 2})...)
		}
		all = append(all, part.Turned(180*float64(storey))...)
	}
	return levelOf(t, all.Turned(between(rng, 0, 90)))
}

// mazeRows is a maze with corridors one tile wide, and a few loops.
func mazeRows(rng *rand.Rand, cells int) [][]byte {
	rows := make([][]byte, 2*cells+1)
	for i := range rows {
		rows[i] = []byte(strings.Repeat("#", len(rows)))
	}
	var dig func(x, z int)
	dig = func(x, z int) {
		rows[z][x] = '.'
		for _, d := range rng.Perm(4) {
			dx, dz := [4]int{1, 0, -1, 0}[d], [4]int{0, 1, 0, -1}[d]
			if nx, nz := x+2*dx, z+2*dz; nx > 0 && nz > 0 && nx < len(rows) && nz < len(rows) {
				if fresh := rows[nz][nx] == '#'; fresh || rng.IntN(25) == 0 {
					if rows[z+dz][x+dx] = '.'; fresh {
						dig(nx, nz)
					}
				}
			}
		}
	}
	dig(1, 1)
	return rows
}

func tileLevel(t testing.TB, rows [][]byte, grid collision.TileGrid) *collision.Level {
	for _, row := range rows {
		grid.Text += string(row) + "\n"
	}
	level, err := grid.Level()
	require.NoError(t, err)
	return level
}

func maze(t testing.TB, rng *rand.Rand, half float64) *collision.Level {
	return tileLevel(t, mazeRows(rng, int(half)), collision.TileGrid{TopDown: true})
}

var platformLegend = map[rune]collision.Tile{'=': {Shape: collision.TileOneWay}, 'H': {Shape: collision.TileLadder}}

// platforms is a side-scrolling level of blocks, pits and one-way floors.
func platforms(t testing.TB, rng *rand.Rand, half float64) *collision.Level {
	const height = 14
	width := int(4 * half)
	rows := make([][]byte, height)
	for i := range rows {
		rows[i] = []byte(strings.Repeat(".", width))
	}
	for x := 0; x < width; x += rng.IntN(3) {
		for tall, end := 1+rng.IntN(2), min(x+3+rng.IntN(8), width); x < end; x++ {
			for y := range tall {
				rows[height-1-y][x] = '#'
			}
		}
	}
	for range width / 3 {
		y, x, tile := 2+rng.IntN(height-5), rng.IntN(width), "#=="[rng.IntN(3)]
		for end := min(x+1+rng.IntN(6), width); x < end; x++ {
			rows[y][x] = tile
		}
	}
	return tileLevel(t, rows, collision.TileGrid{Legend: platformLegend})
}
