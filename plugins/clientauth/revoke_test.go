package clientauth_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/systems"
)

func TestRevokingEndsOneSourcesGrants(t *testing.T) {
	d := duel.New(t, lagged, sources)
	for _, source := range []clientauth.Source{clientauth.Snare, "tight", clientauth.Snare} {
		grant(t, d, source)
	}
	require.NoError(t, clientauth.Revoke(d.App, d.Owner.OnServer(), clientauth.Snare))
	require.Equal(t, clientauth.Status{Grants: 1, Accept: 0.15, Reject: 1, Budget: 5, AirBudget: 1}, status(t, d))

	require.NoError(t, clientauth.Revoke(d.App, d.Owner.OnServer(), "tight"))
	d.Body().Position[0] = 0.1
	d.Agrees(1)
	require.Zero(t, d.ServerBody().Position[0])
}

func TestTheBudgetRefillsFromTheMomentOfRevoking(t *testing.T) {
	d := duel.New(t, lagged, sources)
	e := d.Owner.OnServer()
	require.NoError(t, clientauth.GrantFor(d.App, e, clientauth.Default, time.Minute))
	d.Body().Position[0] = 3
	d.Play(1)
	left := status(t, d).Budget
	require.Less(t, left, 4.0)
	for _, refilled := range []float64{0, 0.5} {
		require.NoError(t, clientauth.Revoke(d.App, e, clientauth.Default))
		require.InDelta(t, left+refilled, status(t, d).Budget, 0.04)
		d.Play(0.25)
	}
}

func TestASwitchEndsGrantsAndRefusesNewOnes(t *testing.T) {
	for name, flip := range map[string]func(d *duel.Duel, on bool) error{
		"all":    func(d *duel.Duel, on bool) error { return clientauth.SetEnabled(d.App, on) },
		"source": func(d *duel.Duel, on bool) error { return clientauth.SetSourceEnabled(d.App, clientauth.Snare, on) },
		"character": func(d *duel.Duel, on bool) error {
			return clientauth.SetCharacterEnabled(d.App, d.Owner.OnServer(), on)
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := duel.New(t, duel.Rough(60, 150*ms), sources, duel.Hazards)
			grant(t, d, clientauth.Snare)
			require.NoError(t, flip(d, false))
			require.NoError(t, d.Server.Respawn(d.Owner.OnServer(), mgl64.Vec3{}, 0))
			grant(t, d, clientauth.Snare)
			require.Zero(t, status(t, d).Grants)
			d.Play(1)

			pulled := pullBack(d, duel.Forward)
			d.Play(1)
			duel.Apply(d, root, clientauth.Delivery(clientauth.Snare))
			d.Play(0.6)
			require.Zero(t, d.Speed(), "the effect runs all the same")
			require.Greater(t, *pulled, 0.4)

			require.NoError(t, flip(d, true))
			grant(t, d, clientauth.Snare)
			require.Equal(t, 1, status(t, d).Grants)
		})
	}
}

func TestASwitchLeavesTheRestAlone(t *testing.T) {
	d := duel.New(t, lagged, sources)
	other, err := d.Server.Spawn(mgl64.Vec3{}, 0)
	require.NoError(t, err)
	grant(t, d, "tight")
	require.NoError(t, clientauth.SetSourceEnabled(d.App, clientauth.Snare, false))
	require.NoError(t, clientauth.SetCharacterEnabled(d.App, other, false))
	require.NoError(t, clientauth.SetEnabled(d.App, true))
	grant(t, d, clientauth.Default)
	grant(t, d, clientauth.Snare)
	require.Equal(t, 2, status(t, d).Grants)
}

func TestABadRevocationIsNamed(t *testing.T) {
	d := duel.New(t, lagged, sources)
	require.ErrorContains(t, clientauth.Revoke(d.App, d.Owner.OnServer(), "snair"), `source "snair" is not one of`)
	require.ErrorContains(t, clientauth.SetSourceEnabled(d.App, "snair", false), `source "snair" is not one of`)
	require.ErrorContains(t, clientauth.SetCharacterEnabled(d.App, ecs.Entity{}, false), "not a character")
	require.ErrorContains(t, clientauth.SetEnabled(d.Owner.App, false), "only the server")
	require.ErrorContains(t, clientauth.SetSourceEnabled(duel.New(t, lagged).App, clientauth.Snare, false), "no clientauth.Plugin")
}

func TestAServerCanStartWithAuthorityOff(t *testing.T) {
	server := &systems.Server{}
	app, err := ecs.New(clientauth.Plugin{}, server)
	require.NoError(t, err)
	require.NoError(t, clientauth.SetEnabled(app, false))
	e, err := server.Spawn(mgl64.Vec3{}, 0)
	require.NoError(t, err)
	require.NoError(t, clientauth.Grant(app, e, clientauth.Default))
	require.Zero(t, ecs.Get[clientauth.Stack](app, e).Status().Grants)
}
