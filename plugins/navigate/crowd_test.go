package navigate_test

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var seeds = flag.Int("seeds", 0, "how many seeds each test of crowds plays, in place of the default")

// eachSeed plays a test at several tick rates.
func eachSeed(t *testing.T, test func(t *testing.T, config harness.Config, random *rand.Rand)) {
	for seed := range cmp.Or(*seeds, effort.Pick(1, 2)) {
		config := harness.Config{TickRate: []float64{30, 20, 60}[seed%3], ServerPlugins: []ecs.Plugin{navigate.Plugin{}}}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, config, rand.New(rand.NewPCG(uint64(seed), 1))) })
	}
}

// scatter returns places in a rectangle that are at least 0.75 m apart.
func scatter(random *rand.Rand, count int, low, high vec) (places []vec) {
	for len(places) < count {
		p := vec{low[0] + random.Float64()*(high[0]-low[0]), 0, low[2] + random.Float64()*(high[2]-low[2])}
		if !slices.ContainsFunc(places, func(q vec) bool { return distance(p, q) < 0.75 }) {
			places = append(places, p)
		}
	}
	return places
}

// awaitRest plays until every follower has come to rest.
func (r *rig) awaitRest(followers []ecs.Entity, limit time.Duration) {
	r.t.Helper()
	moves := func(e ecs.Entity) bool { return r.status(e) != navigate.AtGoal && r.status(e) != navigate.Waiting }
	if r.within(limit, func() bool { return !slices.ContainsFunc(followers, moves) }) {
		return
	}
	for _, e := range followers {
		assert.False(r.t, moves(e), "%v at %.2f", r.status(e), r.at(e))
	}
	r.t.FailNow()
}

func TestAHundredChasersPassADoorAndSurroundTheirTarget(t *testing.T) {
	level := levelOf(t, floor(20, 20), wall(-0.25, -20, 0.25, -1), wall(-0.25, 1, 0.25, 20))
	eachSeed(t, func(t *testing.T, config harness.Config, random *rand.Rand) {
		r := startWith(t, config, systems.Movement{Level: level, Settings: blocking()})
		centre := vec{10, 0, 8*random.Float64() - 4}
		target := r.Spawn(centre)
		var chasers []ecs.Entity
		for _, place := range scatter(random, 100, vec{-16, 0, -8}, vec{-2, 0, 8}) {
			chasers = append(chasers, r.send(place, navigate.Chase(target)))
		}
		through := r.within(35*time.Second, func() bool {
			return !slices.ContainsFunc(chasers, func(e ecs.Entity) bool { return r.at(e)[0] < 0.5 })
		})
		require.True(t, through)
		passed := r.Now()
		r.awaitRest(chasers, 15*time.Second)

		var sectors [8]int
		furthest, inReach := 0.0, 0
		for _, e := range chasers {
			offset := r.at(e).Sub(centre)
			sectors[int(4+math.Atan2(offset[2], offset[0])*4/math.Pi)%8]++
			furthest = max(furthest, offset.Len())
			if r.status(e) == navigate.AtGoal {
				inReach++
				assert.Less(t, offset.Len(), 0.68+0.3+0.25)
			}
		}
		t.Logf("through in %v, at rest in %v, within %.1f m, %d in reach, by sector %v", passed, r.Now(), furthest, inReach, sectors)
		assert.GreaterOrEqual(t, slices.Min(sectors[:]), 5, "an even share is 12.5")
		assert.Less(t, furthest, 6.0, "the tightest packing reaches 3.6 m")
		assert.GreaterOrEqual(t, inReach, 5)
		assert.Empty(t, r.blocked.Events)
	})
}

func TestTwoGroupsPassInACorridor(t *testing.T) {
	for _, c := range []struct {
		width float64
		each  int
	}{{3, 20}, {2, 10}, {1.2, 3}} {
		level := levelOf(t, floor(25, 10), wall(-8, -10, 8, -c.width/2), wall(-8, c.width/2, 8, 10))
		t.Run(fmt.Sprint(c.width, " m"), func(t *testing.T) {
			eachSeed(t, func(t *testing.T, config harness.Config, random *rand.Rand) {
				r := startWith(t, config, systems.Movement{Level: level, Settings: blocking()})
				var all []ecs.Entity
				for _, side := range []float64{1, -1} {
					for _, place := range scatter(random, c.each, vec{9 * side, 0, -3}, vec{15 * side, 0, 3}) {
						all = append(all, r.send(place, navigate.To(vec{-20 * side, 0, 0})))
					}
				}
				r.awaitRest(all, 40*time.Second)
				t.Log("at rest in", r.Now())
				for i, e := range all {
					assert.Less(t, distance(r.at(e), vec{float64(i/c.each*40 - 20), 0, 0}), 3.5)
				}
				assert.Len(t, r.arrived.Events, len(all))
			})
		})
	}
}

func TestFollowersSwapPlacesAcrossACircle(t *testing.T) {
	r := start(t, systems.Movement{Level: levelOf(t, floor(12, 12)), Settings: blocking()})
	var all []ecs.Entity
	for i := range 24 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 12)
		all = append(all, r.send(vec{8 * cos, 0, 8 * sin}, navigate.To(vec{-8 * cos, 0, -8 * sin})))
	}
	r.awaitRest(all, 10*time.Second)
	t.Log("at rest in", r.Now())
	assert.NotContains(t, r.arrived.Events, navigate.Arrived{Crowded: true})
}

func TestChasersThatDoNotBlockStillSpreadOut(t *testing.T) {
	r := start(t, in(levelOf(t, floor(15, 15))))
	target := r.Spawn(vec{8, 0, 0})
	var all []ecs.Entity
	for range 12 {
		all = append(all, r.send(vec{-8, 0, 0}, navigate.Chase(target)))
	}
	r.awaitRest(all, 12*time.Second)
	r.Play(time.Second)
	for i, e := range all {
		for _, other := range all[:i] {
			assert.Greater(t, distance(r.at(e), r.at(other)), 0.4)
		}
	}
}

func TestAPackFollowsItsTargetAndRefillsItsFrontRow(t *testing.T) {
	r := start(t, systems.Movement{Level: levelOf(t, floor(20, 20)), Settings: blocking()})
	target := r.Spawn(vec{})
	var all []ecs.Entity
	for _, place := range scatter(rand.New(rand.NewPCG(1, 1)), 20, vec{-12, 0, -4}, vec{-4, 0, 4}) {
		all = append(all, r.send(place, navigate.Chase(target)))
	}
	inReach := func() (count int) {
		for _, e := range all {
			if r.status(e) == navigate.AtGoal && distance(r.at(e), r.at(target)) < 1.25 {
				count++
			}
		}
		return count
	}
	r.Play(6 * time.Second)
	require.NoError(t, r.Server.Teleport(target, vec{10, 0, 10}))
	r.Play(7 * time.Second)
	assert.GreaterOrEqual(t, inReach(), 5)

	all = slices.DeleteFunc(all, func(e ecs.Entity) bool { return r.status(e) == navigate.AtGoal && r.Server.Despawn(e) == nil })
	r.Play(4 * time.Second)
	assert.GreaterOrEqual(t, inReach(), 5)
}

func TestAFollowerAtItsPostMakesWayAndReturns(t *testing.T) {
	r := start(t, systems.Movement{Level: levelOf(t, floor(10, 10), wall(-0.25, -10, 0.25, -0.7), wall(-0.25, 0.7, 0.25, 10)), Settings: blocking()})
	guard := r.send(vec{2, 0, 0}, navigate.To(vec{}))
	r.await(guard, navigate.AtGoal, 2*time.Second)
	r.await(r.send(vec{-5, 0, 0}, navigate.To(vec{5, 0, 0})), navigate.AtGoal, 6*time.Second)
	r.Play(2 * time.Second)
	assert.Less(t, r.at(guard).Len(), 0.3)
	assert.Len(t, r.arrived.Events, 2)
}

func TestACrowdPushesNobodyOffABridge(t *testing.T) {
	level := levelOf(t, floor(8, 1.2), floor(5, 5).Moved(vec{13, 0, 0}), floor(5, 5).Moved(vec{-13, 0, 0}))
	eachSeed(t, func(t *testing.T, config harness.Config, random *rand.Rand) {
		r := startWith(t, config, systems.Movement{Level: level, Settings: blocking()})
		var all []ecs.Entity
		for _, side := range []float64{1, -1} {
			for _, place := range scatter(random, 10, vec{9 * side, 0, -4}, vec{15 * side, 0, 4}) {
				all = append(all, r.send(place, navigate.To(vec{-14 * side, 0, 0})))
			}
		}
		r.awaitRest(all, 30*time.Second)
		ecs.Each(r.App, func(_ ecs.Entity, state *components.Movement) { assert.InDelta(t, 0, state.Position[1], 0.11) })
	})
}
