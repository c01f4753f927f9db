package systems_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// runAtAGate has a player set off towards a thick gate from z = -9 to -11, which is open.
func runAtAGate(t *testing.T, link simlink.Conditions) (*harness.Match, *harness.Player) {
	floor, err := collision.NewMesh(collision.Box(mgl64.Vec3{-50, -1, -50}, mgl64.Vec3{50, 0, 50}))
	require.NoError(t, err)
	gate, err := collision.NewMesh(collision.Box(mgl64.Vec3{-9, -1, -11}, mgl64.Vec3{9, 9, -9}))
	require.NoError(t, err)
	level := &collision.Level{Solid: floor, Bodies: []collision.Body{{Name: "gate", Mesh: gate, Off: true}}}
	match, err := harness.New(harness.Config{Seed: 1, Plugins: func() []ecs.Plugin { return []ecs.Plugin{systems.Movement{Level: level}} }})
	require.NoError(t, err)
	p, err := match.Join(harness.PlayerConfig{Link: link, FPS: 144})
	require.NoError(t, err)
	harness.Own[components.Input](p).Stick = mgl64.Vec2{0, -1}
	return match, p
}

func TestASwitchWithNoDelayCostsNoCorrection(t *testing.T) {
	for after := 1400 * time.Millisecond; after < 2600*time.Millisecond; after += 70 * time.Millisecond {
		match, p := runAtAGate(t, simlink.Conditions{RTT: 200 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05})
		require.NoError(t, match.Run(after))
		for _, on := range []bool{true, false, true} {
			require.NoError(t, match.Server.Switch("gate", on, 0))
			require.NoError(t, match.Run(30*time.Millisecond))
		}
		require.NoError(t, match.Run(time.Second))
		z := harness.OnServer[components.Movement](p).Position[2]
		assert.False(t, z < -8.7 && z > -11.3, "switched after %v, it is inside at %v", after, z)
		assert.Empty(t, p.Corrections, "switched after %v", after)
	}
}

func TestAClientCannotIgnoreASwitchForLong(t *testing.T) {
	match, p := runAtAGate(t, simlink.Conditions{RTT: 100 * time.Millisecond})
	harness.Own[components.Input](p).Stick = mgl64.Vec2{}
	require.NoError(t, match.Run(time.Second))
	harness.Own[components.Input](p).Stick = mgl64.Vec2{0, -0.8} // it reaches the gate after 2.2 s
	require.NoError(t, p.App.AddSystem(ecs.Receive, "deaf", func(time.Duration) error {
		for more := true; more; {
			_, more = p.Link.Receive()
		}
		return nil
	}, ecs.Before(systems.ClientReceive)))
	require.NoError(t, match.Server.Switch("gate", true, 0))
	require.NoError(t, match.Run(3*time.Second))
	assert.Less(t, harness.Own[components.Movement](p).Position[2], -11.0)
	assert.Greater(t, harness.OnServer[components.Movement](p).Position[2], -9.0)
}
