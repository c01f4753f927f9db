package bench

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const movesEach = 600

type moveFigures struct {
	NSPerMove     float64 `json:"ns_per_move"`
	AllocsPerMove float64 `json:"allocs_per_move"`
	// Distance is the mean horizontal path, and Grounded the share of moves that
	// end on the ground. They show that two engines did the same work.
	Distance float64 `json:"distance"`
	Grounded float64 `json:"grounded"`
	courseFigures
}

// measureMoves times whole frames of an offline game, from its first.
func measureMoves(c *course, workers int) (moveFigures, error) {
	server := &systems.Server{Workers: workers}
	app, err := ecs.New(c.movement(), server)
	if err != nil {
		return moveFigures{}, err
	}
	defer server.Close("done")
	characters, last := make([]ecs.Entity, len(c.walkers)), make([]mgl64.Vec3, len(c.walkers))
	for i, w := range c.walkers {
		if characters[i], err = server.Spawn(w.position, 0); err != nil {
			return moveFigures{}, fmt.Errorf("spawn %d: %w", i+1, err)
		}
		last[i] = w.position
	}

	m := meter{shared: workers > 1}
	var distance, grounded float64
	for frame := range movesEach {
		for i, e := range characters {
			c.steer(app, e, i, frame)
		}
		if err := m.update(app, frameLength(frame)); err != nil {
			return moveFigures{}, err
		}
		for i, e := range characters {
			state := ecs.Get[components.Movement](app, e)
			hop := state.Position.Sub(last[i])
			distance, last[i] = distance+math.Sqrt(hop[0]*hop[0]+hop[2]*hop[2]), state.Position
			if state.Grounded() {
				grounded++
			}
		}
	}
	moves := float64(movesEach * len(characters))
	return moveFigures{
		NSPerMove:     rounded(float64(m.total) / moves),
		AllocsPerMove: rounded(float64(m.allocs) / moves),
		Distance:      rounded(distance / float64(len(characters))),
		Grounded:      rounded(grounded / moves),
		courseFigures: c.figures(),
	}, nil
}
