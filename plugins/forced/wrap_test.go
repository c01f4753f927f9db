package forced_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAForcedMoveGoesOnRoundTheScreen(t *testing.T) {
	wrap := ecs.Func("wrap", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Finish, "wrap", func(m *systems.Move) {
			if m.State.Position[0] > 5 {
				m.Wrap(mgl64.Vec3{-10, 0, 0})
			}
		})
	})
	match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{forced.Plugin{}, wrap} }})
	require.NoError(t, err)
	link := simlink.Conditions{RTT: 150 * time.Millisecond, Loss: 0.03}
	owner, err := match.Join(harness.PlayerConfig{Link: link, FPS: 144})
	require.NoError(t, err)
	viewer, err := match.Join(harness.PlayerConfig{Link: link, FPS: 90, Spectator: true})
	require.NoError(t, err)
	require.NoError(t, match.Run(time.Second))

	last := 0.0
	viewer.AfterFrame = func(time.Duration) {
		x := harness.Seen[components.Shown](viewer, owner.OnServer()).Position[0]
		assert.True(t, x >= last-0.01 || x < last-8, "the proxy goes back across the screen, from %v to %v", last, x)
		last = x
	}
	ended := harness.Listen[forced.Ended](match.App)
	dash := forced.Constant(mgl64.Vec3{8, 0, 0}, time.Second)
	require.NoError(t, forced.Apply(match.App, owner.OnServer(), systems.Acknowledged(), forced.Options{}, dash))
	require.NoError(t, match.Run(3*time.Second))
	assert.Equal(t, []forced.Ended{{Completed: true}}, ended.Events)
	assert.EqualValues(t, 1, harness.Own[components.Movement](owner).Wraps)
	assert.Greater(t, harness.Own[components.Movement](owner).Position[0], -2.01)
	assert.Empty(t, owner.Corrections)
}
