package sprint_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

func want(d *duel.Duel, level uint8) { duel.Own[sprint.Input](d).Level = level }
func level(d *duel.Duel) uint8       { return duel.Own[sprint.State](d).Level }

func sprinting(t *testing.T, plugins ...ecs.Plugin) *duel.Duel {
	d := duel.New(t, duel.Lag(144, 100*ms), plugins...)
	d.Input().Stick = duel.Forward
	want(d, 1)
	d.Play(1)
	return d
}

func TestLevelsReachServerAndProxy(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, sprint.Plugin{})
		started, stopped := duel.Listen[sprint.Started](d), duel.Listen[sprint.Stopped](d)
		d.Input().Stick = duel.Forward
		for _, stage := range []struct {
			level uint8
			speed float64
		}{{1, 8.6}, {2, 11}, {0, 5}} {
			want(d, stage.level)
			d.Play(1.5)
			require.InDelta(t, stage.speed, d.ServerBody().Velocity.Len(), 0.01)
			require.Equal(t, stage.level, duel.OnProxy[sprint.State](d).Level)
		}
		d.Agrees(0)
		started.AllWere(t, sprint.Started{Level: 1})
		stopped.AllWere(t, sprint.Stopped{Level: 2})
	})
}

func TestHooksThatChangeVelocityActOnce(t *testing.T) {
	plugin := sprint.Plugin{
		OnStart: func(m *systems.Move, _ uint8) { m.State.Velocity[2] -= 3 },
		OnStop:  func(m *systems.Move, _ uint8) { m.State.Velocity[2] = -1 },
	}
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, plugin)
		started := duel.Listen[sprint.Started](d)
		d.Input().Stick = duel.Forward
		d.Play(1)
		for range 6 {
			want(d, 1)
			d.Until(func() bool { return level(d) == 1 })
			require.InDelta(t, min(8+24/link.FPS, 8.6), d.Speed(), 0.01)
			d.Play(0.403)
			want(d, 0)
			d.Until(func() bool { return level(d) == 0 })
			require.InDelta(t, 1+16/link.FPS, d.Speed(), 0.01)
			d.Play(0.403)
		}
		d.Agrees(0)
		started.AllWere(t, slices.Repeat([]sprint.Started{{Level: 1}}, 6)...)
	})
}

func TestAChangeOfLevelIsSentInItsFrame(t *testing.T) {
	d := duel.New(t, duel.Lag(500, 100*ms), sprint.Plugin{})
	d.Input().Stick = duel.Forward
	for _, next := range []uint8{1, 2, 1, 0} {
		d.Play(0.103)
		want(d, next)
		d.Until(func() bool { return level(d) == next })
		saved := duel.Own[components.SavedMoves](d)
		require.Equal(t, saved.Newest, saved.Sent)
	}
}

func TestTheStickMustFollowTheView(t *testing.T) {
	for _, c := range []struct {
		limit, view float64
		level       uint8
	}{{0, 50, 1}, {0, -50, 1}, {0, 51, 0}, {0, -51, 0}, {0, 180, 0}, {45, 45, 1}, {180, 180, 1}} {
		d := sprinting(t, sprint.Plugin{MaxAngle: c.limit})
		d.Input().Yaw = c.view
		d.Play(0.1)
		require.Equal(t, c.level, level(d), "%+v", c)
		d.Agrees(0)
		require.Zero(t, level(d), "with no stick")
	}
}

func TestALevelThatDoesNotExistIsNeverGranted(t *testing.T) {
	d := sprinting(t, sprint.Plugin{Levels: []components.Gait{{Speed: 7, Acceleration: 20}}})
	require.InDelta(t, 7, d.Speed(), 0.01)
	for _, asked := range []uint8{2, 255} {
		want(d, asked)
		d.Play(1)
		require.Zero(t, duel.OnServer[sprint.State](d).Level)
		require.InDelta(t, 5, d.Speed(), 0.01)
	}
	d.Agrees(0)
}

func TestAJumpDoesNotEndIt(t *testing.T) {
	d := sprinting(t, sprint.Plugin{})
	stopped, landed := duel.Listen[sprint.Stopped](d), duel.Listen[systems.Landed](d)
	d.Input().Jump = true
	d.Play(1.5)
	require.Len(t, landed.Server, 1)
	stopped.AllWere(t)
}

func TestOnlyAFreeCharacterOnFootSprints(t *testing.T) {
	for _, hold := range []duel.Hold{{For: time.Second, Root: true}, {For: time.Second, Stun: true}} {
		d := sprinting(t, sprint.Plugin{}, duel.Hazards)
		duel.Apply(d, hold, systems.Acknowledged())
		d.Play(0.5)
		require.Zero(t, level(d))
		d.Play(1)
		require.EqualValues(t, 1, level(d))
		d.Agrees(0)
	}
	for _, mode := range []components.Mode{components.Flying, components.FirstCustomMode} {
		d := sprinting(t, sprint.Plugin{}, duel.Hazards)
		duel.Apply(d, duel.SetMode{Mode: mode}, systems.Acknowledged())
		d.Play(0.5)
		require.Zero(t, level(d))
	}

	pool := duel.Level(t, duel.Floor(100))
	pool.Level.Water = []collision.Volume{{Min: mgl64.Vec3{-9, -1, -90}, Max: mgl64.Vec3{9, 5, -10}}}
	d := sprinting(t, sprint.Plugin{}, pool)
	d.Play(1)
	require.Equal(t, components.Swimming, d.Body().Mode)
	require.Zero(t, level(d))
}

func TestAVetoedLevelFallsToTheNextDown(t *testing.T) {
	// Level 2 ends at z = -20 by one rule, and all sprinting at -40 by another.
	for _, name := range []string{"built before sprint", "was built after it"} {
		other := ecs.Func(name, func(app *ecs.App) error {
			sprint.Veto(app, func(m *systems.Move, level uint8) bool { return level == 2 && m.State.Position[2] < -20 })
			sprint.Veto(app, func(m *systems.Move, _ uint8) bool { return m.State.Position[2] < -40 })
			return nil
		})
		d := sprinting(t, sprint.Plugin{}, other)
		want(d, 2)
		for i, z := range []float64{-15, -30, -45} {
			d.Until(func() bool { return d.Body().Position[2] < z })
			require.EqualValues(t, 2-i, level(d))
		}
		d.Agrees(0)
	}
}

func TestABadValueIsNamed(t *testing.T) {
	duel.Refuses(t, sprint.Plugin{MaxAngle: 181}, "MaxAngle is 181")
	duel.Refuses(t, sprint.Plugin{MaxAngle: math.NaN()}, "MaxAngle is NaN")
	duel.Refuses(t, sprint.Plugin{Levels: []components.Gait{{Speed: 9}}}, "Levels[0].Acceleration is 0")
	duel.Refuses(t, sprint.Plugin{Levels: make([]components.Gait, 256)}, "256 Levels")
}

func TestASprintNeverSlowsAFastRunner(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Gait.Speed = 10
	d := duel.New(t, duel.Lag(60, 0), sprint.Plugin{}, systems.Movement{Settings: &settings})
	d.Input().Stick = duel.Forward
	for level, speed := range []float64{10, 10, 11} {
		duel.Own[sprint.Input](d).Level = uint8(level)
		d.Play(1)
		require.InDelta(t, speed, d.Speed(), 0.001)
	}
	d.Agrees(0)
}
