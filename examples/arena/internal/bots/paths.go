package bots

import (
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
)

// Bots find their way on a grid of one-metre cells that covers the arena.
const (
	gridSize = 50
	// roughCost is that of a cell which is not open ground. Such cells can be
	// crossed, so that a bot thrown onto the deck or into the pool finds its way off.
	roughCost = 25
)

type cell struct{ x, z int }

func cellAt(p mgl64.Vec3) cell {
	index := func(v float64) int { return min(max(int(math.Floor(v))+gridSize/2, 0), gridSize-1) }
	return cell{index(p[0]), index(p[2])}
}

func (c cell) middle() mgl64.Vec3 {
	return mgl64.Vec3{float64(c.x-gridSize/2) + 0.5, 0, float64(c.z-gridSize/2) + 0.5}
}

func (c cell) neighbours(yield func(cell) bool) {
	for x := max(c.x-1, 0); x <= min(c.x+1, gridSize-1); x++ {
		for z := max(c.z-1, 0); z <= min(c.z+1, gridSize-1); z++ {
			if next := (cell{x, z}); next != c && !yield(next) {
				return
			}
		}
	}
}

// cellCosts probes the level, so paths follow any change to the map.
var cellCosts = sync.OnceValue(func() (costs *[gridSize][gridSize]float64) {
	costs = new([gridSize][gridSize]float64)
	level := game.Arena().Level.At(0, nil)
	for x := range gridSize {
		for z := range gridSize {
			costs[x][z] = groundCost(level, cell{x, z}.middle())
		}
	}
	return costs
})

// groundCost is low where there is level floor, with room all round.
func groundCost(level collision.Moment, middle mgl64.Vec3) float64 {
	const room = 0.9
	cost := 1.0
	for _, offset := range []mgl64.Vec3{{-room, 9, -room}, {room, 9, -room}, {-room, 9, room}, {room, 9, room}, {0, 9, 0}} {
		floor, ok := level.Ray(middle.Add(offset), mgl64.Vec3{0, -10, 0})
		if !ok || floor.Body != nil || math.Abs(floor.Point[1]) > 0.01 {
			cost += roughCost / 5
		} else if floor.Material != game.MaterialFloor {
			cost += 0.2
		}
	}
	return cost
}

// field holds each cell's next on the cheapest way to one goal.
type field [gridSize][gridSize]cell

func fieldTo(goal mgl64.Vec3) *field {
	next, costs, end := new(field), cellCosts(), cellAt(goal)
	next[end.x][end.z] = end
	total := map[cell]float64{end: 0}
	for queue := []cell{end}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		for from := range here.neighbours {
			cost := total[here] + costs[from.x][from.z]*from.middle().Sub(here.middle()).Len()
			if known, ok := total[from]; !ok || cost < known-1e-9 {
				total[from], next[from.x][from.z] = cost, here
				queue = append(queue, from)
			}
		}
	}
	return next
}

// ahead returns a point two cells along the way, which rounds off its corners.
func (f *field) ahead(from mgl64.Vec3) mgl64.Vec3 {
	c := cellAt(from)
	c = f[c.x][c.z]
	return f[c.x][c.z].middle()
}
