package gait_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

func TestEachGaitHasItsSpeedAimingOrNot(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, gait.Plugin{})
		d.Input().Stick = duel.Forward
		for g, speed := range []float64{gait.Run: 5, gait.Stroll: 1.2, gait.Walk: 2.6, gait.Strafe: 4} {
			for i, scale := range []float64{1, 0.333} {
				*duel.Own[gait.Input](d) = gait.Input{Gait: gait.Gait(g), Aim: i == 1}
				d.Play(1)
				require.InDelta(t, speed*scale, d.ServerBody().Velocity.Len(), 0.001)
				require.Equal(t, gait.State{Gait: gait.Gait(g), Aiming: i == 1}, *duel.OnProxy[gait.State](d))
			}
		}
		d.Agrees(0)
	})
}

func TestAccelerationAndBraking(t *testing.T) {
	settings := components.DefaultSettings()
	settings.BrakingFriction = 0
	for _, c := range []struct {
		input                 gait.Input
		acceleration, braking float64
	}{
		{gait.Input{Gait: gait.Stroll}, 5.12, 5.12},
		{gait.Input{Gait: gait.Walk}, 13, 5.12},
		{gait.Input{Gait: gait.Strafe}, 10.24, 5.12},
		{gait.Input{Aim: true}, 16 * 0.666, 16.8 * 0.75},
	} {
		d := duel.New(t, duel.Lag(100, 0), gait.Plugin{}, systems.Movement{Settings: &settings})
		*duel.Own[gait.Input](d), d.Input().Stick = c.input, duel.Forward
		d.Play(0.1)
		require.InDelta(t, c.acceleration, d.Speed()/0.1, 0.001, "%v", c.input)
		d.Play(1)
		top := d.Speed()
		d.Input().Stick = duel.Still
		d.Play(0.1)
		require.InDelta(t, c.braking, (top-d.Speed())/0.1, 0.001, "%v", c.input)
	}
}

func TestASprintReplacesAGaitUnlessAiming(t *testing.T) {
	for plugin, aiming := range map[gait.Plugin]float64{{}: 2.6 * 0.333, {SprintWhileAiming: true, AimSpeed: new(0.5)}: 4.3} {
		d := duel.New(t, duel.Rough(144, 100*ms), plugin, sprint.Plugin{})
		d.Input().Stick, duel.Own[sprint.Input](d).Level, duel.Own[gait.Input](d).Gait = duel.Forward, 1, gait.Walk
		d.Play(1)
		require.InDelta(t, 8.6, d.Speed(), 0.001)
		duel.Own[gait.Input](d).Aim = true
		d.Play(1)
		require.InDelta(t, aiming, d.Speed(), 0.001)
		d.Agrees(0)
	}
}

func TestAStunEndsAimingAndKeepsTheGait(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 100*ms), gait.Plugin{}, duel.Hazards)
	*duel.Own[gait.Input](d) = gait.Input{Gait: gait.Stroll, Aim: true}
	d.Play(0.2)
	duel.Apply(d, duel.Hold{For: time.Second, Stun: true}, systems.Acknowledged())
	d.Play(0.6)
	require.Equal(t, gait.State{Gait: gait.Stroll}, *duel.OnProxy[gait.State](d))
	d.Agrees(0)
	require.True(t, duel.Own[gait.State](d).Aiming)
}

func TestABadValueIsNamed(t *testing.T) {
	duel.Refuses(t, gait.Plugin{Walk: components.Gait{Speed: -1}}, "Walk.Speed is -1")
	duel.Refuses(t, gait.Plugin{AimBraking: new(math.Inf(1))}, "AimBraking is +Inf")
}

func TestNoGaitHurriesASlowCharacter(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Gait.Speed = 2
	fast := components.Gait{Speed: 7, Acceleration: 20, Braking: 20}
	d := duel.New(t, duel.Lag(60, 50*ms), gait.Plugin{Strafe: fast}, systems.Movement{Settings: &settings})
	d.Input().Stick = duel.Forward
	for g, speed := range []float64{gait.Run: 2, gait.Stroll: 1.2, gait.Walk: 2, gait.Strafe: 2} {
		duel.Own[gait.Input](d).Gait = gait.Gait(g)
		d.Play(1)
		require.InDelta(t, speed, d.Speed(), 0.001)
	}
	d.Agrees(0)
}
