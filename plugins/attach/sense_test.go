package attach_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAsSeenFindsAPassengerInItsSeat(t *testing.T) {
	type sighting struct{ At vec }
	var target components.NetID
	looks := ecs.Func("looks", func(app *ecs.App) error {
		sense, state := systems.Sense(app, 20).AsSeen(), systems.Predicted[sighting](app)
		return systems.OnMove(app, systems.Abilities, "looks", func(m *systems.Move) {
			if other, found := sense.Find(m, target); found && m.Input.Pitch != 0 {
				state.Of(m).At = other.Position
			}
		})
	})
	match := harness.Start(t, harness.Config{Seed: 1, Plugins: func() []ecs.Plugin { return []ecs.Plugin{attach.Plugin{}, looks} }})
	config := harness.PlayerConfig{Link: simlink.Conditions{RTT: 150 * ms}, FPS: 50}
	driver, passenger, attacker := match.Enter(config), match.Enter(config), match.Enter(config)
	target = systems.IDOf(match.App, passenger.OnServer())
	require.NoError(t, attach.Mount(match.App, passenger.OnServer(), driver.OnServer(), pillion, systems.Acknowledged()))
	driver.BeforeFrame = func(time.Duration) {
		harness.Own[components.Input](driver).Stick = mgl64.Vec2{float64(match.Now()/(900*ms)%2*2 - 1)}
	}
	match.Play(2 * time.Second)
	harness.Own[components.Input](attacker).Pitch = 1
	for range 100 {
		drawn := harness.Seen[components.Shown](attacker, passenger.OnServer()).Position
		require.NoError(t, attacker.NextFrame())
		require.Less(t, exact.Distance(harness.Own[sighting](attacker).At, drawn), 0.02)
	}
	assert.Empty(t, attacker.Corrections)
}
