package nav

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

var seeds = flag.Uint64("seeds", 1, "how many random levels of each kind to walk")

func settingsWith(change func(*components.Settings)) components.Settings {
	s := components.DefaultSettings()
	change(&s)
	return s
}

var (
	sideScroller = settingsWith(func(s *components.Settings) { s.Plane, s.JumpSpeed, s.Gravity = components.SideScrolling, 9.5, 18 })
	topDown      = settingsWith(func(s *components.Settings) { s.Plane = components.TopDown })
	giant        = settingsWith(func(s *components.Settings) {
		s.Capsule, s.StepHeight, s.SlopeLimit = components.Capsule{Radius: 0.6, Height: 2.6}, 0.7, 35
	})
	imp = settingsWith(func(s *components.Settings) {
		s.Capsule, s.StepHeight, s.Gait.Speed, s.AirJumps = components.Capsule{Radius: 0.22, Height: 0.9}, 0.2, 3.5, 1
	})
)

func TestTheMotorWalksThePathsOfRandomLevels(t *testing.T) {
	const routes = 60
	for _, c := range []struct {
		name    string
		level   func(testing.TB, *rand.Rand, float64) *collision.Level
		half    float64
		options Options
		links   bool
	}{
		{"yard", yard, 14, walkOnly, false},
		{"yard with links", yard, 12, Options{}, true},
		{"yard for a giant", yard, 17, Options{Settings: giant}, true},
		{"yard for an imp", yard, 7, Options{Settings: imp}, true},
		{"hills", hills, 14, walkOnly, false},
		{"tower", tower, 12, Options{}, true},
		{"maze", maze, 12, Options{Settings: topDown}, false},
		{"platforms", platforms, 14, Options{Settings: sideScroller}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			walked, failed, links, length := 0, 0, 0, 0.0
			for seed := range *seeds {
				rng := seeded(seed)
				level := c.level(t, rng, c.half)
				mesh := baked(t, level, c.options)
				q, start := mesh.NewQuery(), startOfLargestIsland(mesh)
				var path Path
				for i := range routes {
					from, _ := q.Random(rng, start, 0)
					to, ok := q.Random(rng, from, 0)
					require.True(t, ok)
					require.Equal(t, Complete, q.Path(&path, from, to), "seed %d, from %v to %v", seed, from, to)
					for k := 1; k < len(path.Corners); k++ {
						if leg := path.Corners[k-1 : k+1]; !q.Valid(leg) {
							stop, _ := q.Straight(leg[0].Position, leg[1].Position)
							t.Errorf("seed %d: the leg %v leaves the mesh at %v", seed, leg, stop)
						}
					}
					walked, links, length = walked+1, links+len(kindsOf(&path)), length+path.Length()
					if err := follow(level, mesh.Settings(), &path, [3]float64{30, 60, 45}[i%3]); err != nil {
						failed++
						t.Logf("seed %d: %v", seed, err)
					}
				}
			}
			t.Logf("%d of %d failed, %d links, mean length %.1f", failed, walked, links, length/float64(walked))
			assert.LessOrEqual(t, failed, (walked+199)/200)
			assert.Greater(t, length/float64(walked), 5.0, "the paths are too short to prove anything")
			assert.Equal(t, c.links, links > 0)
		})
	}
}

func startOfLargestIsland(mesh *Mesh) (start v3) {
	g, most := mesh.current.Load(), 0.0
	for _, island := range g.islands {
		area := 0.0
		for _, s := range island.sheets {
			area += g.wiring[s.tile].areas[s.index]
		}
		if s := island.sheets[0]; area > most && island.exposed && s.Box.Lo.Y < 1.5 {
			most, start = area, g.ground[s.tile].Polygons[s.First].Vertices[0].Vec3()
		}
	}
	return start
}
