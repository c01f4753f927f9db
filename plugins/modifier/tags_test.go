package modifier_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var (
	chill       = modifier.Kind{Name: "chill", Tags: []string{"Slow"}, Levels: []modifier.Level{{Speed: new(0.5)}}}
	bash        = modifier.Kind{Name: "bash", Tags: []string{"control"}, Levels: modifier.Stun.Levels}
	unstoppable = modifier.Kind{Name: "unstoppable", Immune: []string{"slow", "curse"}, Levels: []modifier.Level{{}}}
)

func TestACleanseEndsWhatHasItsTags(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config, chill, unstoppable).run()
		p.give(chill, slowTo(0.3, time.Minute))
		p.give(modifier.Boost, modifier.Options{Duration: time.Minute, Tags: []string{"curse"}})
		p.give(modifier.Boost, slowTo(0.9, time.Minute))
		p.play(second)
		require.NoError(t, modifier.Cleanse(p.match.App, p.OnServer(), acknowledged, "SLOW", "curse"))
		p.give(chill, slowTo(0.8, time.Minute))
		p.play(second)
		assert.ElementsMatch(t, []string{"boost 0.9", "chill 0.8"}, bar(p.App, p.Character()))
		p.agrees(0)
	})
}

func TestAnImmediateCleanseEndsWhatIsStillOnItsWay(t *testing.T) {
	p := newTarget(t, lagged, chill)
	p.give(chill, slowTo(0.3, time.Minute))
	require.NoError(t, modifier.Cleanse(p.match.App, p.OnServer(), immediate, "slow"))
	p.give(chill, slowTo(0.8, time.Minute))
	p.agrees(1)
	assert.Equal(t, []string{"chill 0.8"}, bar(p.match.App, p.OnServer()))
}

func TestAStepCleansesWithNoCorrection(t *testing.T) {
	fountain := ecs.Func("fountain", func(app *ecs.App) error {
		poisons := modifier.UseTags(app, "poison")
		return systems.OnMove(app, systems.Prepare, "fountain", func(m *systems.Move) {
			if m.State.Position[2] < -4 {
				poisons.Cleanse(m)
			}
		})
	})
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config, fountain)
		p.give(modifier.Slow, modifier.Options{Duration: time.Minute, Tags: []string{"poison"}})
		assert.InDelta(t, 2.5, p.run().speed(), 1e-6)
		p.play(2 * second)
		assert.InDelta(t, runSpeed, p.speed(), 1e-6)
		p.agrees(0)
	})
}

func TestImmunityRefusesInstancesAndHoldsWhileItLasts(t *testing.T) {
	zone := stepping(systems.Prepare, chill, func(m *systems.Move, s modifier.Stack) { s.Hold(m, 1) })
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config, zone, unstoppable)
		resisted := harness.Listen[modifier.Resisted](p.App)
		p.apply(unstoppable, 1, 2*second, acknowledged)
		p.give(chill, modifier.Options{Duration: time.Minute, Speed: new(0.1), Source: 77})
		p.give(modifier.Boost, modifier.Options{Duration: time.Minute, Tags: []string{"curse"}})
		p.give(modifier.Boost, slowTo(0.9, time.Minute))
		assert.InDelta(t, runSpeed*0.9, p.run().speed(), 1e-6)
		p.play(2 * second)
		assert.InDelta(t, runSpeed*0.9*0.5, p.speed(), 1e-6)
		p.agrees(0)
		assert.Equal(t, []modifier.Resisted{{Kind: chill.ID(), Source: 77}, {Kind: modifier.Boost.ID()}}, resisted.Events)
	})
}

func TestDiminishingReturnsArePredicted(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config, bash, ecs.Func("diminishing", diminishingReturns)).run()
		var lasted []time.Duration
		ecs.On(p.App, func(e ecs.Entity, added modifier.Added) {
			for _, instance := range modifier.List(p.App, e, nil) {
				if added.Kind == bash.ID() && instance.Kind == added.Kind {
					lasted = append(lasted, instance.Duration)
				}
			}
		})
		for _, wait := range []time.Duration{2 * second, second, second, 16 * second, 2 * second} {
			p.apply(bash, 1, second, acknowledged)
			p.play(wait)
		}
		assert.Equal(t, []time.Duration{second, second / 2, second / 4, second}, lasted)
		p.agrees(0)
	})
}

func TestWhatAHookReturnsIsKeptWithinLimits(t *testing.T) {
	var change func(*modifier.Instance)
	hook := ecs.Func("hook", func(app *ecs.App) error {
		return modifier.OnApply(app, "change", func(_ *systems.Move, instance modifier.Instance) (modifier.Instance, bool) {
			change(&instance)
			return instance, true
		})
	})
	after := func(d time.Duration, how func(*modifier.Instance)) []modifier.Instance {
		change = how
		o := newOffline(t, 0, hook, graded("x", 3))
		o.apply(graded("x", 3), 1, d)
		return modifier.List(o.app, o.e, nil)
	}
	assert.Equal(t, 0.7, after(second, func(i *modifier.Instance) { i.Speed = 0.7 })[0].Speed)
	assert.Zero(t, after(second, func(i *modifier.Instance) { i.Strength = math.NaN() })[0].Strength)
	assert.Equal(t, 3, after(second, func(i *modifier.Instance) { i.Level = 300 })[0].Level)
	assert.Equal(t, modifier.Pack(true), after(second, func(i *modifier.Instance) { i.Payload = modifier.Pack(true) })[0].Payload)
	assert.Equal(t, 24*time.Hour, after(time.Hour, func(i *modifier.Instance) { i.Duration *= 99 })[0].Left)
	assert.Equal(t, modifier.UntilRemoved, after(modifier.UntilRemoved, func(i *modifier.Instance) { i.Duration /= 2 })[0].Left)
	assert.Empty(t, after(second, func(i *modifier.Instance) { i.Duration = 0 }))
}
