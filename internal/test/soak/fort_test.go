package soak

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/scenery"
)

// forts keeps walls of small blocks coming and going, and checks by plain box arithmetic,
// with no help from the motor or from package collision, that they are solid.
type forts struct {
	*game
	random *rand.Rand
	walls  []wall
	// last is where each character was in the tick before.
	last map[ecs.Entity]place
	// near counts the ticks in which a character was against a wall.
	near int
}

type place struct {
	components.Movement
	at time.Duration
	// putAt is when the character was last put somewhere. It may be put in a wall, as a wall may be built on it.
	putAt time.Duration
}

type wall struct {
	blocks  []ecs.Entity
	lo, hi  mgl64.Vec3
	builtAt time.Duration
}

const (
	blockSize = 0.25
	// heardOf is longer than any owner may take to hear of a wall.
	heardOf = 2500 * time.Millisecond
	// firstMove is longer than a newcomer takes to get the scenery round it, and to move.
	firstMove = time.Second
)

func (g *game) startForts(random *rand.Rand) *forts {
	f := &forts{game: g, random: random, last: map[ecs.Entity]place{}}
	require.NoError(g.t, g.App.AddSystem(ecs.Logic, "forts", func(time.Duration) error { return f.check() }))
	return f
}

// rebuild builds a wall of 240 blocks with a corner at a place, and takes down the oldest of three.
func (f *forts) rebuild(corner mgl64.Vec3) {
	counts := [3]int{12, 10, 2}
	if f.random.IntN(2) == 0 {
		counts[0], counts[2] = counts[2], counts[0]
	}
	w := wall{lo: corner, hi: corner.Add(mgl64.Vec3{float64(counts[0]), float64(counts[1]), float64(counts[2])}.Mul(blockSize)), builtAt: f.Now()}
	for i := range counts[0] * counts[1] * counts[2] {
		cell := mgl64.Vec3{float64(i%counts[0]) + 0.5, float64(i/counts[0]%counts[1]) + 0.5, float64(i/counts[0]/counts[1]) + 0.5}
		block, err := scenery.Build(f.App, scenery.Body{Size: mgl64.Vec3{blockSize, blockSize, blockSize}, Position: corner.Add(cell.Mul(blockSize))})
		require.NoError(f.t, err)
		w.blocks = append(w.blocks, block)
	}
	if f.walls = append(f.walls, w); len(f.walls) > 3 {
		for _, block := range f.walls[0].blocks {
			require.NoError(f.t, f.Server.Despawn(block))
		}
		f.walls = f.walls[1:]
	}
}

func (f *forts) check() (err error) {
	now := map[ecs.Entity]place{}
	ecs.Each(f.App, func(e ecs.Entity, state *components.Movement) {
		at := ecs.Get[components.Clock](f.App, e).World
		last, known := f.last[e]
		if !known || last.Teleports != state.Teleports {
			last = place{*state, at, f.Now()}
		}
		now[e] = place{*state, at, last.putAt}
		if _, _, rides := attach.CarrierOf(f.App, e); rides {
			return
		}
		for _, w := range f.walls {
			isSettled := f.Now()-w.builtAt > heardOf && f.Now()-last.putAt > firstMove
			gap := w.gapAlong(last.Position, state.Position, state.Capsule)
			if isSettled && w.gapAlong(state.Position, state.Position, state.Capsule) < -0.02 {
				err = fmt.Errorf("at %v a character at %v is inside the wall from %v to %v: %+v", f.Now(), state.Position, w.lo, w.hi, *state)
			}
			// A path may cut a corner between two ticks, but the capsule's axis never reaches the wall.
			// After a stall one tick runs a second of moves, in which a character can jump right over.
			if isSettled && gap <= -state.Capsule.Radius && now[e].at-last.at < 250*ms {
				err = fmt.Errorf("at %v a character went from %v to %v in %v, through the wall from %v to %v", f.Now(), last.Position, state.Position, now[e].at-last.at, w.lo, w.hi)
			}
			if gap < 0.01 {
				f.near++
			}
		}
	})
	f.last = now
	return err
}

// gapAlong returns the least gap between the wall and a capsule that goes straight from one place to another.
func (w *wall) gapAlong(from, to mgl64.Vec3, c components.Capsule) float64 {
	const samples = 8
	least := math.Inf(1)
	for i := range samples + 1 {
		foot := exact.Lerp(from, to, float64(i)/samples)
		outside := func(axis int, low, high float64) float64 { return max(0, w.lo[axis]-high, low-w.hi[axis]) }
		gap := mgl64.Vec3{outside(0, foot[0], foot[0]), outside(1, foot[1]+c.Radius, foot[1]+c.Height-c.Radius), outside(2, foot[2], foot[2])}
		least = min(least, gap.Len()-c.Radius)
	}
	return least
}
