package modifier_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func using(name string, kind modifier.Kind) ecs.Plugin {
	return ecs.Func(name, func(app *ecs.App) error {
		modifier.Use(app, kind)
		return nil
	})
}

func TestABadKindIsNamed(t *testing.T) {
	var tooMany []ecs.Plugin
	for i := range 2042 {
		tooMany = append(tooMany, graded(fmt.Sprint(i), 1))
	}
	for want, plugins := range map[string][]ecs.Plugin{
		"has no Name":                           {graded("", 1)},
		`"x" has 0 Levels`:                      {graded("x", 0)},
		`plugin user: modifier "x" has 32`:      {using("user", graded("x", 32))},
		"unknown Resolve":                       {modifier.Kind{Name: "x", Levels: make([]modifier.Level, 1), Resolve: 9}},
		`"custom": Levels[0].Speed is -1`:       {kindOf(modifier.Level{Speed: new(-1.0)})},
		"Levels[0].Gravity is NaN":              {kindOf(modifier.Level{Gravity: new(math.NaN())})},
		"GravityCurve[1].FallSpeed is 0":        {kindOf(modifier.Level{GravityCurve: make([]modifier.GravityPoint, 2)})},
		"StopVertical":                          {kindOf(modifier.Level{StopVertical: 9})},
		"listed twice":                          {graded("x", 1), graded("x", 2)},
		`two different modifiers are named "x"`: {using("a", graded("x", 1)), using("b", graded("x", 2))},
		"have the same ID":                      {graded("costarring", 1), graded("liquid", 1)},
		"2049 kinds":                            tooMany,
	} {
		_, err := ecs.New(append(plugins, &systems.Server{})...)
		assert.ErrorContains(t, err, want)
	}
}

func TestABadCallIsNamedAndChangesNothing(t *testing.T) {
	p := newTarget(t, lagged)
	app, e := p.match.App, p.OnServer()
	failure := func(_ modifier.Handle, err error) error { return err }
	for want, err := range map[string]error{
		"cannot last 0s":        failure(modifier.Root.Apply(app, e, 1, 0, immediate)),
		"cannot last -1s":       failure(modifier.Root.Apply(app, e, 1, -second, immediate)),
		"cannot last 2ns":       failure(modifier.Root.Apply(app, e, 1, 2, immediate)),
		"cannot last 25h":       failure(modifier.Root.Apply(app, e, 1, 25*time.Hour, immediate)),
		"no level 0":            failure(modifier.Root.Apply(app, e, 0, second, immediate)),
		"no level 2, want 1":    failure(modifier.Root.Apply(app, e, 2, second, immediate)),
		"only the server":       failure(modifier.Root.Apply(p.App, p.Character(), 1, second, immediate)),
		`modifier "root": appl`: failure(modifier.Root.Apply(app, ecs.Entity{}, 1, second, immediate)),
		`"x" is not among`:      graded("x", 1).Clear(app, e, immediate),
		"no level 2, want 0":    modifier.Root.Ask(p.App, p.Character(), 2),
		"not a character":       modifier.Root.Ask(p.App, ecs.Entity{}, 1),
		"velocity is [NaN":      modifier.Knockback(app, e, mgl64.Vec3{math.NaN()}, immediate),
	} {
		assert.ErrorContains(t, err, want)
	}
	assert.Error(t, modifier.Root.Clear(app, ecs.Entity{}, immediate))
	p.agrees(0)
	assert.Zero(t, p.level(modifier.Root))
}

func TestAMissingPluginIsNamed(t *testing.T) {
	app, err := ecs.New(&systems.Server{})
	require.NoError(t, err)
	assert.ErrorContains(t, modifier.Root.Clear(app, ecs.Entity{}, immediate), "list modifier.Plugin{} on the server")
	assert.ErrorContains(t, graded("x", 1).Clear(app, ecs.Entity{}, immediate), "list the Kind on the server")
	assert.ErrorContains(t, modifier.Knockback(app, ecs.Entity{}, mgl64.Vec3{}, immediate), "list its plugin on the server")
}

func TestTheGamesOwnFiguresWin(t *testing.T) {
	mine := graded("snare", 2)
	for _, plugins := range [][]ecs.Plugin{
		{mine},
		{mine, using("a", graded("snare", 1))},
		{using("a", modifier.Snare), using("b", mine), using("c", modifier.Snare), using("z", mine)},
	} {
		o := newOffline(t, 0, plugins...)
		ecs.Get[components.Input](o.app, o.e).Stick = forward
		o.apply(modifier.Snare, 2, modifier.UntilRemoved)
		o.play(second, 10*ms)
		assert.InDelta(t, -4, o.state().Velocity[2], 1e-6)
	}
}

func TestTheHandshakeComparesFiguresAndNotRules(t *testing.T) {
	join := func(client modifier.Kind) error {
		match, err := harness.New(harness.Config{ServerPlugins: []ecs.Plugin{allowing(new(1))}})
		require.NoError(t, err)
		_, err = match.Join(harness.PlayerConfig{Plugins: []ecs.Plugin{client}})
		return err
	}
	kind := graded("guard", 3)
	kind.Levels[0].Gravity = new(1.0)
	assert.NoError(t, join(kind))
	kind.Levels[1].Speed = new(2.0)
	assert.ErrorContains(t, join(kind), "guard")
}
