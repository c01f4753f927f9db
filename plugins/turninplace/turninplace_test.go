package turninplace_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

var lagged = duel.Lag(200, 150*ms)

func own(d *duel.Duel) *turninplace.State { return duel.Own[turninplace.State](d) }

func in(d *duel.Duel, phase turninplace.Phase) func() bool {
	return func() bool { return own(d).Phase == phase }
}

func facing(f components.Facing) systems.Movement {
	settings := components.DefaultSettings()
	settings.Facing = f
	return systems.Movement{Settings: &settings}
}

func TestATurnIsWholeAtAnyFrameRate(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, turninplace.Plugin{})
		started, ended := duel.Listen[turninplace.Started](d), duel.Listen[turninplace.Ended](d)
		d.Input().Yaw = 90
		d.Play(0.35)
		require.InDelta(t, 45, d.Body().Yaw, 200*max(1/link.FPS, 0.017))
		d.Agrees(0)
		require.InDelta(t, 90, d.Body().Yaw, 1e-9)
		require.InDelta(t, 90, duel.OnProxy[components.Movement](d).Yaw, 0.01)
		require.Equal(t, *own(d), *duel.OnServer[turninplace.State](d))
		started.AllWere(t, turninplace.Started{Step: 1, Left: true})
		ended.AllWere(t, turninplace.Ended{})
	})
}

func TestASmallLookLeavesTheFeetUntilTheCharacterWalks(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, turninplace.Plugin{})
		d.Input().Yaw = -59.9
		d.Play(1.5)
		require.Zero(t, d.ServerBody().Yaw)
		require.InDelta(t, -59.9, duel.OnProxy[turninplace.State](d).Offset, 0.012)
		d.Input().Stick = duel.East
		d.Play(0.1)
		require.InDelta(t, -18, d.Body().Yaw, 180/link.FPS+0.1, "the offset blends, and does not snap")
		d.Play(0.9)
		require.Zero(t, own(d).Offset)
		require.Equal(t, d.Body().ViewYaw, d.Body().Yaw)
		d.Agrees(0)
	})
}

func TestTheStepThatIsChosen(t *testing.T) {
	for _, c := range []struct {
		plugin       turninplace.Plugin
		look, turned float64
	}{
		{turninplace.Plugin{}, 60, 60},
		{turninplace.Plugin{}, -89.4, -60},
		{turninplace.Plugin{}, -89.5, -90},
		{turninplace.Plugin{}, 134, 90},
		{turninplace.Plugin{}, 170, 35 + 90},
		{turninplace.Plugin{Clamp: 180}, 179.6, 180},
		{turninplace.Plugin{StartAngle: 45}, 50, 60},
		{turninplace.Plugin{Bias: 10}, 80, 90},
		{turninplace.Plugin{Nearest: true}, 74, 60},
		{turninplace.Plugin{Nearest: true}, 76, 90},
		{turninplace.Plugin{Tolerance: new(0.0)}, 89.9, 60},
	} {
		d := duel.New(t, lagged, c.plugin)
		d.Input().Yaw = c.look
		d.Agrees(0)
		require.InDelta(t, 0, exact.Turn(c.turned, d.Body().Yaw), 0.01, "looking at %v", c.look)
	}
}

func TestTheClampDragsTheBody(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		for _, rate := range []float64{600, -1500} {
			d := duel.New(t, link, turninplace.Plugin{})
			largest, yaw := 0.0, 0.0
			d.Owner.BeforeFrame = func(dt time.Duration) { d.Input().Yaw += rate * dt.Seconds() }
			d.Owner.AfterFrame = func(time.Duration) {
				require.GreaterOrEqual(t, exact.Turn(yaw, d.Body().Yaw)/rate, 0.0, "the body swung back")
				require.InDelta(t, exact.Turn(d.Body().Yaw, d.Body().ViewYaw), own(d).Offset, 1e-9)
				largest, yaw = max(largest, math.Abs(own(d).Offset)), d.Body().Yaw
			}
			d.Play(2.5)
			d.Agrees(0)
			require.InDelta(t, 134, largest, 1.001)
		}
	})
}

func TestPlayRates(t *testing.T) {
	for _, c := range []struct{ look, then, rate float64 }{{100, 100, 1}, {140, 140, 1.3}, {100, -30, 1.7}} {
		d := duel.New(t, lagged, turninplace.Plugin{})
		d.Input().Yaw = c.look
		d.Until(in(d, turninplace.Turning))
		d.Input().Yaw = c.then
		took := d.Until(func() bool { return duel.OnProxy[turninplace.State](d).Rate == c.rate })
		require.Equal(t, c.rate, own(d).Rate)
		took += d.Until(in(d, turninplace.Recovering))
		require.InDelta(t, 0.7/c.rate, took, 0.02)
		d.Agrees(0)
	}
}

func TestANewTurnCutsTheRecoveryShort(t *testing.T) {
	d := duel.New(t, lagged, turninplace.Plugin{})
	d.Input().Yaw = 60
	d.Until(in(d, turninplace.Recovering))
	d.Input().Yaw = 125
	require.Less(t, d.Until(in(d, turninplace.Turning)), 0.01)
	d.Until(in(d, turninplace.Recovering))
	require.InDelta(t, 0.3, d.Until(in(d, turninplace.Idle)), 0.01)
	d.Agrees(0)
}

func TestABakedCurveIsFollowed(t *testing.T) {
	baked := turninplace.Step{Angle: 90, Curve: []turninplace.Key{
		{Time: 0, Remaining: 88}, {Time: 200 * ms, Remaining: 88}, {Time: 400 * ms, Remaining: -2}, {Time: 500 * ms, Remaining: 0},
	}}
	d := duel.New(t, duel.Lag(50, 100*ms), turninplace.Plugin{Steps: []turninplace.Step{baked}})
	d.Input().Yaw = -100
	for _, yaw := range []float64{0, 0, -45, -90, -88} {
		d.Play(0.1)
		require.InDelta(t, yaw, d.Body().Yaw, 1e-9)
	}
	require.Equal(t, turninplace.Idle, own(d).Phase)
	d.Agrees(0)
}

func TestMovingInterruptsATurn(t *testing.T) {
	for _, move := range []components.Input{{Yaw: 90, Stick: duel.East}, {Yaw: 90, Jump: true}} {
		d := duel.New(t, lagged, turninplace.Plugin{})
		ended := duel.Listen[turninplace.Ended](d)
		d.Input().Yaw = 90
		d.Play(0.2)
		*d.Input() = move
		d.Play(0.8)
		require.Equal(t, 90.0, d.Body().Yaw)
		d.Agrees(0)
		ended.AllWere(t, turninplace.Ended{Interrupted: true})
	}
}

func TestLocksAndPauses(t *testing.T) {
	always := func(rule turninplace.Rule) turninplace.Plugin {
		return turninplace.Plugin{Decide: func(*systems.Move, turninplace.Rule) turninplace.Rule { return rule }}
	}
	for name, c := range map[string]struct {
		plugin    turninplace.Plugin
		hold      duel.Hold
		look, yaw float64
	}{
		"a stun locks":            {always(turninplace.Free), duel.Hold{Stun: true}, 170, 0},
		"a root does not":         {turninplace.Plugin{}, duel.Hold{Root: true}, 100, 90},
		"a forced move pauses":    {turninplace.Plugin{}, duel.Hold{Push: true}, 40, 40},
		"unless the game says no": {always(turninplace.Free), duel.Hold{Push: true}, 40, 0},
		"the game locks":          {always(turninplace.Locked), duel.Hold{}, 170, 0},
		"the game pauses":         {always(turninplace.Paused), duel.Hold{}, 40, 40},
	} {
		d := duel.New(t, lagged, c.plugin, duel.Hazards)
		c.hold.For = 2 * time.Second
		duel.Apply(d, c.hold, systems.Acknowledged())
		d.Play(0.3)
		d.Input().Yaw = c.look
		d.Play(1.5)
		require.InDelta(t, c.yaw, d.ServerBody().Yaw, 0.01, name)
		require.InDelta(t, c.look-c.yaw, own(d).Offset, 0.01, name)
		d.Agrees(0)
	}
}

func TestTurningToTheViewNeverSnaps(t *testing.T) {
	d := duel.New(t, duel.Lag(50, 100*ms), turninplace.Plugin{}, facing(components.TurnToView))
	d.Input().Yaw = 175
	d.Play(0.02)
	require.InDelta(t, 10, d.Body().Yaw, 0.5)
	d.Play(0.06)
	require.LessOrEqual(t, own(d).Offset, 135.0)
	d.Play(2)
	standing := d.Body().Yaw
	require.Greater(t, own(d).Offset, 30.0)
	d.Input().Stick = duel.East
	d.Play(0.04)
	require.InDelta(t, standing+20, d.Body().Yaw, 1e-9)
	d.Agrees(0)
}

func TestFacingMovementFinishesATapInSteps(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, turninplace.Plugin{}, facing(components.TurnToMovement), duel.Hazards)
		started := duel.Listen[turninplace.Started](d)
		d.Input().Yaw = 120
		d.Play(0.5)
		require.Equal(t, turninplace.State{}, *own(d), "the view is no target")

		d.Input().Stick = duel.East
		d.Until(func() bool { return d.Body().Yaw != 0 })
		d.Agrees(0)
		require.InDelta(t, -60-500/link.FPS, d.Body().Yaw, 0.2)
		require.InDelta(t, -90, d.Body().Yaw+own(d).Offset, 1e-9)

		d.Input().Stick = duel.East
		d.Play(0.2)
		require.InDelta(t, -90, d.Body().Yaw, 1e-9)
		duel.Apply(d, duel.Hold{For: 2 * time.Second, Root: true}, systems.Acknowledged())
		d.Play(0.5)
		d.Input().Stick = duel.East.Mul(-1)
		d.Play(0.1)
		require.Greater(t, math.Abs(own(d).Offset), 160.0, "there is no clamp")
		d.Agrees(0)
		require.InDelta(t, 90, d.Body().Yaw, 1e-9)
		require.Equal(t, []uint8{0, 2}, []uint8{started.Proxy[0].Step, started.Proxy[1].Step})
	})
}

func TestAnyStateIsSurvived(t *testing.T) {
	for _, state := range []turninplace.State{
		{Offset: math.NaN(), Phase: 200, Step: 200, Count: 255},
		{Offset: math.Inf(1), Phase: turninplace.Turning, Time: math.MaxInt64},
		{Phase: turninplace.Recovering, Time: math.MinInt64},
	} {
		d := duel.New(t, lagged, turninplace.Plugin{}, facing(components.TurnToMovement))
		*duel.OnServer[turninplace.State](d) = state
		d.Agrees(1)
		require.Zero(t, d.Body().Yaw)
		require.Equal(t, turninplace.Idle, own(d).Phase)
	}
}

func TestABadValueIsNamed(t *testing.T) {
	steps := func(steps ...turninplace.Step) turninplace.Plugin { return turninplace.Plugin{Steps: steps} }
	good := turninplace.Eased(90, time.Second, 0)
	duel.Refuses(t, turninplace.Plugin{Clamp: 50}, "Clamp is 50, want 60 to 180")
	duel.Refuses(t, turninplace.Plugin{Bias: math.NaN()}, "Bias is NaN")
	duel.Refuses(t, turninplace.Plugin{BlendTime: -1}, "BlendTime")
	duel.Refuses(t, steps(good, good), "Steps[1].Angle is 90")
	duel.Refuses(t, steps(slices.Repeat([]turninplace.Step{good}, 17)...), "Steps is 17")
	duel.Refuses(t, steps(turninplace.Step{Angle: 90}), "Steps[0].Curve must")
	duel.Refuses(t, steps(turninplace.Eased(90, 0, 0)), "Steps[0].Curve[1].Time is 0s")
	duel.Refuses(t, steps(turninplace.Step{Angle: 90, Curve: []turninplace.Key{{Time: 0, Remaining: -90}, {Time: ms, Remaining: 0}}}), "Curve[0].Remaining is -90")
}
