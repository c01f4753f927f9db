package grapple_test

import (
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/grapple"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestGrapple(t *testing.T) { plugintest.Check(t, grapple.Plugin{}) }

// join starts a match with a wall 20 m ahead of its first player.
func join(t *testing.T, fps float64) (*harness.Match, *harness.Player) {
	floor, wall := collision.Box(mgl64.Vec3{-50, -1, -50}, mgl64.Vec3{50, 0, 50}), collision.Box(mgl64.Vec3{-50, 0, -21}, mgl64.Vec3{50, 50, -20})
	mesh, err := collision.NewMesh(append(floor, wall...))
	require.NoError(t, err)
	match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{systems.Movement{Level: &collision.Level{Solid: mesh}}, grapple.Plugin{}, modifier.Plugin{}}
	}})
	require.NoError(t, err)
	player, err := match.Join(harness.PlayerConfig{FPS: fps, Link: simlink.Conditions{RTT: 200 * time.Millisecond, Loss: 0.05}})
	require.NoError(t, err)
	return match, player
}

func fire(t *testing.T, match *harness.Match, player *harness.Player, pitch float64) {
	harness.Own[components.Input](player).Pitch = pitch
	harness.Own[grapple.Input](player).Fire = true
	require.NoError(t, match.Run(600*time.Millisecond))
}

func TestOnePullReachesTheWallAndOthersSeeTheRope(t *testing.T) {
	for _, fps := range []float64{20, 60, 333} {
		match, player := join(t, fps)
		watcher, err := match.Join(harness.PlayerConfig{})
		require.NoError(t, err)
		hooks := harness.Listen[grapple.Hooked](watcher.App)

		fire(t, match, player, 45)
		rope := *harness.Seen[grapple.State](watcher, player.OnServer())
		assert.True(t, rope.Attached)
		assert.InDeltaSlice(t, []float64{0, 21.58, -20}, rope.Anchor[:], 0.01)

		fire(t, match, player, 0)
		require.NoError(t, match.RunUntil(time.Second, func() bool { return !harness.OnServer[grapple.State](player).Attached }))
		assert.InDeltaSlice(t, []float64{0, 21.58, -19.66}, harness.OnServer[components.Movement](player).Position[:], 0.1)
		assert.Len(t, hooks.Events, 1, "a hook that is out cannot be fired")
		assert.Empty(t, player.Corrections)
	}
}

func TestAWallOutOfReachIsMissed(t *testing.T) {
	match, player := join(t, 144)
	fire(t, match, player, 50)
	assert.Zero(t, *harness.OnServer[grapple.State](player))
	assert.Zero(t, harness.OnServer[components.Movement](player).Position)
}

func TestARootCutsTheRope(t *testing.T) {
	match, player := join(t, 144)
	fire(t, match, player, 45)
	require.True(t, harness.Own[grapple.State](player).Attached)
	_, err := modifier.Root.Apply(match.App, player.OnServer(), 1, time.Second, systems.Acknowledged())
	require.NoError(t, err)
	require.NoError(t, match.Run(300*time.Millisecond))
	assert.False(t, harness.Own[grapple.State](player).Attached)
}

func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, grapple.Plugin{})
	if err != nil {
		log.Fatal(err)
	}
	character, _ := server.Spawn(mgl64.Vec3{}, 0)

	ecs.On(app, func(_ ecs.Entity, h grapple.Hooked) { fmt.Printf("hooked %.1f m ahead\n", -h.Anchor[2]) })
	ecs.Get[components.Input](app, character).Pitch = -20 // at the floor
	ecs.Get[grapple.Input](app, character).Fire = true

	_ = app.Update(250 * time.Millisecond)
	fmt.Printf("pulled %.1f m\n", -ecs.Get[components.Movement](app, character).Position[2])
	// Output:
	// hooked 4.4 m ahead
	// pulled 4.4 m
}
