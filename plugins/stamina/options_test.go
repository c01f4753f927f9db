package stamina_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

func TestDrainedScalesAccelerationAndBraking(t *testing.T) {
	settings := components.DefaultSettings()
	settings.BrakingFriction = 0
	plugin := stamina.Plugin{DrainedRegain: new(0.0), DrainedAcceleration: new(0.5), DrainedBraking: new(0.25)}
	d := duel.New(t, duel.Rough(100, 150*time.Millisecond), plugin, systems.Movement{Settings: &settings})
	for _, c := range []struct{ stamina, acceleration, braking float64 }{{0, 8, 4.2}, {100, 16, 16.8}} {
		duel.Apply(d, stamina.Set{Value: c.stamina}, systems.Acknowledged())
		d.Play(1)
		d.Input().Stick = duel.Forward
		d.Play(0.1)
		require.InDelta(t, c.acceleration, d.Speed()/0.1, 0.001)
		d.Play(1)
		d.Input().Stick = duel.Still
		d.Play(0.1)
		require.InDelta(t, c.braking, (5-d.Speed())/0.1, 0.001)
		d.Agrees(0)
	}
}

func TestAHeldSprintCostsNothingAndResumesBelowTheStartingShare(t *testing.T) {
	plugin := stamina.Plugin{SprintShare: new(0.9), Regain: new(0.0)}
	d := duel.New(t, duel.Rough(144, 150*time.Millisecond), plugin, sprint.Plugin{HoldOutsideAngle: true})
	duel.Own[sprint.Input](d).Level = 1
	d.Input().Stick = duel.Forward
	d.Play(1)
	d.Input().Stick = duel.East
	d.Play(1)
	require.InDelta(t, 66, duel.Own[stamina.State](d).Value, 0.5)
	d.Input().Stick = duel.Forward
	d.Play(1)
	require.InDelta(t, 8.6, d.Speed(), 0.001)
	d.Agrees(0)
}

func TestABadDrainedScaleIsNamed(t *testing.T) {
	duel.Refuses(t, stamina.Plugin{DrainedAcceleration: new(-1.0)}, "DrainedAcceleration is -1")
	duel.Refuses(t, stamina.Plugin{DrainedBraking: new(101.0)}, "DrainedBraking is 101")
}

func TestTheOptionsPassTheKit(t *testing.T) {
	plugin := stamina.Plugin{Max: 10, DrainedAcceleration: new(0.5), DrainedBraking: new(0.25)}
	plugintest.Check(t, plugin, plugintest.With(sprint.Plugin{HoldOutsideAngle: true}))
}
