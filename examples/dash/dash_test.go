package dash_test

import (
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestDash(t *testing.T) { plugintest.Check(t, dash.Plugin{}) }

func TestOneDashCoversFourMetresAndTheNextMustWait(t *testing.T) {
	for _, fps := range []float64{20, 60, 333} {
		match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{dash.Plugin{}} }})
		require.NoError(t, err)
		player, err := match.Join(harness.PlayerConfig{FPS: fps, Link: simlink.Conditions{RTT: 200 * time.Millisecond, Loss: 0.05}})
		require.NoError(t, err)

		for range 2 {
			ecs.Get[dash.Input](player.App, player.Character()).Dash = true
			require.NoError(t, match.Run(700*time.Millisecond))
		}
		assert.InDelta(t, -4, ecs.Get[components.Movement](match.App, player.OnServer()).Position[2], 1e-6)
		assert.Empty(t, player.Corrections)
	}
}

func TestADashFollowsTheFacingKeepsTheSpeedAndYieldsToARoot(t *testing.T) {
	server := &systems.Server{}
	app, err := ecs.New(server, dash.Plugin{}, modifier.Plugin{})
	require.NoError(t, err)
	e, err := server.Spawn(mgl64.Vec3{}, 90)
	require.NoError(t, err)
	ecs.Get[components.Input](app, e).Stick = mgl64.Vec2{0, -1}
	state := ecs.Get[components.Movement](app, e)
	play := func(press bool, quarters int) {
		ecs.Get[dash.Input](app, e).Dash = press
		for range quarters {
			require.NoError(t, app.Update(250*time.Millisecond))
		}
	}

	play(false, 4)
	play(true, 1)
	assert.InDelta(t, -4, state.Position[0], 1e-6)
	assert.InDeltaSlice(t, []float64{0, 0, -5}, state.Velocity[:], 1e-6)

	_, err = modifier.Root.Apply(app, e, 1, time.Second, systems.Immediate())
	require.NoError(t, err)
	play(false, 3)
	play(true, 1)
	assert.InDelta(t, -4, state.Position[0], 1e-6)
	play(true, 1)
	assert.InDelta(t, -8, state.Position[0], 1e-6, "the refused dash cost no cooldown")
}

func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, dash.Plugin{})
	if err != nil {
		log.Fatal(err)
	}
	character, _ := server.Spawn(mgl64.Vec3{}, 0)

	ecs.On(app, func(ecs.Entity, dash.Dashed) { fmt.Println("whoosh") })
	ecs.Get[dash.Input](app, character).Dash = true

	_ = app.Update(250 * time.Millisecond)
	fmt.Printf("%.2f m\n", -ecs.Get[components.Movement](app, character).Position[2])
	// Output:
	// whoosh
	// 4.00 m
}
