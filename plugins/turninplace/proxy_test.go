package turninplace_test

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

func TestTheProxyTurnsSmoothly(t *testing.T) {
	link := duel.Lag(144, 200*ms)
	link.Jitter = 20 * ms
	d := duel.New(t, link, turninplace.Plugin{})
	var owner, proxy, ownerYaw, proxyYaw float64
	d.Observer.AfterFrame = func(time.Duration) {
		seen := duel.OnProxy[components.Movement](d).Yaw
		require.GreaterOrEqual(t, seen, proxyYaw-0.02)
		owner, ownerYaw = max(owner, d.Body().Yaw-ownerYaw), d.Body().Yaw
		proxy, proxyYaw = max(proxy, seen-proxyYaw), seen
	}
	d.Input().Yaw = 100
	d.Play(2)
	require.Less(t, proxy/owner, 1.25)
	require.InDelta(t, 90, proxyYaw, 0.01)
}

func TestTheProxyKeepsTimeWithItsBody(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 150*ms), turninplace.Plugin{})
	step := turninplace.Eased(90, 700*ms, 0)
	var phases []turninplace.Phase
	d.Observer.AfterFrame = func(time.Duration) {
		s, yaw := duel.OnProxy[turninplace.State](d), duel.OnProxy[components.Movement](d).Yaw
		if phases = append(phases, s.Phase); s.Phase == turninplace.Turning {
			key := step.Curve[slices.IndexFunc(step.Curve, func(k turninplace.Key) bool { return k.Remaining <= 90+yaw+0.01 })]
			require.InDelta(t, key.Time.Seconds(), s.Time.Seconds(), 0.08, "one snapshot and one key")
			require.Equal(t, []any{uint8(1), false, 1.0}, []any{s.Step, s.Left, s.Rate})
		}
	}
	d.Input().Yaw = -90
	d.Play(2)
	require.Equal(t, []turninplace.Phase{turninplace.Idle, turninplace.Turning, turninplace.Recovering, turninplace.Idle}, slices.Compact(phases))
}

func TestTheProxyRestartsForEachOfManyLikeTurns(t *testing.T) {
	d := duel.New(t, duel.Lag(240, 150*ms), turninplace.Plugin{})
	started, restarts := duel.Listen[turninplace.Started](d), 0
	d.Owner.BeforeFrame = func(dt time.Duration) { d.Input().Yaw += 400 * dt.Seconds() }
	d.Observer.AfterFrame = func(time.Duration) {
		if s := duel.OnProxy[turninplace.State](d); s.Phase == turninplace.Turning && s.Time == 0 {
			restarts++
		}
	}
	d.Play(4)
	d.Agrees(0)
	require.Greater(t, restarts, 5)
	require.Len(t, started.Owner, restarts)
}

func TestALateJoinerStartsInMidTurn(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 100*ms), turninplace.Plugin{Steps: []turninplace.Step{turninplace.Eased(90, 4*time.Second, 0)}})
	d.Input().Yaw = 90
	d.Play(1.5)
	late := d.Watch()
	d.Play(0.5)
	seen := ecs.Get[turninplace.State](late.App, late.Sees(d.Owner.OnServer()))
	require.Equal(t, turninplace.Turning, seen.Phase)
	require.InDelta(t, duel.OnProxy[turninplace.State](d).Time.Seconds(), seen.Time.Seconds(), 0.1)
}

func TestTheOffsetIsAComponentInEveryWorld(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 100*ms), turninplace.Plugin{})
	d.Input().Yaw = 40
	d.Play(1)
	for name, app := range map[string]*ecs.App{"server": d.App, "owner": d.Owner.App, "observer": d.Observer.App} {
		var offsets []float64
		ecs.Each(app, func(_ ecs.Entity, s *turninplace.State) { offsets = append(offsets, s.Offset) })
		require.Len(t, offsets, 1, name)
		require.InDelta(t, 40, offsets[0], 0.01, name)
	}
}

func TestAFrameAllocatesNothing(t *testing.T) {
	server := &systems.Server{}
	app, err := ecs.New(turninplace.Plugin{}, server)
	require.NoError(t, err)
	e, err := server.Spawn(mgl64.Vec3{}, 0)
	require.NoError(t, err)
	require.Zero(t, testing.AllocsPerRun(300, func() {
		ecs.Get[components.Input](app, e).Yaw += 3
		err = app.Update(16 * ms)
	}))
	require.NoError(t, err)
}
