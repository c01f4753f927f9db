package building_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/building"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/sprint"
)

var rough = simlink.Conditions{RTT: 200 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}

func start(t *testing.T, seed uint64, fps float64) (*harness.Test, *harness.Player) {
	match := harness.Start(t, harness.Config{Seed: seed, Plugins: func() []ecs.Plugin { return append(building.Plugins(), sprint.Plugin{}) }})
	player := match.Enter(harness.PlayerConfig{Link: rough, FPS: fps})
	match.Play(time.Second)
	return match, player
}

func pieces(app *ecs.App) (n int) {
	ecs.Each(app, func(ecs.Entity, *components.Scenery) { n++ })
	return n
}

func TestASprinterRunsUpItsOwnRamps(t *testing.T) {
	for seed, fps := range []float64{20, 30, 60, 144, 500} {
		t.Run(fmt.Sprint(fps), func(t *testing.T) {
			match, player := start(t, uint64(seed), fps)
			harness.Own[components.Input](player).Stick = mgl64.Vec2{0, -1}
			harness.Own[sprint.Input](player).Level = 1
			harness.Own[building.Input](player).Ramps = true
			player.AfterFrame = func(time.Duration) {
				// The first ramp begins half a cell ahead. A capsule rests a little over a slope.
				body := harness.Own[components.Movement](player)
				slope := max(0, -body.Position[2]-building.Cell/2) * building.Storey / building.Cell
				require.True(t, body.Grounded(), "at %v", body.Position)
				require.InDelta(t, slope+0.02, body.Position[1], 0.03)
			}
			match.Play(15 * time.Second)
			assert.Greater(t, harness.Own[components.Movement](player).Position[1], 45.0)
			assert.Empty(t, player.Corrections)

			harness.Own[components.Input](player).Stick = mgl64.Vec2{}
			late := match.Enter(harness.PlayerConfig{Link: rough})
			match.Play(2 * time.Second)
			assert.Equal(t, pieces(match.App), pieces(late.App))
			assert.InDelta(t, harness.OnServer[components.Movement](player).Position[1], harness.Seen[components.Shown](late, player.OnServer()).Position[1], 0.01)
		})
	}
}

func TestAWallIsShotDownAndRunThrough(t *testing.T) {
	match, player := start(t, 1, 144)
	harness.Own[building.Input](player).Wall = true
	harness.Own[components.Input](player).Stick = mgl64.Vec2{0, -1}
	require.NoError(t, player.NextFrame())
	assert.Equal(t, 1, pieces(player.App))
	match.Play(2 * time.Second)
	body := harness.Own[components.Movement](player)
	assert.InDelta(t, -building.Cell/2+0.1+body.Capsule.Radius, body.Position[2], 0.01)

	harness.Own[building.Input](player).Shoot = true
	require.NoError(t, player.NextFrame())
	assert.Zero(t, pieces(player.App))
	match.Play(2 * time.Second)
	assert.Less(t, harness.OnServer[components.Movement](player).Position[2], -6.0)
	assert.Zero(t, pieces(match.App))
	assert.Empty(t, player.Corrections)
}

func TestCheck(t *testing.T) {
	all := building.Plugins()
	plugintest.Check(t, all[2], plugintest.With(all[:2]...), plugintest.Among(2), plugintest.Length(3*time.Second))
}
