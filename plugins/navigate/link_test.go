package navigate_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// chasm has a gap of 2.4 m between west and east.
func chasm(t *testing.T) *collision.Level {
	return levelOf(t, floor(5, 4).Moved(vec{-6.2, 0, 0}), floor(5, 4).Moved(vec{6.2, 0, 0}))
}

// tower is 3.5 m high, with a ladder on its south side.
func tower(t *testing.T) (*collision.Level, ladder.Plugin) {
	return levelOf(t, floor(12, 12), collision.Box(vec{-4, 0, -8}, vec{4, 3.5, 0})), ladder.Plugin{Ladders: []ladder.Ladder{{Height: 3.5}}}
}

func TestAFollowerJumpsAGapAtAnyTickRate(t *testing.T) {
	level := chasm(t)
	for _, rate := range []float64{20, 60, 144} {
		r := startWith(t, harness.Config{TickRate: rate, ServerPlugins: []ecs.Plugin{navigate.Plugin{}}}, in(level))
		jumps := harness.Listen[systems.Jumped](r.App)
		r.await(r.send(west, navigate.To(east).AtPace(0.5)), navigate.AtGoal, 7*time.Second)
		assert.Len(t, jumps.Events, 1)
	}
}

func TestAFollowerWaitsWithAJumpThatItWouldNotMake(t *testing.T) {
	grounded := modifier.Kind{Name: "grounded", Levels: []modifier.Level{{NoJump: true}}}
	level := chasm(t)
	for _, kind := range []modifier.Kind{modifier.Snare, grounded} {
		r := start(t, in(level), grounded)
		e := r.send(west, navigate.To(east))
		r.afflict(e, kind, modifier.Options{Duration: 5 * time.Second})
		r.Play(4900 * time.Millisecond)
		assert.Less(t, r.at(e)[0], -1.2, kind.Name)
		assert.Equal(t, []navigate.Blocked{{}}, r.blocked.Events)
		r.await(e, navigate.AtGoal, 5*time.Second)
	}
}

func TestOnlyAKindWithThePluginClimbsALadder(t *testing.T) {
	level, climbing := tower(t)
	r := start(t, in(level), systems.Kind{Name: "ape", Plugins: []ecs.Plugin{climbing}}, systems.Kind{Name: "dog"})
	top, ground := vec{2, 3.5, -5}, vec{9, 0, -5}
	var pair [2]ecs.Entity
	for i, kind := range []string{"ape", "dog"} {
		e, err := r.Server.SpawnKind(kind, vec{float64(4 * i), 0, 6}, 0)
		require.NoError(t, err)
		require.NoError(t, navigate.Go(r.App, e, navigate.To(top)))
		pair[i] = e
	}
	r.await(pair[0], navigate.AtGoal, 7*time.Second)
	assert.Less(t, distance(r.at(pair[0]), top), 0.2)
	assert.Equal(t, navigate.Stranded, r.status(pair[1]))

	require.NoError(t, navigate.Go(r.App, pair[0], navigate.To(ground)))
	r.await(pair[0], navigate.AtGoal, 3500*time.Millisecond) // by a drop: the ladder would take 6 s
}

func TestBlockingFollowersTakeTurnsAtALink(t *testing.T) {
	towerLevel, climbing := tower(t)
	for _, c := range []struct {
		level           *collision.Level
		low, high, goal vec
	}{
		{chasm(t), vec{-10, 0, -3}, vec{-4, 0, 3}, vec{8, 0, 0}},
		{towerLevel, vec{-5, 0, 3}, vec{5, 0, 9}, vec{0, 3.5, -5}},
	} {
		eachSeed(t, func(t *testing.T, config harness.Config, random *rand.Rand) {
			r := startWith(t, config, systems.Movement{Level: c.level, Settings: blocking()}, climbing)
			var all []ecs.Entity
			for _, place := range scatter(random, 10, c.low, c.high) {
				all = append(all, r.send(place, navigate.To(c.goal)))
			}
			r.awaitRest(all, 40*time.Second)
			t.Log("at rest in", r.Now())
			for _, e := range all {
				assert.Less(t, distance(r.at(e), c.goal), 2.5)
			}
		})
	}
}

func sideScroller(t *testing.T, text string) (collision.TileGrid, systems.Movement) {
	grid := collision.TileGrid{Text: text, Legend: map[rune]collision.Tile{
		'=': {Shape: collision.TileOneWay}, 'H': {Shape: collision.TileLadder}, 'a': {Shape: collision.TileOpen}, 'b': {Shape: collision.TileOpen},
	}}
	level, err := grid.Level()
	require.NoError(t, err)
	hero := blocking()
	hero.Plane, hero.Capsule, hero.JumpSpeed, hero.Gravity = components.SideScrolling, components.Capsule{Radius: 0.3, Height: 0.9}, 10, 20
	hero.AirControl, hero.JumpCut = 0.8, 0.5
	return grid, systems.Movement{Level: level, Settings: hero}
}

func TestASideScrollerGoesUpAndDownThroughOneWayFloors(t *testing.T) {
	grid, movement := sideScroller(t, `
		#            b  #
		#######H#########
		#      H        #
		#      H        #
		#      H        #
		#===============#
		# a             #
		#################`)
	a, b := grid.Find('a')[0], grid.Find('b')[0]
	r := start(t, movement, ladder.Plugin{})
	e := r.Spawn(a)
	for _, goal := range []vec{b, a} {
		require.NoError(t, navigate.Go(r.App, e, navigate.To(goal)))
		r.await(e, navigate.AtGoal, 9*time.Second)
		assert.Less(t, distance(r.at(e), goal), 0.2)
	}
}

func TestSideScrollersJumpOverEachOther(t *testing.T) {
	grid, movement := sideScroller(t, `
		# a             b #
		###################`)
	a, b := grid.Find('a')[0], grid.Find('b')[0]
	r := start(t, movement)
	r.awaitRest([]ecs.Entity{r.send(a, navigate.To(b)), r.send(b, navigate.To(a))}, 6*time.Second)
}

func TestATopDownFollowerFindsItsWayThroughATileMap(t *testing.T) {
	grid := collision.TileGrid{TopDown: true, Legend: map[rune]collision.Tile{'a': {Shape: collision.TileOpen}, 'b': {Shape: collision.TileOpen}}, Text: `
		#########
		#a#   #b#
		# # # # #
		#   #   #
		#########`}
	level, err := grid.Level()
	require.NoError(t, err)
	settings := components.DefaultSettings()
	settings.Plane = components.TopDown
	r := start(t, systems.Movement{Level: level, Settings: &settings})
	r.await(r.send(grid.Find('a')[0], navigate.To(grid.Find('b')[0])), navigate.AtGoal, 4500*time.Millisecond)
}

func TestAFollowerDoesNotJumpAtACharacterThatHoldsTheFarSide(t *testing.T) {
	r := start(t, systems.Movement{Level: chasm(t), Settings: blocking()})
	e := r.send(west, navigate.To(east))
	r.Play(20 * time.Millisecond)
	path := navigate.PathOf(nil, r.App, e)
	require.NotNil(t, path[0].Link)
	guard := r.Spawn(path[0].Link.To)
	r.await(e, navigate.Stuck, 4*time.Second)
	assert.Equal(t, []navigate.Blocked{{By: guard}}, r.blocked.Events)
	require.NoError(t, r.Server.Despawn(guard))
	r.await(e, navigate.AtGoal, 4*time.Second)
}

func TestFollowersJumpAGapBothWaysWithoutColliding(t *testing.T) {
	level := chasm(t)
	eachSeed(t, func(t *testing.T, config harness.Config, random *rand.Rand) {
		r := startWith(t, config, systems.Movement{Level: level, Settings: blocking()})
		var all []ecs.Entity
		for _, side := range []float64{1, -1} {
			for _, place := range scatter(random, 3, vec{4 * side, 0, -1}, vec{7 * side, 0, 1}) {
				all = append(all, r.send(place, navigate.To(vec{-9 * side, 0, 0})))
			}
		}
		r.awaitRest(all, 30*time.Second)
	})
}

func TestASideScrollerMakesRoomForAnothersJump(t *testing.T) {
	grid, movement := sideScroller(t, `
		#          b #
		#######   ####
		#############`)
	r := start(t, movement)
	goal := grid.Find('b')[0]
	var all []ecs.Entity
	for _, x := range []float64{6.75, 6.1, 5.4} {
		all = append(all, r.send(vec{x, goal[1], 0}, navigate.To(goal)))
	}
	r.awaitRest(all, 15*time.Second)
}

func TestAFollowerClimbsASlowStackOfLadders(t *testing.T) {
	level, _ := tower(t)
	r := start(t, in(level), ladder.Plugin{Speed: 0.2, Ladders: []ladder.Ladder{{Height: 2}, {Foot: vec{0, 2, 0}, Height: 1.5}}})
	r.await(r.send(vec{0, 0, 2}, navigate.To(vec{0, 3.5, -2})), navigate.AtGoal, 25*time.Second)
	assert.Empty(t, r.blocked.Events)
}

func TestAFollowerJumpsFromAConveyor(t *testing.T) {
	for _, belt := range []vec{{4, 0, 0}, {2, 0, 0}, {-2, 0, 0}, {0, 0, 2}} {
		level := levelOf(t, floor(5, 4).Moved(vec{-6.2, 0, 0}).WithMaterial("belt"), floor(5, 4).Moved(vec{6.2, 0, 0}))
		level.Surfaces = []collision.Surface{{Material: "belt", Friction: 1, Conveyor: belt}}
		r := start(t, in(level))
		r.await(r.send(west, navigate.To(east)), navigate.AtGoal, 5*time.Second)
	}
}

func TestASideScrollerHasTheMeshOfItsOwnPlane(t *testing.T) {
	_, movement := sideScroller(t, "#")
	movement.Level = levelOf(t, floor(10, 1).Moved(vec{0, 0, 5}))
	r := start(t, movement)
	r.await(r.send(vec{-5, 0, 5}, navigate.To(vec{5, 0, 5})), navigate.AtGoal, 4*time.Second)
}
