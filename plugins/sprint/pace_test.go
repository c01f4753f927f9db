package sprint_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

// From rest a run gains 16 m/s² and a sprint 24, so 4.9 m/s takes 0.30625 s at the run's rate.
func TestASprintsAccelerationCanWaitUntilItIsAtSpeed(t *testing.T) {
	for _, frame := range []time.Duration{2 * ms, 10 * ms, 50 * ms} {
		for waits, want := range map[bool][2]float64{false: {24 * 0.2, 8.6}, true: {16 * 0.2, 4.9 + 24*(0.4-0.30625)}} {
			server := &systems.Server{}
			app, err := ecs.New(server, sprint.Pacing{AccelerateOnlyAtSpeed: waits})
			require.NoError(t, err)
			e, err := server.Spawn(mgl64.Vec3{}, 0)
			require.NoError(t, err)
			ecs.Get[components.Input](app, e).Stick, ecs.Get[sprint.Input](app, e).Level = duel.Forward, 1
			for i, speed := range want {
				for range 200 * ms / frame {
					require.NoError(t, app.Update(frame))
				}
				assert.InDelta(t, speed, ecs.Get[components.Movement](app, e).Velocity.Len(), 1e-6, "frames of %v", frame)
				assert.Equal(t, i == 1, ecs.Get[sprint.Pace](app, e).AtSpeed)
			}
		}
	}
}

func TestASlowedSprintIsAtSpeedUntilItHitsAWall(t *testing.T) {
	slow := ecs.Func("slow", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Adjust, "slow", func(m *systems.Move) { m.Scale.Speed *= 0.5 })
	})
	d := sprinting(t, sprint.Plugin{}, sprint.Pacing{}, slow, duel.Level(t, duel.Floor(100), collision.Box(mgl64.Vec3{-9, 0, -9}, mgl64.Vec3{9, 3, -8})))
	everywhere := func() []bool {
		return []bool{duel.Own[sprint.Pace](d).AtSpeed, duel.OnServer[sprint.Pace](d).AtSpeed, duel.OnProxy[sprint.Pace](d).AtSpeed}
	}
	assert.InDelta(t, 4.3, d.Speed(), 0.01)
	assert.Equal(t, []bool{true, true, true}, everywhere())
	d.Play(2)
	assert.Equal(t, uint8(1), level(d))
	assert.Equal(t, []bool{false, false, false}, everywhere())
	d.Agrees(0)
}

func TestWaitingForSpeedPassesTheKit(t *testing.T) {
	plugintest.Check(t, sprint.Pacing{AccelerateOnlyAtSpeed: true}, plugintest.With(duel.Hazards), plugintest.OnServer(duel.Harass))
}

func TestOnlyPacingAddsItsStep(t *testing.T) {
	plain, err := ecs.New(&systems.Server{}, sprint.Plugin{})
	require.NoError(t, err)
	assert.NotContains(t, plain.Schedule(), sprint.PaceStep)
	paced, err := ecs.New(&systems.Server{}, sprint.Pacing{})
	require.NoError(t, err)
	assert.Contains(t, paced.Schedule(), sprint.PaceStep)
}
