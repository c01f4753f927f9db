package frost_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/frost"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestFrost(t *testing.T) {
	hit := func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
		return frost.Blade{Slow: random.Float64(), Lasts: time.Second}.Hit(app, e, e)
	}
	thaw := func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error { return frost.Thaw(app, e) }
	plugintest.Check(t, frost.Chill, plugintest.OnServer(hit, thaw))
}

func TestEachBladeSlowsByItsOwnAmountUntilAThaw(t *testing.T) {
	match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{frost.Chill} }})
	require.NoError(t, err)
	player, err := match.Join(harness.PlayerConfig{FPS: 144, Link: simlink.Conditions{RTT: 150 * time.Millisecond, Loss: 0.03}})
	require.NoError(t, err)
	harness.Own[components.Input](player).Stick = mgl64.Vec2{0, -1}
	runsAt := func(share float64, err error) {
		t.Helper()
		require.NoError(t, err)
		require.NoError(t, match.Run(time.Second))
		assert.InDelta(t, 5*share, -harness.OnServer[components.Movement](player).Velocity[2], 1e-6)
	}
	hit := func(slow float64) error {
		return frost.Blade{Slow: slow, Lasts: time.Minute}.Hit(match.App, player.OnServer(), player.OnServer())
	}
	runsAt(0.77, hit(0.23))
	runsAt(0.77, hit(0.1))
	runsAt(0.4, hit(0.6))
	runsAt(1, frost.Thaw(match.App, player.OnServer()))
	assert.Empty(t, player.Corrections)
}

func Example() {
	server := &systems.Server{}
	app, err := ecs.New(server, frost.Chill)
	if err != nil {
		log.Fatal(err)
	}
	attacker, _ := server.Spawn(mgl64.Vec3{}, 0)
	victim, _ := server.Spawn(mgl64.Vec3{0, 0, -2}, 0)
	if err := (frost.Blade{Slow: 0.23, Lasts: 3 * time.Second}).Hit(app, attacker, victim); err != nil {
		log.Fatal(err)
	}
	_ = app.Update(100 * time.Millisecond)

	for _, buff := range modifier.List(app, victim, nil) {
		fmt.Println(buff.Kind.Name(app), buff.Left, "from", buff.Source)
	}
	// Output: chill 2.9s from 1
}
