package forced_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

func south(speed float64, d time.Duration) forced.Leg { return forced.Constant(vec{0, 0, speed}, d) }

func TestTheHighestPriorityRulesAndOfEqualsTheNewest(t *testing.T) {
	for _, frame := range frames {
		for priority, want := range map[int8]vec{-1: {5, 0, 0}, 0: {3, 0, 2}, 1: {3, 0, 2}} {
			p := newPuppet(t, frame, vec{}).force(forced.Options{}, east(10, 500*ms))
			p.force(forced.Options{Priority: priority}, south(10, 200*ms)).play(second).hasMoved(want, hair)
		}
	}
}

func TestAdditiveMovesAddToEverything(t *testing.T) {
	wind := forced.Options{Additive: true}
	for _, frame := range frames {
		running := newPuppet(t, frame, vec{}).run().force(wind, east(2, 500*ms)).force(wind, east(1, 300*ms)).play(second)
		running.hasMoved(vec{1.3, 0, -5}, hair)
		running.hasVelocity(vec{0, 0, -5}, hair)
		newPuppet(t, frame, vec{}).force(wind, east(2, 500*ms)).force(forced.Options{}, south(10, 200*ms)).play(second).hasMoved(vec{1, 0, 2}, hair)
	}
}

func TestOnlyModifiersThatSaySoScaleAMove(t *testing.T) {
	tar := modifier.Kind{Name: "tar", Levels: []modifier.Level{{Speed: new(0.5), ScalesForced: true}}}
	for _, frame := range frames {
		newPuppet(t, frame, vec{}).modify(modifier.Snare, second).force(forced.Options{}, east(10, 400*ms)).play(second).hasMoved(vec{4, 0, 0}, hair)
		newPuppet(t, frame, vec{}, tar).modify(tar, second).force(forced.Options{}, east(10, 400*ms)).play(second).hasMoved(vec{2, 0, 0}, hair)
		newPuppet(t, frame, vec{}, tar).modify(tar, 200*ms).force(forced.Options{}, east(10, 400*ms)).play(second).hasMoved(vec{3, 0, 0}, hair)
	}
}

func TestARootStopsOnlyTheCharactersOwnMoves(t *testing.T) {
	start := func(p *puppet, options forced.Options, want error) *puppet {
		p.inStep = func(m *systems.Move, mover *forced.Mover) {
			assert.Equal(t, want, mover.Start(m, options, east(10, 400*ms)))
			assert.Equal(t, want == nil, mover.Running(m, options.Tag))
		}
		return p
	}
	rooted := func() *puppet { return newPuppet(t, 10*ms, vec{}).modify(modifier.Root, 2*second) }
	start(rooted(), forced.Options{}, forced.ErrRooted).play(second).hasMoved(vec{}, 0)
	start(rooted(), forced.Options{IgnoreRoot: true}, nil).play(second).hasMoved(vec{4, 0, 0}, hair)
	rooted().force(forced.Options{End: forced.Keep}, east(10, 400*ms)).play(second).hasMoved(vec{4, 0, 0}, hair)

	caught := start(newPuppet(t, 10*ms, vec{}), forced.Options{}, nil).play(100 * ms)
	caught.modify(modifier.Stun, 100*ms).play(second).hasMoved(vec{1, 0, 0}, hair)
	assert.Equal(t, []forced.Ended{{}}, caught.ended)
}

func TestATeleportEndsEveryMoveThatCameBeforeIt(t *testing.T) {
	p := newPuppet(t, 10*ms, vec{}).run().force(forced.Options{Tag: 1, End: forced.Resume}, east(10, second))
	p.force(forced.Options{Tag: 2, Additive: true}, east(10, second)).play(100 * ms)
	require.NoError(t, p.server.Teleport(p.e, vec{0, 50, 0}))
	p.force(forced.Options{Tag: 3, End: forced.Resume}, south(10, 100*ms)).play(100 * ms)
	assert.ElementsMatch(t, []forced.Ended{{Tag: 1}, {Tag: 2}, {Tag: 3, Completed: true}}, p.ended)
	p.start = vec{0, 50, 0}
	p.hasMoved(vec{0, -0.049, 1}, hair)
	p.hasVelocity(vec{0, -0.98, 0}, hair)
}

func TestAKnockbackEndsOverridingMoves(t *testing.T) {
	p := newPuppet(t, 10*ms, vec{}).force(forced.Options{Tag: 1}, east(10, second))
	p.force(forced.Options{Tag: 2, Additive: true}, east(1, second)).play(100 * ms)
	require.NoError(t, modifier.Knockback(p.app, p.e, vec{0, 4, 6}, systems.Immediate()))
	p.play(100*ms).hasMoved(vec{1.2, 0.351, 0.6}, hair)
	assert.Equal(t, []forced.Ended{{Tag: 1}}, p.ended)
}

func TestStopGoesByTag(t *testing.T) {
	p := newPuppet(t, 10*ms, vec{}).force(forced.Options{Tag: 1}, east(10, second)).force(forced.Options{Tag: 2}, south(10, second))
	p.play(100 * ms).inStep = func(m *systems.Move, mover *forced.Mover) { mover.Stop(m, 2) }
	p.play(200 * ms)
	require.NoError(t, forced.StopAll(p.app, p.e, systems.Immediate()))
	p.play(second).hasMoved(vec{2, 0, 1}, hair)
	assert.Equal(t, []forced.Ended{{Tag: 2}, {Tag: 1}}, p.ended)
}

func TestTheWeakestMakesRoom(t *testing.T) {
	leg := east(1, second)
	p := newPuppet(t, 10*ms, vec{})
	for tag, priority := range []int8{5, 1, 1, 5, 5} {
		p.force(forced.Options{Tag: forced.Tag(tag), Priority: priority}, leg, leg)
	}
	p.force(forced.Options{Tag: 9, Priority: 9}, leg, leg, leg, south(1, second)).play(5 * second)
	assert.Equal(t, []forced.Ended{{Tag: 1}, {Tag: 2}, {Tag: 0}}, p.ended[:3])
	p.hasMoved(vec{3, 0, 1}, hair)
}

func TestABadMoveIsNamedAndChangesNothing(t *testing.T) {
	p, leg := newPuppet(t, 10*ms, vec{}), east(1, second)
	for want, legs := range map[string][]forced.Leg{
		"has 0 legs":                  nil,
		"has 5 legs":                  {leg, leg, leg, leg, leg},
		"leg 2 of a forced move":      {leg, {}},
		"lasts -1s":                   {east(1, -second)},
		"lasts 2h":                    {east(1, 2*time.Hour)},
		"offset or position is [NaN":  {east(math.NaN(), second)},
		"height, speed or yaw is +In": {forced.Arc(vec{}, math.Inf(1), second)},
		"radius is -1":                {forced.Radial(vec{}, 1, -1, second)},
		`no curve named "flip"`:       {forced.Along("flip", 0)},
	} {
		assert.ErrorContains(t, forced.Apply(p.app, p.e, systems.Immediate(), forced.Options{}, legs...), want)
	}
	for want, options := range map[string]forced.Options{
		"End is the unknown": {End: 9}, "Gravity is the unknown": {Gravity: 9}, "Additive": {Additive: true, End: forced.Keep},
	} {
		assert.ErrorContains(t, forced.Apply(p.app, p.e, systems.Immediate(), options, leg), want)
	}
	p.play(second).hasMoved(vec{}, 0)
}

func TestABadCurveIsNamed(t *testing.T) {
	for want, curve := range map[string]forced.Curve{
		`curve "x": it has no key`: nil,
		"no key after time 0":      {{}},
		"key 0 is at -1s":          {{Time: -second}},
		"key 1 is at 1s":           {{Time: second}, {Time: second}},
		"key 0 has the Offset":     {{Time: second, Offset: vec{math.NaN()}}},
	} {
		_, err := ecs.New(&systems.Server{}, forced.Plugin{Curves: map[string]forced.Curve{"x": curve}})
		assert.ErrorContains(t, err, want)
	}
}
