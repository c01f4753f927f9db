package motor

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

func plank(x0, x1, top, thickness float64) collision.Geometry {
	return box(x0, top-thickness, -50, x1, top, 50).WithMaterial("Plank")
}

func (s stage) underPlanks(t *testing.T, at v3, flat bool, parts ...collision.Geometry) *actor {
	level := &collision.Level{Solid: meshOf(t, join(parts...).Turned(s.yaw).Moved(s.origin)), OneWay: []string{"plank"}}
	a := s.enter(t, at, level)
	a.settings.FlatFoot = flat
	a.Place(s.toWorld(at))
	return a
}

func (a *actor) dropDown() *actor {
	a.input.Drop = true
	return a
}

func withEitherFoot(t *testing.T, test func(*testing.T, stage, bool)) {
	t.Run("round", func(t *testing.T) { onEveryStage(t, func(t *testing.T, s stage) { test(t, s, false) }) })
	t.Run("flat", func(t *testing.T) { onEveryStage(t, func(t *testing.T, s stage) { test(t, s, true) }) })
}

func TestOneWayFloorsAreClimbedAndLeftOneAtATime(t *testing.T) {
	withEitherFoot(t, func(t *testing.T, s stage, flat bool) {
		a := s.underPlanks(t, v3{}, flat, ground(), plank(-2, 2, 0.7, 0.6), plank(-2, 2, 1.4, 0.01), plank(-2, 2, 1.45, 0.01))
		assert.InDelta(t, 0, a.run(0.5).at()[1], 1e-6, "it stands inside a closed box")
		assert.InDelta(t, 0.7, a.jump().run(1.5).at()[1], 1e-6)
		assert.InDelta(t, 1.45, a.jump().run(1.5).at()[1], 1e-6)
		for _, height := range []float64{1.4, 0.7, 0, 0} {
			assert.InDelta(t, height, a.dropDown().run(1).at()[1], 1e-6)
		}
		assert.Equal(t, 5, a.landings)
		assert.Zero(t, a.squeezes)
	})
}

func TestAOneWayFloorIsNoWallCeilingOrStep(t *testing.T) {
	withEitherFoot(t, func(t *testing.T, s stage, flat bool) {
		a := s.underPlanks(t, v3{}, flat, ground(), plank(1, 2, 0.2, 0.2), plank(3, 4, 1, 0.5), plank(5, 50, 0.95, 0.1))
		a.head(0, 1).run(2)
		assert.InDelta(t, 5, a.speed(), 1e-6)
		assert.InDelta(t, 0, a.high[1], 1e-6)
		a.jump().run(1.5)
		assert.InDelta(t, 0.9, a.high[1], 0.03, "a jump that falls short is not helped")
		assert.InDelta(t, 0, a.at()[1], 1e-6)
	})
}

func TestDroppingWorksUpToTheEdgeButNotFromSolidGround(t *testing.T) {
	withEitherFoot(t, func(t *testing.T, s stage, flat bool) {
		for _, x := range []float64{1.9, 2, 2.1, 2.2} {
			a := s.underPlanks(t, v3{x, 2.2, 0}, flat, ground(), plank(-2, 2, 2, 0.1))
			assert.InDelta(t, 2, a.run(1).at()[1], 0.1, "it stands at %v", x)
			assert.InDelta(t, 0, a.dropDown().run(1).at()[1], 1e-6, "from %v", x)
		}
		a := s.underPlanks(t, v3{2.5, 2, 0}, flat, ground(), plank(-2, 3, 2, 0.1), box(2, 0, -9, 9, 2, 9))
		a.dropDown().run(1)
		assert.Zero(t, a.airborne)
	})
}

func TestAOneWayRampIsWalkedUpAndUnder(t *testing.T) {
	withEitherFoot(t, func(t *testing.T, s stage, flat bool) {
		slope := sheet([2]float64{1, 0}, [2]float64{4, 2}, [2]float64{40, 2}).WithMaterial("plank")
		up := s.underPlanks(t, v3{}, flat, ground(), slope).head(0, 1).run(2)
		assert.InDelta(t, 2, up.at()[1], 1e-6)
		assert.InDelta(t, 0, up.head(180, 1).run(3).at()[1], 1e-6)
		assert.Zero(t, up.airborne)
		under := s.underPlanks(t, v3{6, 0, 0}, flat, ground(), slope).head(180, 1).run(2)
		assert.Less(t, under.at()[0], -2.0)
		assert.InDelta(t, 0, under.high[1], 0.05)
	})
}

func TestNoFallIsFastEnoughToMissAOneWayFloor(t *testing.T) {
	withEitherFoot(t, func(t *testing.T, s stage, flat bool) {
		a := s.underPlanks(t, v3{0, 150, 0}, flat, plank(-2, 2, 0, 0.001))
		assert.InDelta(t, 0, a.run(7).at()[1], 1e-6)
	})
}

func TestAOneWayLiftPicksUpFromBelowAndPassesFromAbove(t *testing.T) {
	for _, fps := range []float64{8, 60, 500} {
		lift := collision.Body{
			Name: "lift", Mesh: meshOf(t, box(-2, -0.5, -2, 2, 0, 2)), OneWay: true,
			Path: collision.Shuttle{From: v3{0, 5, 0}, To: v3{0, -1, 0}, Period: 4 * time.Second},
		}
		a := stage{fps: fps}.enter(t, v3{}, &collision.Level{Solid: meshOf(t, ground()), Bodies: []collision.Body{lift}})
		a.run(2)
		assert.Zero(t, a.high.Sub(a.low).Len(), "it comes down through the character")
		assert.InDelta(t, 3.5, a.run(1.5).at()[1], 1e-6)
		assert.EqualValues(t, 1, a.state.Deck)
		assert.InDelta(t, 0, a.dropDown().run(1.5).at()[1], 2.1)
		assert.Zero(t, a.squeezes)

		roofed := meshOf(t, ground(), box(-9, 3, -9, 9, 3.2, 9))
		a = stage{fps: fps}.enter(t, v3{}, &collision.Level{Solid: roofed, Bodies: []collision.Body{lift}})
		assert.InDelta(t, 0, a.run(4.5).at()[1], 1e-6, "a roof scrapes the rider off")
		assert.Zero(t, a.squeezes, "at %v fps", fps)
	}
}

func TestAFlatFootStandsAtFullHeightToTheLastOfALedge(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		for _, ledge := range []collision.Geometry{box(-9, 0, -9, 2, 2, 9), plank(-9, 2, 2, 0.1)} {
			a := s.underPlanks(t, v3{1.5, 2, 0}, true, ground(), ledge)
			for a.head(0, 0.02); a.state.Grounded(); a.tick() {
				assert.InDelta(t, 2, a.at()[1], 1e-6)
			}
			assert.InDelta(t, 2+radius, a.at()[0], 0.015)

			a = s.underPlanks(t, v3{2.33, 6, 0}, true, ground(), ledge).run(2)
			assert.InDelta(t, 0, a.at().Sub(v3{2.33, 2, 0}).Len(), 1e-6, "it lands there too")
			assert.Zero(t, a.shake(0.5))
			assert.InDelta(t, 2, a.jump().run(1.5).at()[1], 1e-6)
		}
	})
}

func TestAFlatFootTakesSlopesAsARoundOneDoes(t *testing.T) {
	onEveryStage(t, func(t *testing.T, s stage) {
		hill := sheet([2]float64{1, 0}, [2]float64{3, 2}, [2]float64{5, 2}, [2]float64{8, 0})
		flat, round := s.underPlanks(t, v3{}, true, ground(), hill), s.underPlanks(t, v3{}, false, ground(), hill)
		flat.head(0, 1)
		round.head(0, 1)
		for range int(2.5 * s.fps) {
			flat.tick()
			round.tick()
			assert.InDelta(t, 0, flat.at().Sub(round.at()).Len(), 1e-4, "at %v", round.at())
		}
		steps := s.underPlanks(t, v3{}, true, ground(), stairs(1, 6, 0.3, 0.4)).head(0, 1).run(2)
		assert.InDelta(t, 1.8, steps.at()[1], 1e-6)
		assert.InDelta(t, 0, steps.head(180, 1).run(3).at()[1], 1e-6)
		assert.Zero(t, steps.airborne)
	})
}

// Each tick checks that the capsule is clear of all that is solid.
func TestRandomPlayAmongTilesSinksIntoNothing(t *testing.T) {
	level, err := collision.TileGrid{Legend: map[rune]collision.Tile{'-': {Shape: collision.TileOneWay}}, Text: `
		################
		#..............#
		#..--..#...--..#
		#......#.......#
		#.###--.../#\..#
		#.....--..###.-#
		#../#.......#..#
		################`}.Level()
	assert.NoError(t, err)
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		a := stage{fps: []float64{10, 30, 60, 240}[seed%4]}.enter(t, v3{1.5, 1, 0}, level)
		a.settings.Plane, a.settings.FlatFoot, a.settings.JumpSpeed = components.SideScrolling, seed%5 > 0, 7
		a.settings.Capsule = components.Capsule{Radius: 0.35, Height: 0.9}
		for range 60 {
			a.input.Jump, a.input.Drop = random.IntN(2) == 0, random.IntN(5) == 0
			a.head(float64(180*random.IntN(2)), random.Float64()).run(0.1 + random.Float64()/2)
		}
		a.head(0, 0).run(3)
		assert.True(t, a.state.Grounded(), "seed %d", seed)
		assert.Zero(t, a.shake(0.5), "seed %d", seed)
		assert.GreaterOrEqual(t, a.low[1], 1-1e-6)
		assert.Zero(t, a.squeezes)
	}
}
