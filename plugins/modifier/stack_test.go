package modifier_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestInstancesResolveAlikeWhetherTimedOrHeld(t *testing.T) {
	for _, c := range []struct {
		resolve modifier.Resolve
		levels  []int
		want    int
	}{
		{modifier.Max, []int{2, 4, 1}, 4},
		{modifier.Min, []int{2, 4, 3}, 2},
		{modifier.Sum, []int{1, 1, 2}, 4},
		{modifier.Sum, []int{3, 4}, 5},
		{modifier.Average, []int{1, 2}, 2},
		{modifier.Average, []int{1, 1, 5}, 2},
	} {
		for held := range len(c.levels) + 1 {
			kind := graded("chill", 5)
			kind.Resolve = c.resolve
			o := newOffline(t, 0, stepping(systems.Abilities, kind, func(m *systems.Move, stack modifier.Stack) {
				for _, level := range c.levels[:held] {
					stack.Hold(m, level)
				}
			}))
			for _, level := range c.levels[held:] {
				o.apply(kind, level, second)
			}
			o.play(50*ms, 10*ms)
			assert.Equal(t, c.want, kind.Level(o.app, o.e), "%v with %d held", c, held)
		}
	}
}

func TestTheNinthInstanceDropsTheWeakest(t *testing.T) {
	kind := graded("chill", 3)
	o := newOffline(t, 0, kind)
	o.apply(modifier.Root, 1, second)
	strong := o.apply(kind, 3, modifier.UntilRemoved)
	for range 7 {
		o.apply(kind, 1, second)
	}
	assert.Equal(t, 3, kind.Level(o.app, o.e))
	assert.Equal(t, modifier.UntilRemoved, kind.Remaining(o.app, o.e))
	o.apply(kind, 1, 2*second)
	assert.Equal(t, 3, kind.Level(o.app, o.e))
	require.NoError(t, modifier.Remove(o.app, strong, immediate))
	assert.Len(t, modifier.List(o.app, o.e, nil), 8, "a root and seven chills")
	assert.Equal(t, 1, modifier.Root.Level(o.app, o.e), "kinds have their own room")
	o.play(300*ms, 7*ms)
	assert.Equal(t, 1700*ms, kind.Remaining(o.app, o.e))
}

func TestAHandleEndsItsOwnInstanceAlone(t *testing.T) {
	kind := graded("chill", 3)
	o := newOffline(t, 0, kind)
	lasting := o.apply(kind, 1, modifier.UntilRemoved)
	// Enough for the numbers to wrap.
	for range 1 << 15 {
		require.NoError(t, modifier.Remove(o.app, o.apply(kind, 2, second), immediate))
	}
	assert.Equal(t, 1, kind.Level(o.app, o.e))
	require.NoError(t, modifier.Remove(o.app, modifier.Handle{}, immediate))
	require.NoError(t, modifier.Remove(o.app, lasting, immediate))
	assert.Zero(t, kind.Level(o.app, o.e))
	require.NoError(t, modifier.Remove(o.app, lasting, immediate), "twice")
}

func TestARespawnEndsEverythingAndSpoilsNoHandle(t *testing.T) {
	p := newTarget(t, lagged)
	old := p.apply(modifier.Snare, 1, modifier.UntilRemoved, acknowledged)
	require.NoError(t, p.match.Server.Respawn(p.OnServer(), mgl64.Vec3{}, 0))
	p.play(second)
	assert.Zero(t, p.level(modifier.Snare))
	p.apply(modifier.Snare, 1, modifier.UntilRemoved, acknowledged)
	require.NoError(t, modifier.Remove(p.match.App, old, acknowledged))
	p.agrees(1)
	assert.Equal(t, 1, p.level(modifier.Snare))
}

func TestAHoldIsPredictedFromAnyPhase(t *testing.T) {
	for _, phase := range []systems.Phase{systems.Prepare, systems.Abilities, systems.Adjust, systems.Finish} {
		atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
			p := newTarget(t, config, stepping(phase, modifier.Slow, func(m *systems.Move, slow modifier.Stack) {
				if z := m.State.Position[2]; z < -2 && z > -7 {
					slow.Hold(m, 1)
				}
			}))
			heard := diary(p.App)
			p.run().play(300 * ms)
			assert.InDelta(t, 2.5, p.speed(), 0.01)
			p.play(2 * second)
			assert.InDelta(t, runSpeed, p.speed(), 0.01)
			p.agrees(0)
			assert.Equal(t, []string{"slow[added 1]", "slow[removed 1]"}, *heard)
		})
	}
}

func TestAnEffectDoesNotDisturbAHold(t *testing.T) {
	kind := graded("chill", 3)
	kind.Resolve = modifier.Sum
	p := newTarget(t, lagged, stepping(systems.Prepare, kind, func(m *systems.Move, s modifier.Stack) { s.Hold(m, 1) }))
	heard := diary(p.App)
	p.apply(kind, 1, modifier.UntilRemoved, acknowledged)
	p.play(second)
	require.NoError(t, kind.Clear(p.match.App, p.OnServer(), immediate))
	p.agrees(1)
	assert.Equal(t, []string{"chill[1 to 2]", "chill[2 to 1]"}, *heard)
}

func TestAStepAddsAndRemovesWithNoCorrection(t *testing.T) {
	type pocket struct {
		Boost modifier.Handle
		Taken bool
	}
	pickup := ecs.Func("pickup", func(app *ecs.App) error {
		state, boost, slow := systems.Predicted[pocket](app), modifier.Use(app, modifier.Boost), modifier.Use(app, modifier.Slow)
		return systems.OnMove(app, systems.Abilities, "pickup", func(m *systems.Move) {
			switch s, z := state.Of(m), m.State.Position[2]; {
			case z < -2 && !s.Taken:
				slow.Clear(m)
				s.Boost, _ = boost.Add(m, 1, time.Minute)
				s.Taken = true
			case z < -15 && boost.Level(m) > 0:
				boost.Remove(m, s.Boost)
			}
		})
	})
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config, pickup)
		heard := diary(p.match.App)
		p.apply(modifier.Slow, 1, modifier.UntilRemoved, acknowledged)
		p.run().play(second)
		assert.InDelta(t, 7.5, p.speed(), 0.01)
		p.play(2 * second)
		p.agrees(0)
		assert.Equal(t, []string{"slow[added 1]", "slow[removed 1]", "boost[added 1]", "boost[removed 1]"}, *heard)
	})
}

func TestEveryNumberOfKindsUpToTheLimitWorks(t *testing.T) {
	for _, total := range []int{8, 9, 13, 17, 25, 33, 49, 64} {
		var plugins []ecs.Plugin
		var last modifier.Kind
		for i := range total - 7 {
			last = graded(fmt.Sprintf("z%02d", i), 31)
			plugins = append(plugins, last)
		}
		p := newTarget(t, lagged, plugins...).run()
		p.apply(last, 5, second, acknowledged)
		p.play(900 * ms)
		assert.InDelta(t, 2.5, p.speed(), 0.01, "%d kinds", total)
		assert.Empty(t, p.Corrections)
	}
}
