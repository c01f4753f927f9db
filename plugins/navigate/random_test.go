package navigate_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/nav"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// ruin is a floor with no rim, under blocks, thin walls, stairs and ramps at any angle.
func ruin(t *testing.T, random *rand.Rand) *collision.Level {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	parts := []collision.Geometry{floor(14, 14)}
	for i := range 24 {
		height, width := between(0.3, 2.5), between(1.2, 3)
		part := collision.Box(vec{}, vec{width, height, between(0.1, 3)})
		switch i % 6 {
		case 0:
			part = append(collision.Must(collision.Stairs(vec{-2 * height, 0, 0}, vec{0, height, 0}, width, int(height*4)+1)), collision.Box(vec{0, 0, -1.5}, vec{3, height, 1.5})...)
		case 1:
			part = collision.Must(collision.Ramp(vec{}, vec{between(1.3, 3) * height, height, 0}, width))
		}
		parts = append(parts, part.Turned(between(0, 360)).Moved(vec{between(-11, 11), 0, between(-11, 11)}))
	}
	return levelOf(t, parts...)
}

func TestFollowersReachRandomPointsOfRandomLevels(t *testing.T) {
	eachSeed(t, func(t *testing.T, config harness.Config, random *rand.Rand) {
		r := startWith(t, config, in(ruin(t, random)))
		mesh, err := navigate.MeshOf(r.App, r.Spawn(vec{13.5, 0, 13.5}))
		require.NoError(t, err)
		query, goals := mesh.NewQuery(), map[ecs.Entity]vec{}
		var all []ecs.Entity
		for len(all) < 40 {
			from, _ := query.Random(random, vec{13.5, 0, 13.5}, 0)
			to, _ := query.Random(random, from, 0)
			if query.Path(new(nav.Path), from, to) == nav.Complete {
				e := r.send(from, navigate.To(to).Alone())
				all, goals[e] = append(all, e), to
			}
		}
		r.awaitRest(all, 25*time.Second)
		for e, goal := range goals {
			assert.Less(t, distance(r.at(e), goal), 0.5, "bound for %.2f", goal)
		}
		assert.Empty(t, r.blocked.Events)
	})
}

func TestAPackChasesItsTargetThroughRandomLevels(t *testing.T) {
	eachSeed(t, func(t *testing.T, config harness.Config, random *rand.Rand) {
		r := startWith(t, config, systems.Movement{Level: ruin(t, random), Settings: blocking()})
		corner := vec{13.5, 0, 13.5}
		target := r.Spawn(corner)
		mesh, err := navigate.MeshOf(r.App, target)
		require.NoError(t, err)
		var all []ecs.Entity
		for query := mesh.NewQuery(); len(all) < 20; {
			if from, _ := query.Random(random, corner, 0); query.Path(new(nav.Path), from, corner) == nav.Complete {
				all = append(all, r.send(from, navigate.Chase(target)))
			}
		}
		r.awaitRest(all, 25*time.Second)
		for _, e := range all {
			assert.Less(t, distance(r.at(e), corner), 7.0)
		}
	})
}
