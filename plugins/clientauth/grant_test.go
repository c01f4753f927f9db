package clientauth_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/systems"
)

var sources = clientauth.Plugin{Sources: map[clientauth.Source]clientauth.Terms{
	"tight": {Accept: 0.15, Reject: 1},
	"best":  {Accept: 0.1, Priority: new(0), Duration: 300 * ms},
}}

func TestEqualPrioritiesAverageAndABetterOneWins(t *testing.T) {
	for _, c := range []struct {
		granted    []clientauth.Source
		shove, hop float64
	}{
		{[]clientauth.Source{clientauth.Default, "tight"}, 2.9, 0.25},
		{[]clientauth.Source{clientauth.Default, "tight"}, 3.1, 0},
		{[]clientauth.Source{"tight", clientauth.Snare, "tight"}, 4, 0.35},
		{[]clientauth.Source{"best", clientauth.Snare}, 4, 0.1},
	} {
		d := duel.New(t, lagged, sources)
		hop := largestHop(d)
		for _, source := range c.granted {
			grant(t, d, source)
		}
		d.Body().Position[0] = c.shove
		d.Play(0.12)
		require.InDelta(t, c.hop, *hop, 1e-9, "%+v", c)
	}
}

func TestGrantsExpireByTheServersClock(t *testing.T) {
	d := duel.New(t, lagged, sources, duel.Hazards)
	d.Owner.Freeze(time.Minute)
	grant(t, d, "best")
	grant(t, d, "tight")
	duel.Apply(d, root, clientauth.DeliveryFor(clientauth.Default, 2*time.Second))
	for i, stage := range []struct{ accept, seconds float64 }{{0.1, 0.3}, {0.25, 0.9}, {0.35, 0.8}} {
		require.InDelta(t, stage.accept, status(t, d).Accept, 1e-9)
		require.InDelta(t, stage.seconds, d.Until(func() bool { return status(t, d).Grants < 3-i }), 0.02)
	}
}

func TestAFullStackDropsItsOldest(t *testing.T) {
	d := duel.New(t, lagged, sources)
	grant(t, d, "best")
	for range 8 {
		require.Equal(t, 0.1, status(t, d).Accept)
		grant(t, d, clientauth.Default)
	}
	require.InDelta(t, 0.35, status(t, d).Accept, 1e-9)
	require.Equal(t, 8, status(t, d).Grants)
}

func TestAGrantThatCannotBeMadeSaysWhy(t *testing.T) {
	d := duel.New(t, lagged, clientauth.Plugin{}, duel.Hazards)
	e := d.Owner.OnServer()
	require.ErrorContains(t, systems.Apply(d.App, e, root, clientauth.Delivery("sanre")), `"sanre" is not one of ["default" "snare"]`)
	require.Zero(t, *duel.OnServer[duel.Hold](d), "the effect is not applied")
	require.ErrorContains(t, clientauth.GrantFor(d.App, e, clientauth.Default, -time.Second), "duration is -1s")
	require.ErrorContains(t, clientauth.Grant(d.App, ecs.Entity{}, clientauth.Default), "not a character")
	require.ErrorContains(t, clientauth.Grant(d.Owner.App, d.Owner.Character(), clientauth.Default), "only the server")
	bare := duel.New(t, lagged)
	require.ErrorContains(t, clientauth.Grant(bare.App, bare.Owner.OnServer(), clientauth.Default), "no clientauth.Plugin")
}

func TestABadValueIsNamed(t *testing.T) {
	duel.Refuses(t, clientauth.Plugin{MaxGrants: 17}, "MaxGrants is 17, want 1 to 16")
	duel.Refuses(t, clientauth.Plugin{Refill: new(math.NaN())}, "Refill is NaN")
	duel.Refuses(t, clientauth.Plugin{Sources: map[clientauth.Source]clientauth.Terms{"hook": {Accept: 6}}}, `Sources["hook"].Reject is 5`)
}
