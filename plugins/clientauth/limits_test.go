package clientauth_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/systems"
)

func TestTheAcceptDistanceIsForATickHoweverManyPacketsArrive(t *testing.T) {
	d := duel.New(t, duel.Lag(240, 100*ms), clientauth.Plugin{})
	hop := largestHop(d)
	grant(t, d, clientauth.Default)
	d.Owner.Link.Stall(200 * ms)
	d.Body().Position[0] = 4
	d.Play(1)
	require.InDelta(t, 0.35, *hop, 1e-9)
}

func TestOneBudgetServesAChainOfGrants(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, clientauth.Plugin{})
		drift(d, mgl64.Vec3{8, 0, 0})
		for range 6 {
			grant(t, d, clientauth.Default)
			d.Play(1)
		}
		require.InDelta(t, 0, status(t, d).Budget, 1e-6)
		require.LessOrEqual(t, d.ServerBody().Position[0], 5+1e-6)
		require.Greater(t, d.ServerBody().Position[0], 1.0)

		d.Owner.BeforeFrame = nil
		d.Play(0.2 + 1)
		require.InDelta(t, 2, status(t, d).Budget, 0.04)
		grant(t, d, clientauth.Default)
		d.Play(1)
		require.InDelta(t, 2, status(t, d).Budget, 0.04, "nothing refills under a grant")
		d.Play(2)
		require.Equal(t, clientauth.Status{Budget: 5, AirBudget: 1}, status(t, d))
	})
}

func TestNeitherShiftCrossesAWall(t *testing.T) {
	wall := collision.Box(mgl64.Vec3{1, 0, -20}, mgl64.Vec3{1.02, 5, 20})
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, clientauth.Plugin{}, duel.Level(t, duel.Floor(100), wall))
		furthest := 0.0
		d.EachTick(func() { furthest = max(furthest, d.ServerBody().Position[0]) })
		grant(t, d, clientauth.Default)
		d.Body().Position[0] = 1.5
		d.Agrees(8)
		require.InDelta(t, 0.5, furthest, 0.161)
		for _, correction := range d.Owner.Corrections {
			require.LessOrEqual(t, correction.To[0], 0.661)
		}
	})
}

func TestFlyingUpwardsGainsTheAirBudgetAtMost(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		for _, jump := range []bool{false, true} {
			d := duel.New(t, link, clientauth.Plugin{})
			highest := 0.0
			d.EachTick(func() { highest = max(highest, d.ServerBody().Position[1]) })
			d.Input().Jump = jump
			drift(d, mgl64.Vec3{0, 10, 0})
			for range 3 {
				grant(t, d, clientauth.Default)
				d.Play(1)
			}
			if jump {
				require.InDelta(t, 1.5, highest, 0.42, "a jump is 0.9 m")
				require.InDelta(t, 0, status(t, d).AirBudget, 0.01)
			} else {
				require.Less(t, highest, 0.02)
			}
		}
	})
}

func TestLeavingALedgeDrawsOnTheAirBudget(t *testing.T) {
	for _, air := range []float64{0, 1} {
		d := duel.New(t, lagged, clientauth.Plugin{AirBudget: &air}, duel.Level(t, duel.Floor(1)))
		grant(t, d, clientauth.Default)
		drift(d, mgl64.Vec3{10, 0, 0})
		d.Play(1)
		require.Equal(t, air == 0, d.ServerBody().Grounded())
		require.InDelta(t, 0, status(t, d).AirBudget, 0.01)
		require.Less(t, d.ServerBody().Position[0], 1.34+air)
	}
}

func TestTheOwnersShiftIsBoundedToo(t *testing.T) {
	corrected := func(plugin clientauth.Plugin, effect func(*duel.Duel)) mgl64.Vec3 {
		d := duel.New(t, duel.Lag(60, 300*ms), plugin, duel.Hazards)
		d.Input().Stick = duel.Forward
		d.Play(1)
		effect(d)
		d.Until(func() bool { return len(d.Owner.Corrections) > 0 })
		d.Agrees(6)
		return d.Owner.Corrections[0].To
	}
	kept := func(plugin clientauth.Plugin, effect func(*duel.Duel, systems.Delivery)) float64 {
		with := corrected(plugin, func(d *duel.Duel) { effect(d, clientauth.Delivery(clientauth.Default)) })
		return with.Sub(corrected(plugin, func(d *duel.Duel) { effect(d, systems.Immediate()) })).Len()
	}
	require.InDelta(t, 0.5, kept(clientauth.Plugin{Budget: 0.5}, func(d *duel.Duel, how systems.Delivery) { duel.Apply(d, root, how) }), 0.001)
	require.InDelta(t, 1, kept(clientauth.Plugin{}, func(d *duel.Duel, how systems.Delivery) {
		duel.Apply(d, duel.Throw{Velocity: mgl64.Vec3{10, 4, 0}}, how)
	}), 0.005)
}

func TestRejectionsAreSpacedOut(t *testing.T) {
	d := duel.New(t, lagged, clientauth.Plugin{})
	rejected := duel.Listen[clientauth.Rejected](d)
	require.NoError(t, clientauth.GrantFor(d.App, d.Owner.OnServer(), clientauth.Default, time.Minute))
	d.Owner.BeforeFrame = func(time.Duration) { d.Body().Position[0] = 50 }
	d.Play(3.5)
	require.Len(t, rejected.Server, 4)
	require.Zero(t, d.ServerBody().Position[0])
}
