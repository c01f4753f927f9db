package modifier_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var throw = mgl64.Vec3{10, 4, 0}

func TestAcknowledgedEffectsNeedNoCorrection(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		for speed, kinds := range map[float64][]modifier.Kind{
			0: {modifier.Root, modifier.Stun}, 2.5: {modifier.Snare, modifier.Slow}, 7.5: {modifier.Boost}, 5: {modifier.Haste},
		} {
			for _, kind := range kinds {
				p := newTarget(t, config).run()
				p.apply(kind, 1, second, acknowledged)
				p.play(900 * ms)
				assert.InDelta(t, speed, p.speed(), 0.01, kind.Name)
				p.play(second)
				assert.InDelta(t, runSpeed, p.speed(), 0.01, kind.Name)
				p.agrees(0)
				assert.Zero(t, p.pullBack, kind.Name)
			}
		}
	})
}

func TestAnImmediateSnareCostsOneCorrectionAndItsEndNone(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config).run()
		p.apply(modifier.Snare, 1, 1500*ms, immediate)
		assert.Equal(t, 1, p.level(modifier.Snare))
		p.play(second)
		assert.InDelta(t, -2.5, p.own().Velocity[2], 0.01)
		p.play(1500 * ms)
		assert.InDelta(t, -runSpeed, p.own().Velocity[2], 0.01)
		p.agrees(1)
	})
}

func TestKindsMultiply(t *testing.T) {
	p := newTarget(t, lagged).run()
	p.apply(modifier.Boost, 1, 3*second, acknowledged)
	p.play(second)
	p.apply(modifier.Snare, 1, second, acknowledged)
	for _, scale := range []float64{0.75, 1.5, 1} {
		p.play(second)
		assert.InDelta(t, runSpeed*scale, p.speed(), 0.01)
	}
	p.agrees(0)
}

func TestAnAcknowledgedKnockbackFliesItsWholeWay(t *testing.T) {
	clean := newTarget(t, harness.PlayerConfig{FPS: 60})
	clean.knock(throw, acknowledged)
	clean.agrees(0)
	assert.InDelta(t, 9, clean.truth().Position[0], 1)
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config)
		p.knock(throw, acknowledged)
		p.agrees(0)
		assert.InDelta(t, clean.truth().Position[0], p.truth().Position[0], 0.01)
	})
}

func TestGoingSilentDodgesNothing(t *testing.T) {
	p := newTarget(t, harness.PlayerConfig{Link: simlink.Conditions{RTT: 100 * ms}})
	p.Link.Outage(1500 * ms)
	p.knock(throw, acknowledged)
	p.play(1400 * ms)
	assert.Greater(t, p.truth().Position[0], 5.0)
	p.agrees(2)
	assert.InDelta(t, 9, p.truth().Position[0], 1, "thrown once only")
}

func TestRemovalCannotOvertakeAnInstanceOnItsWay(t *testing.T) {
	p := newTarget(t, lagged)
	handle := p.apply(modifier.Root, 1, modifier.UntilRemoved, acknowledged)
	require.NoError(t, modifier.Remove(p.match.App, handle, immediate))
	p.apply(modifier.Stun, 1, modifier.UntilRemoved, acknowledged)
	require.NoError(t, modifier.Stun.Clear(p.match.App, p.OnServer(), immediate))
	p.agrees(1)
	assert.Zero(t, p.level(modifier.Root))
	assert.Zero(t, p.level(modifier.Stun))
}

func TestClearSparesAnInstanceIssuedAfterIt(t *testing.T) {
	kind := graded("chill", 3)
	p := newTarget(t, lagged, kind)
	p.apply(kind, 3, modifier.UntilRemoved, acknowledged)
	require.NoError(t, kind.Clear(p.match.App, p.OnServer(), acknowledged))
	p.apply(kind, 1, modifier.UntilRemoved, immediate)
	p.agrees(1)
	assert.Equal(t, 1, p.level(kind))
}

func TestEventsAndLevelsReachOwnerServerAndProxy(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		for _, delivery := range []systems.Delivery{immediate, acknowledged} {
			kind := graded("chill", 3)
			p := newTarget(t, config, kind)
			viewer, err := p.match.Join(config)
			require.NoError(t, err)
			p.play(second)
			diaries := []*[]string{diary(p.App), diary(p.match.App), diary(viewer.App)}

			lasting := p.apply(kind, 1, modifier.UntilRemoved, delivery)
			p.play(second)
			p.apply(kind, 3, 1500*ms, delivery)
			p.play(second)
			assert.Equal(t, 3, kind.Level(p.App, p.Character()))
			assert.Equal(t, 3, kind.Level(viewer.App, viewer.Sees(p.OnServer())))
			assert.Zero(t, kind.Level(viewer.App, viewer.Character()))
			p.play(second)
			require.NoError(t, modifier.Remove(p.match.App, lasting, delivery))
			p.agrees(3)
			for _, heard := range diaries {
				assert.Equal(t, []string{"chill[added 1]", "chill[1 to 3]", "chill[3 to 1]", "chill[removed 1]"}, *heard)
			}
		}
	})
}

// TestDeliveryFigures measures the table in docs/effects.md.
func TestDeliveryFigures(t *testing.T) {
	page, err := os.ReadFile("../../docs/effects.md")
	require.NoError(t, err)
	config := harness.PlayerConfig{Link: simlink.Conditions{RTT: 200 * ms}, FPS: 60}
	for name, delivery := range map[string]systems.Delivery{
		"Immediate": immediate, "Authority": clientauth.Delivery(clientauth.Default), "Acknowledged": acknowledged,
	} {
		rooted := newTarget(t, config, clientauth.Plugin{}).run()
		from, start := rooted.truth().Position[2], rooted.match.Now()
		rooted.apply(modifier.Root, 1, second, delivery)
		require.NoError(t, rooted.match.RunUntil(second, func() bool { return rooted.level(modifier.Root) > 0 }))
		delay := rooted.match.Now() - start
		rooted.play(900 * ms)
		slid := from - rooted.truth().Position[2]
		rooted.agrees(15)

		thrown := newTarget(t, config, clientauth.Plugin{})
		thrown.knock(throw, delivery)
		thrown.agrees(30)
		assert.Contains(t, string(page), fmt.Sprintf("| %s | %.2f m | %d | %d ms | %.2f m | %.1f m |",
			name, rooted.pullBack, len(rooted.Corrections), delay.Round(10*ms).Milliseconds(), slid, thrown.truth().Position[0]))
	}
}
