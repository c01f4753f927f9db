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

func (p *target) ask(kind modifier.Kind, level int) {
	p.t.Helper()
	require.NoError(p.t, kind.Ask(p.App, p.Character(), level))
}

// allowing is a kind of three levels, whose rule the test can change.
func allowing(highest *int) modifier.Kind {
	kind := graded("guard", 3)
	kind.Allow = func(*ecs.App, ecs.Entity) int { return *highest }
	return kind
}

func TestAnAllowedRequestIsPredicted(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		kind := allowing(new(2))
		p := newTarget(t, config, kind).run()
		heard := diary(p.match.App)
		for _, level := range []int{1, 2, 0} {
			p.ask(kind, level)
			p.play(34 * ms)
			assert.Equal(t, level, kind.Level(p.App, p.Character()), "within a frame")
			p.play(second)
			assert.InDelta(t, runSpeed*(1-0.1*float64(level)), p.speed(), 0.01)
		}
		p.agrees(0)
		assert.Equal(t, []string{"guard[added 1]", "guard[1 to 2]", "guard[removed 2]"}, *heard)
	})
}

func TestByDefaultARequestGainsNothingAndCostsOneCorrection(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config).run()
		server, owner := diary(p.match.App), diary(p.App)
		frames := 0
		p.BeforeFrame = func(time.Duration) {
			frames++
			p.ask(modifier.Boost, frames/5%2)
			assert.LessOrEqual(t, p.speed(), runSpeed+1e-9)
		}
		p.play(5 * second)
		p.agrees(1)
		assert.Equal(t, []string{"boost[refused 1 allowed 0]"}, *server)
		assert.Contains(t, *owner, "boost[refused 1 allowed 0]")
		assert.Zero(t, modifier.Boost.Level(p.App, p.Character()))
	})
}

func TestTheServerOverrulesAndRelents(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		highest := 0
		kind := allowing(&highest)
		p := newTarget(t, config, kind).run()
		p.ask(kind, 3)
		for _, highest = range []int{3, 1, 0, 2, 3} {
			p.play(second)
			assert.Equal(t, highest, p.level(kind))
			assert.Equal(t, highest, kind.Level(p.App, p.Character()))
		}
		p.agrees(4)
	})
}

func TestARefusalIsLiftedBeforeTheOwnerAsksAgain(t *testing.T) {
	highest := 0
	kind := allowing(&highest)
	p := newTarget(t, lagged, kind)
	p.ask(kind, 1)
	p.play(second)
	p.ask(kind, 0)
	p.play(second)
	highest = 1
	p.play(second)
	p.ask(kind, 1)
	p.play(10 * ms)
	assert.Equal(t, 1, kind.Level(p.App, p.Character()))
	p.agrees(2)
}

func TestAStunSuspendsRequests(t *testing.T) {
	kind := allowing(new(1))
	p := newTarget(t, lagged, kind)
	p.ask(kind, 1)
	p.apply(modifier.Stun, 1, second, acknowledged)
	p.play(700 * ms)
	assert.Zero(t, p.level(kind))
	p.agrees(0)
	assert.Equal(t, 1, p.level(kind))
}

func TestFourKindsCanBeAskedForAtATime(t *testing.T) {
	var kinds []modifier.Kind
	var plugins []ecs.Plugin
	for i := range 5 {
		kind := allowing(new(1))
		kind.Name = fmt.Sprint("guard", i)
		kinds, plugins = append(kinds, kind), append(plugins, kind)
	}
	p := newTarget(t, lagged, plugins...)
	for _, kind := range kinds[:4] {
		p.ask(kind, 1)
	}
	assert.ErrorContains(t, kinds[4].Ask(p.App, p.Character(), 1), "4 kinds already")
	p.ask(kinds[0], 0)
	p.ask(kinds[3], 1)
	p.ask(kinds[4], 1)
	p.agrees(0)
	for i, kind := range kinds {
		assert.Equal(t, min(i, 1), p.level(kind))
	}
}

func TestRulesHoldWithSeveralWorkers(t *testing.T) {
	kind := allowing(new(1))
	match, err := harness.New(harness.Config{Server: &systems.Server{Workers: 4}, Plugins: func() []ecs.Plugin { return []ecs.Plugin{kind} }})
	require.NoError(t, err)
	defer match.Server.Close("the test is over")
	heard := diary(match.App)
	var crowd []ecs.Entity
	for range 200 {
		e, err := match.Server.Spawn(mgl64.Vec3{}, 0)
		require.NoError(t, err)
		require.NoError(t, kind.Ask(match.App, e, 3))
		crowd = append(crowd, e)
	}
	require.NoError(t, match.Run(100*ms))
	for _, e := range crowd {
		assert.Equal(t, 1, kind.Level(match.App, e))
	}
	assert.Len(t, *heard, 2*len(crowd), "one refusal and one start each")
}
