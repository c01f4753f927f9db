package modifier_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var pooled = modifier.Plugin{Instances: 16}

func slowTo(speed float64, d time.Duration) modifier.Options {
	return modifier.Options{Speed: &speed, Duration: d}
}

func (o offline) give(kind modifier.Kind, options modifier.Options) modifier.Handle {
	o.t.Helper()
	handle, err := kind.ApplyWith(o.app, o.e, options, immediate)
	require.NoError(o.t, err)
	return handle
}

func (p *target) give(kind modifier.Kind, options modifier.Options) modifier.Handle {
	p.t.Helper()
	handle, err := kind.ApplyWith(p.match.App, p.OnServer(), options, acknowledged)
	require.NoError(p.t, err)
	return handle
}

// pace runs for a second, and returns the share of normal speed that is reached.
func (o offline) pace() float64 {
	ecs.Get[components.Input](o.app, o.e).Stick = forward
	o.play(second, 10*ms)
	return -o.state().Velocity[2] / runSpeed
}

// bar lists a character's instances by name and speed.
func bar(app *ecs.App, e ecs.Entity) (icons []string) {
	for _, instance := range modifier.List(app, e, nil) {
		icons = append(icons, fmt.Sprint(instance.Kind.Name(app), " ", instance.Speed))
	}
	return icons
}

func manyKinds(n int) (kinds modifier.Kinds) {
	for i := range n {
		kinds = append(kinds, graded(fmt.Sprintf("z%04d", i), 5))
	}
	return kinds
}

func TestInstancesCombineAsTheKindSays(t *testing.T) {
	for name, c := range map[string]struct {
		resolve   modifier.Resolve
		instances []modifier.Options
		want      float64
	}{
		"its own speed":             {modifier.Max, []modifier.Options{{Speed: new(0.77)}}, 0.77},
		"a standstill":              {modifier.Max, []modifier.Options{{Speed: new(0.0)}}, 0},
		"the strongest slow":        {modifier.Max, []modifier.Options{{Speed: new(0.8)}, {Speed: new(0.3)}, {Speed: new(0.9)}}, 0.3},
		"the strongest boost":       {modifier.Max, []modifier.Options{{Speed: new(1.2)}, {Speed: new(1.6)}, {Speed: new(1.1)}}, 1.6},
		"a level over a weak speed": {modifier.Max, []modifier.Options{{Level: 3, Speed: new(0.95)}, {Level: 2}}, 0.8},
		"a speed over a level":      {modifier.Max, []modifier.Options{{Level: 3}, {Speed: new(0.5)}}, 0.5},
		"strength":                  {modifier.Max, []modifier.Options{{Level: 2, Strength: new(2.0)}}, 0.6},
		"no strength":               {modifier.Max, []modifier.Options{{Strength: new(0.0)}}, 1},
		"strength and speed":        {modifier.Max, []modifier.Options{{Speed: new(0.6), Strength: new(0.5)}}, 0.8},
		"strength at a sum":         {modifier.Sum, []modifier.Options{{Strength: new(2.0)}, {Level: 2}}, 0.4},
		"a product":                 {modifier.Multiply, []modifier.Options{{Speed: new(0.77)}, {Speed: new(0.5)}, {Level: 2}}, 0.77 * 0.5 * 0.8},
	} {
		kind := graded("chill", 3)
		kind.Resolve = c.resolve
		o := newOffline(t, 0, pooled, kind)
		for _, options := range c.instances {
			options.Duration = time.Minute
			o.give(kind, options)
		}
		assert.InDelta(t, c.want, o.pace(), 1e-6, name)
	}
}

func TestStrengthReachesEveryScale(t *testing.T) {
	half := new(0.5)
	kind := kindOf(modifier.Level{
		Speed: half, Acceleration: half, Braking: half, Friction: half, BrakingFriction: half, Gravity: half, AirControl: half, ScalesForced: true,
	})
	kind.Resolve = modifier.Multiply
	var got components.Scales
	kind.Behave = behaving(modifier.Behaviour{Adjust: func(m *systems.Move, _ modifier.Active) { got = m.Scale }})
	o := newOffline(t, 0, kind)
	o.give(kind, modifier.Options{Strength: half, Duration: second})
	o.give(kind, modifier.Options{Duration: second})
	o.play(10*ms, 10*ms)
	const want = 0.75 * 0.5
	assert.Equal(t, components.Scales{
		Speed: want, Acceleration: want, Braking: want, Friction: want, BrakingFriction: want, Gravity: want, AirControl: want, Forced: want,
	}, got)
}

func TestAFullStackDropsTheWeakest(t *testing.T) {
	kind := graded("chill", 1)
	kind.Limit = 2
	o := newOffline(t, 0, kind)
	o.give(kind, slowTo(0.2, 2*second))
	o.give(kind, slowTo(0.8, time.Minute))
	o.give(kind, slowTo(0.6, time.Minute))
	o.give(kind, slowTo(0.7, time.Hour))
	o.apply(kind, 1, time.Hour)
	assert.Equal(t, []string{"chill 0.2", "chill 0.6"}, bar(o.app, o.e))
	o.give(kind, slowTo(0.6, second))
	assert.Equal(t, time.Minute, kind.Remaining(o.app, o.e), "an equal does not cut it short")
	o.give(kind, slowTo(0.6, time.Hour))
	assert.Equal(t, time.Hour, kind.Remaining(o.app, o.e), "an equal refreshes it")
	assert.InDelta(t, 0.2, o.pace(), 1e-6)
	o.play(second, 10*ms)
	assert.InDelta(t, 0.6, o.pace(), 1e-6)
}

func TestAFullPoolDropsTheLeastImportant(t *testing.T) {
	mark := modifier.Kind{Name: "mark", Levels: []modifier.Level{{}}, Priority: 1}
	o := newOffline(t, 0, modifier.Plugin{Instances: 3}, mark)
	heard := diary(o.app)
	o.apply(mark, 1, second)
	o.give(modifier.Slow, slowTo(0.9, second))
	o.give(modifier.Snare, slowTo(0.2, second))
	o.give(modifier.Boost, slowTo(1.05, second))
	assert.Equal(t, []string{"mark 1", "slow 0.9", "snare 0.2"}, bar(o.app, o.e))
	o.apply(modifier.Stun, 1, second)
	assert.Equal(t, []string{"mark 1", "stun 1", "snare 0.2"}, bar(o.app, o.e))
	o.play(ms, ms)
	assert.Equal(t, []string{"mark[added 1]", "slow[added 1]", "snare[added 1]", "slow[removed 1]", "stun[added 1]"}, *heard)
}

func TestThousandsOfKindsArePredictedAndCanBeAskedFor(t *testing.T) {
	kinds := manyKinds(2041)
	last := &kinds[len(kinds)-1]
	allowed := 2
	last.Allow = func(*ecs.App, ecs.Entity) int { return allowed }
	p := newTarget(t, lagged, kinds).run()
	heard := diary(p.App)
	p.give(kinds[300], slowTo(0.5, 3*second))
	p.play(500 * ms)
	require.NoError(t, last.Ask(p.App, p.Character(), 2))
	p.play(second)
	assert.InDelta(t, runSpeed*0.5*0.8, p.speed(), 1e-6)
	assert.Empty(t, p.Corrections)
	assert.Equal(t, []string{"z0300[added 1]", "z2040[added 2]"}, *heard)

	require.NoError(t, last.Ask(p.App, p.Character(), 5))
	p.play(second)
	assert.Equal(t, 2, last.Level(p.App, p.Character()))
	allowed = 4
	p.play(second)
	assert.Equal(t, 4, last.Level(p.App, p.Character()))
	p.agrees(3)
}

func TestAPayloadReachesStepsAsItsOwnType(t *testing.T) {
	type poison struct {
		crit   bool
		Damage float64
	}
	var dealt float64
	o := newOffline(t, 0, pooled, stepping(systems.Finish, modifier.Slow, func(m *systems.Move, slow modifier.Stack) {
		for _, instance := range slow.Instances(m, nil) {
			if dose, ok := modifier.Unpack[poison](instance.Payload); ok && dose.crit {
				dealt += dose.Damage
			}
		}
	}))
	o.give(modifier.Slow, modifier.Options{Duration: second, Payload: modifier.Pack(poison{true, 2.5})})
	o.give(modifier.Slow, modifier.Options{Duration: second, Payload: modifier.Pack([9]uint8{1, 1, 1, 1, 1, 1, 1, 1, 64})})
	o.give(modifier.Snare, modifier.Options{Duration: second, Payload: modifier.Pack(poison{true, 100})})
	o.play(20*ms, 10*ms)
	assert.Equal(t, 5.0, dealt)
}

func TestBadOptionsAreNamedAndChangeNothing(t *testing.T) {
	o := newOffline(t, 0, pooled)
	for want, options := range map[string]modifier.Options{
		`"slow" cannot last 0s`:          {},
		"multiply it by a unit":          {Duration: 3},
		"no level 2":                     {Duration: second, Level: 2},
		"Speed is -0.1":                  {Duration: second, Speed: new(-0.1)},
		"Strength is NaN":                {Duration: second, Strength: new(math.NaN())},
		`the tag "fire" is not declared`: {Duration: second, Tags: []string{"fire"}},
		"payload string has a string":    {Duration: second, Payload: modifier.Pack("x")},
		"over the limit of 16 bytes":     {Duration: second, Payload: modifier.Pack([17]byte{})},
	} {
		_, err := modifier.Slow.ApplyWith(o.app, o.e, options, immediate)
		assert.ErrorContains(t, err, want)
	}
	assert.ErrorContains(t, modifier.Cleanse(o.app, o.e, immediate, "fire"), `"fire" is not declared`)
	assert.ErrorContains(t, modifier.Cleanse(o.app, o.e, immediate), "at least one tag")
	assert.Empty(t, modifier.List(o.app, o.e, nil))
	assert.Empty(t, modifier.List(o.app, ecs.Entity{}, nil))
}

func TestABadPoolIsNamed(t *testing.T) {
	tagged, ruled := manyKinds(119), manyKinds(65)
	for i := range tagged {
		tagged[i].Tags = []string{tagged[i].Name}
	}
	for i := range ruled {
		ruled[i].Allow = func(*ecs.App, ecs.Entity) int { return 0 }
	}
	one := []modifier.Level{{}}
	for want, plugin := range map[string]ecs.Plugin{
		"Instances is 49":              modifier.Plugin{Instances: 49},
		"129 tags":                     tagged,
		"65 kinds of modifier have an": ruled,
		`"x" has a Limit of -1`:        modifier.Kind{Name: "x", Levels: one, Limit: -1},
		`"x" has an empty tag`:         modifier.Kind{Name: "x", Levels: one, Immune: []string{""}},
		`different plugins are named`:  modifier.Kinds{{Name: "x", Levels: one}, {Name: "x", Levels: one, Priority: 1}},
	} {
		_, err := ecs.New(&systems.Server{}, plugin)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheHandshakeComparesPoolsAndTags(t *testing.T) {
	chill := graded("chill", 1)
	chill.Tags = []string{"slow"}
	join := func(client ...ecs.Plugin) error {
		match, err := harness.New(harness.Config{ServerPlugins: []ecs.Plugin{chill}})
		require.NoError(t, err)
		_, err = match.Join(harness.PlayerConfig{Plugins: client})
		return err
	}
	assert.NoError(t, join(modifier.Kinds{chill}, pooled))
	assert.ErrorContains(t, join(chill, modifier.Plugin{Instances: 15}), "Instances is 16 on the server and 15")
	immune := chill
	immune.Immune = chill.Tags
	assert.ErrorContains(t, join(immune), "chill")
}

func TestABurstOfInstancesNeedsNoCorrection(t *testing.T) {
	usual := modifier.Options{Duration: 30 * second, Speed: new(0.77), Source: 1000}
	laden := usual
	laden.Tags = []string{"curse"}
	laden.Payload = modifier.Pack([2]uint64{math.MaxUint64, math.MaxUint64})
	for count, options := range map[int]modifier.Options{32: usual, 12: laden} {
		p := newTarget(t, lagged, chill, unstoppable).run()
		for range count {
			p.give(chill, options)
		}
		p.agrees(0)
	}
}
