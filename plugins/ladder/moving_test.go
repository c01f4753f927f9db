package ladder_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// rungs is a ladder 4 m high, with its face through the origin.
func rungs(path collision.Path) collision.Zone {
	return collision.Zone{Name: "rungs", Tag: collision.LadderTag, Size: vec{1, 4, 1}, Position: vec{0, 2, 0.5}, Path: path}
}

func mesh(t *testing.T, boxes ...collision.Geometry) *collision.Mesh {
	m, err := collision.NewMesh(slices.Concat(boxes...))
	require.NoError(t, err)
	return m
}

// ship has a deck, and a cabin with the ladder on its wall. With no hull, there is only the ladder.
func ship(t *testing.T, path collision.Path, hasHull bool) *collision.Level {
	level := &collision.Level{Solid: mesh(t, collision.Box(vec{-500, -31, -500}, vec{500, -30, 500})), Zones: []collision.Zone{rungs(path)}}
	if hasHull {
		level.Bodies = []collision.Body{{Name: "ship", Path: path, Mesh: mesh(t, collision.Box(vec{-8, -1, -8}, vec{8, 0, 12}), collision.Box(vec{-5, 0, -8}, vec{5, 4, 0}))}}
	} else {
		level.Solid = mesh(t, collision.Box(vec{-500, -1, -500}, vec{500, 0, 500}))
	}
	return level
}

// aboard returns the climber's place in the space of a path.
func (c climber) aboard(path collision.Path) vec {
	return path.At(harness.Own[components.Clock](c.Player).World).ToLocal(c.state().Position)
}

func TestAMovingLadderCarriesItsClimber(t *testing.T) {
	const sails = 3 * second
	for name, path := range map[string]collision.Shuttle{
		"towards the climber": {To: vec{0, 0, 120}, Period: 30 * second, Start: sails},
		"sideways and up":     {To: vec{90, 15, 0}, Period: 30 * second, Start: sails},
		"turning":             {To: vec{0, 0, -45}, Period: 30 * second, Spin: 40, Start: sails},
	} {
		for i, hasHull := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", hull ", hasHull), func(t *testing.T) {
				c := start(t, vec{0, 0, 1}, []float64{25, 90}[i], ladder.Plugin{}, effects, systems.Movement{Level: ship(t, path, hasHull)})
				viewer, err := c.match.Join(harness.PlayerConfig{Link: rough})
				require.NoError(t, err)
				c.until(towards, func() bool { return c.state().Position[1] > 1 })
				c.hold(mgl64.Vec2{}, 100*ms)
				require.Less(t, c.match.Now(), sails)
				place := c.aboard(path)
				c.hold(mgl64.Vec2{}, sails+2*second-c.match.Now())
				require.True(t, c.climbing())
				assert.Less(t, c.aboard(path).Sub(place).Len(), 1e-6)
				if hasHull {
					drawn := harness.Seen[components.Shown](viewer, c.OnServer()).Position
					assert.Less(t, path.At(viewer.Client.Time()).ToLocal(drawn).Sub(place).Len(), 0.02, "others draw it on the ladder")
				}

				c.input().Rise = 1
				c.hold(mgl64.Vec2{}, 400*ms)
				c.input().Rise = 0
				assert.Less(t, c.aboard(path).Sub(place).Sub(vec{0, 1, 0}).Len(), 0.15, "it climbs at 2.5 m/s")

				if name == "turning" {
					c.input().Jump = true
				} else {
					require.NoError(t, systems.Apply(c.match.App, c.OnServer(), throw{vec{0, 4, 3}}, systems.Acknowledged()))
				}
				c.until(mgl64.Vec2{}, c.off)
				pose := path.At(harness.Own[components.Clock](c.Player).World)
				own := c.state().Velocity.Sub(pose.VelocityAt(c.state().Position))
				assert.InDelta(t, 3, vec{own[0], 0, own[2]}.Len(), 0.3, "it leaves with the ladder's velocity")
				assert.Empty(t, c.Corrections)
			})
		}
	}
}

func TestALadderIsClimbedFromDeckToRoofUnderWay(t *testing.T) {
	path := collision.Shuttle{To: vec{200, 0, 200}, Period: time.Minute, Start: second}
	c := start(t, below, 45, ladder.Plugin{}, systems.Movement{Level: ship(t, path, true)})
	c.hold(mgl64.Vec2{}, 2*second)
	c.until(towards, func() bool { return c.aboard(path)[1] > 2 })
	c.hold(mgl64.Vec2{}, 500*ms)
	place := c.aboard(path)

	data, err := save.Character(c.match.App, c.OnServer())
	require.NoError(t, err)
	c.hold(mgl64.Vec2{}, second)
	saved, err := save.Open(c.match.App, data)
	require.NoError(t, err)
	require.NoError(t, saved.Restore(c.OnServer()))
	c.hold(mgl64.Vec2{}, second)
	require.True(t, c.climbing())
	assert.Less(t, c.aboard(path).Sub(place).Len(), 1e-6, "a save comes back on the ladder")

	c.Corrections = nil
	c.until(towards, c.state().Grounded)
	c.hold(mgl64.Vec2{}, second)
	assert.InDelta(t, 4, c.aboard(path)[1], 1e-6)
	assert.InDelta(t, 0, c.aboard(path)[0], 0.01)
	assert.Empty(t, c.Corrections)
}

func TestALadderOfSceneryCarriesItsClimber(t *testing.T) {
	c := start(t, vec{0, 0, 1}, 90, ladder.Plugin{}, scenery.Plugin{})
	wall, err := scenery.Build(c.match.App, scenery.Body{Size: vec{4, 4, 2}, Position: vec{0, 2, -1}})
	require.NoError(t, err)
	zone := rungs(nil)
	zone.Name = ""
	marked, err := scenery.Mark(c.match.App, zone)
	require.NoError(t, err)
	c.hold(mgl64.Vec2{}, 500*ms)
	c.until(towards, func() bool { return c.state().Position[1] > 2 })
	c.hold(mgl64.Vec2{}, 200*ms)
	from := c.state().Position
	for _, velocity := range []vec{{2, 0, 5}, {}} {
		for _, e := range []ecs.Entity{wall, marked} {
			require.NoError(t, scenery.Steer(c.match.App, e, velocity, 0))
		}
		c.hold(mgl64.Vec2{}, 2*second)
	}
	require.True(t, c.climbing())
	assert.Less(t, c.state().Position.Sub(from).Sub(vec{4, 0, 10}).Len(), 0.01)
	assert.Empty(t, c.Corrections)
}
