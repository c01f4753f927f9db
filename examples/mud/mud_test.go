package mud_test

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
	"github.com/surefoot-go/surefoot/examples/mud"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var swamp = mud.Plugin{Zones: []collision.Volume{
	{Min: mgl64.Vec3{-9, -1, -10}, Max: mgl64.Vec3{9, 0.3, -1}},
	{Min: mgl64.Vec3{-9, -1, -6}, Max: mgl64.Vec3{9, 0.3, -4}},
}}

func TestMud(t *testing.T) { plugintest.Check(t, swamp) }

func TestWadingIsPredicted(t *testing.T) {
	for _, fps := range []float64{20, 60, 333} {
		match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{swamp} }})
		require.NoError(t, err)
		player, err := match.Join(harness.PlayerConfig{FPS: fps, Link: simlink.Conditions{RTT: 200 * time.Millisecond, Loss: 0.05}})
		require.NoError(t, err)
		ecs.Get[components.Input](player.App, player.Character()).Stick = mgl64.Vec2{0, -1}
		truth := ecs.Get[components.Movement](match.App, player.OnServer())
		for _, want := range []struct{ z, speed float64 }{{-3, 3}, {-5.5, 1.5}, {-9, 3}, {-13, 5}} {
			require.NoError(t, match.RunUntil(5*time.Second, func() bool { return truth.Position[2] < want.z }))
			assert.InDelta(t, want.speed, -truth.Velocity[2], 0.01, "at z %v and %v fps", want.z, fps)
		}
		assert.Empty(t, player.Corrections)
	}
}

func TestALongFrameMissesNoMudAndDoublesNone(t *testing.T) {
	strip := func(from, to float64) collision.Volume {
		return collision.Volume{Min: mgl64.Vec3{-9, -1, to}, Max: mgl64.Vec3{9, 0.3, from}}
	}
	// The last two only meet, so that nobody is ever in both.
	strips := mud.Plugin{Zones: []collision.Volume{strip(-3, -3.02), strip(-6.2, -6.22), strip(-9, -11), strip(-11, -13)}}
	for _, fps := range []float64{8, 20, 144} {
		match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{strips} }})
		require.NoError(t, err)
		player, err := match.Join(harness.PlayerConfig{FPS: fps, Link: simlink.Conditions{RTT: 100 * time.Millisecond}})
		require.NoError(t, err)
		var levels []int
		ecs.On(match.App, func(_ ecs.Entity, event modifier.Added) { levels = append(levels, int(event.Level)) })
		ecs.On(match.App, func(_ ecs.Entity, event modifier.Changed) { levels = append(levels, int(event.To)) })
		ecs.Get[components.Input](player.App, player.Character()).Stick = mgl64.Vec2{0, -1}
		require.NoError(t, match.Run(5*time.Second))
		assert.Equal(t, []int{1, 1, 1}, levels, "%v fps", fps)
		assert.Empty(t, player.Corrections)
	}
}

func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, swamp)
	if err != nil {
		log.Fatal(err)
	}
	ecs.On(app, func(who ecs.Entity, event modifier.Changed) {
		if event.Kind == mud.Kind.ID() {
			fmt.Println("mud is now level", mud.Kind.Level(app, who))
		}
	})
	victim, _ := server.Spawn(mgl64.Vec3{0, 0, -2}, 0)
	_ = app.Update(10 * time.Millisecond)

	// A mud ball hits someone who already stands in a zone.
	if _, err := mud.Kind.Apply(app, victim, 1, 3*time.Second, systems.Acknowledged()); err != nil {
		log.Fatal(err)
	}
	for range 40 {
		_ = app.Update(100 * time.Millisecond)
	}
	// Output:
	// mud is now level 2
	// mud is now level 1
}
