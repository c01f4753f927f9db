package clientauth_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
)

func TestTheSystemExpiresAndRefillsAStack(t *testing.T) {
	d := duel.New(t, lagged, clientauth.Plugin{})
	// Unlike StatusOf, reading the component updates nothing.
	read := func() clientauth.Status { return ecs.Get[clientauth.Stack](d.App, d.Owner.OnServer()).Status() }
	d.Play(0.1)
	rested := clientauth.Status{Budget: 5, AirBudget: 1}
	require.Equal(t, rested, read())

	grant(t, d, clientauth.Default)
	require.NoError(t, clientauth.GrantFor(d.App, d.Owner.OnServer(), clientauth.Snare, 500*ms))
	require.Equal(t, 2, read().Grants)
	d.Body().Position[0] += 0.3
	d.Play(0.6)
	require.Equal(t, 1, read().Grants)
	require.InDelta(t, 4.7, read().Budget, 0.001)
	require.Zero(t, ecs.Get[clientauth.Stack](d.Owner.App, d.Owner.Character()).Status())

	d.Play(0.7)
	require.Zero(t, read().Grants)
	require.InDelta(t, 4.9, read().Budget, 0.07)
	d.Play(0.2)
	require.Equal(t, rested, read())
}
