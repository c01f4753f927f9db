package modifier_test

import (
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

func TestCleanseEndsBuiltInKindsByTheirTags(t *testing.T) {
	for tag, left := range map[string][]string{
		"slow":    {"boost 1.5", "haste 1.5", "slowfall 1", "root 1", "stun 1"},
		"control": {"boost 1.5", "haste 1.5", "slowfall 1", "slow 0.5", "snare 0.5"},
		"debuff":  {"boost 1.5", "haste 1.5", "slowfall 1"},
		"buff":    {"slow 0.5", "snare 0.5", "root 1", "stun 1"},
	} {
		o := newOffline(t, 0, modifier.Plugin{})
		for _, kind := range []modifier.Kind{modifier.Boost, modifier.Haste, modifier.SlowFall, modifier.Slow, modifier.Snare, modifier.Root, modifier.Stun} {
			o.apply(kind, 1, second)
		}
		require.NoError(t, modifier.Cleanse(o.app, o.e, immediate, tag))
		assert.Equal(t, left, bar(o.app, o.e), tag)
	}
}

func TestAPluginsModifierNeedsThatPlugin(t *testing.T) {
	bleed, chill := modifier.Kind{Name: "bleed", Levels: []modifier.Level{{}}}, graded("chill", 1)
	o := newOffline(t, 0, using("wounds", bleed), using("frost", chill), chill,
		systems.Kind{Name: "mob", Plugins: []ecs.Plugin{modifier.Plugin{}}},
		systems.Kind{Name: "dummy", Plugins: []ecs.Plugin{bleed}})
	apply := func(kind modifier.Kind, to string) error {
		e, err := systems.ServerOf(o.app).SpawnKind(to, mgl64.Vec3{}, 0)
		require.NoError(t, err)
		_, err = kind.Apply(o.app, e, 1, second, immediate)
		assert.Equal(t, err == nil, kind.Level(o.app, e) == 1)
		return err
	}
	assert.ErrorContains(t, apply(bleed, "mob"), `kind "mob" lacks the plugin that gives it its effect: list wounds`)
	assert.NoError(t, apply(bleed, ""))
	assert.NoError(t, apply(bleed, "dummy"))
	assert.NoError(t, apply(chill, "mob"), "the game lists it, and it slows by itself")
}

func TestAWaitForTheOwnerDoesNotLengthenAStun(t *testing.T) {
	for _, changes := range [][]time.Duration{{0}, {500 * ms}, {300 * ms, 300 * ms, 300 * ms}} {
		p := newTarget(t, lagged, systems.Kind{Name: "wolf", Plugins: []ecs.Plugin{modifier.Plugin{}}})
		start := p.match.Now()
		p.apply(modifier.Stun, 1, 2*second, immediate)
		for i, after := range changes {
			p.play(after)
			p.become([]string{"wolf", ""}[i%2])
		}
		require.NoError(t, p.match.RunUntil(5*second, func() bool { return p.level(modifier.Stun) == 0 }))
		assert.InDelta(t, 2, (p.match.Now() - start).Seconds(), 0.06, "%v", changes)
	}
}

// The owner predicts one kind in the very moves in which the server refuses it and starts another.
func TestACorrectionNeverTakesOneKindsEventForAnothers(t *testing.T) {
	kinds := manyKinds(17)
	for _, other := range []int{1, 8, 16} {
		p := newTarget(t, lagged, kinds)
		added, retracted := harness.Listen[modifier.Added](p.App), harness.Listen[systems.Retracted[modifier.Added]](p.App)
		require.NoError(t, kinds[0].Ask(p.App, p.Character(), 1))
		p.play(100 * ms)
		p.apply(kinds[other], 1, time.Minute, immediate)
		p.play(second)
		assert.Equal(t, []modifier.Added{{Kind: kinds[0].ID(), Level: 1}, {Kind: kinds[other].ID(), Level: 1}}, added.Events)
		assert.Equal(t, []systems.Retracted[modifier.Added]{{Event: added.Events[0]}}, retracted.Events)
	}
}

func TestAChangeOfKindEndsTheModifiersOfAPluginThatIsLost(t *testing.T) {
	bleed := modifier.Kind{Name: "bleed", Levels: []modifier.Level{{}}}
	p := newTarget(t, lagged, using("wounds", bleed), systems.Kind{Name: "golem", Plugins: []ecs.Plugin{modifier.Plugin{}}})
	server, owner := diary(p.match.App), diary(p.App)
	p.apply(bleed, 1, time.Hour, acknowledged)
	p.apply(modifier.Snare, 1, time.Hour, acknowledged)
	p.play(second)
	p.become("golem")
	p.play(second)
	assert.Equal(t, []string{"bleed[added 1]", "snare[added 1]", "bleed[removed 1]"}, *server)
	assert.Equal(t, *server, *owner)
}

func TestAnInstanceThatFindsThePoolFullIsResisted(t *testing.T) {
	weak := graded("weak", 1)
	weak.Limit = 1
	o := newOffline(t, 0, modifier.Plugin{Instances: 2}, weak)
	resisted := harness.Listen[modifier.Resisted](o.app)
	o.apply(weak, 1, time.Hour)
	o.apply(weak, 1, second) // its kind is on already, so nothing is lost
	o.apply(modifier.Root, 1, second)
	o.apply(modifier.Stun, 1, second)
	o.apply(modifier.Snare, 1, second)
	o.play(20*ms, 20*ms)
	assert.Equal(t, []modifier.Resisted{{Kind: modifier.Snare.ID()}}, resisted.Events)
}

func TestTheDefaultPoolHoldsOneOfEveryKind(t *testing.T) {
	kinds := manyKinds(30)
	o := newOffline(t, 0, kinds, systems.Tunable{})
	for _, kind := range kinds {
		o.apply(kind, 1, second)
	}
	assert.Len(t, modifier.List(o.app, o.e, nil), 30)
	require.NoError(t, systems.Tune(o.app, o.e, immediate, func(p *modifier.Plugin) { assert.Equal(t, 37, p.Instances) }))
}

func TestOneKindsVersionOfAModifierStaysWithThatKind(t *testing.T) {
	scaled := func(name string, speed float64) modifier.Kind {
		return modifier.Kind{Name: name, Levels: []modifier.Level{{Speed: &speed}}}
	}
	chill := using("chills", scaled("chill", 0.6))
	match := harness.Start(t, harness.Config{Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{
			systems.Kind{Name: "boss", Plugins: []ecs.Plugin{scaled("slow", 0.9), scaled("chill", 1), chill, modifier.Plugin{Instances: 1}}},
			systems.Kind{Name: "hero", Plugins: []ecs.Plugin{chill}},
		}
	}})
	match.Enter(harness.PlayerConfig{})
	// A character with no kind has the boss's pool, which holds only the stronger modifier.
	for kind, want := range map[string]float64{"boss": 5 * 0.9, "hero": 5 * 0.5 * 0.6, "": 5 * 0.5} {
		e, err := match.Server.SpawnKind(kind, mgl64.Vec3{}, 0)
		require.NoError(t, err)
		for _, applied := range []modifier.Kind{modifier.Slow, scaled("chill", 1)} {
			_, err = applied.Apply(match.App, e, 1, time.Minute, immediate)
			require.NoError(t, err)
		}
		ecs.Get[components.Input](match.App, e).Stick[0] = 1
		match.Play(second)
		assert.InDelta(t, want, ecs.Get[components.Movement](match.App, e).Velocity.Len(), 1e-9, kind)
	}
}

// aura holds a modifier that follows from its parameter.
type aura struct{ Speed float64 }

func (a aura) kind() modifier.Kind {
	return modifier.Kind{Name: "aura", Levels: []modifier.Level{{Speed: &a.Speed}}}
}

func (a aura) Plugins() []ecs.Plugin { return []ecs.Plugin{a.kind()} }

func (a aura) Build(app *ecs.App) error {
	systems.Config(app, a, nil)
	stack := modifier.Use(app, a.kind())
	return systems.OnMove(app, systems.Abilities, "aura", func(m *systems.Move) { stack.Hold(m, 1) })
}

func TestAPluginsModifierFollowsItsKindAndTuning(t *testing.T) {
	match := harness.Start(t, harness.Config{Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{
			systems.Kind{Name: "a", Plugins: []ecs.Plugin{aura{0.2}, systems.Tunable{}}},
			systems.Kind{Name: "b", Plugins: []ecs.Plugin{aura{0.6}, systems.Tunable{}}},
		}
	}})
	match.Enter(harness.PlayerConfig{})
	for kind, want := range map[string]float64{"a": 1.5, "b": 3.5, "": 1.5} {
		e, err := match.Server.SpawnKind(kind, mgl64.Vec3{}, 0)
		require.NoError(t, err)
		require.NoError(t, systems.Tune(match.App, e, immediate, func(a *aura) { a.Speed += 0.1 }))
		ecs.Get[components.Input](match.App, e).Stick[0] = 1
		match.Play(second)
		assert.InDelta(t, want, ecs.Get[components.Movement](match.App, e).Velocity.Len(), 1e-9, kind)
	}
}

func TestAStallDuringAChangeOfKindDoesNotLengthenARoot(t *testing.T) {
	for _, loses := range []bool{false, true} {
		for _, changeAfter := range []time.Duration{0, 400 * ms} {
			p := newTarget(t, lagged, systems.Kind{Name: "wolf", Plugins: []ecs.Plugin{modifier.Plugin{}}})
			abuses := harness.Listen[systems.ClockAbuse](p.match.App)
			p.input().Yaw = 90
			p.play(second)
			start := p.match.Now()
			p.apply(modifier.Root, 1, 1500*ms, immediate)
			if p.play(200 * ms); loses {
				p.Link.Outage(800 * ms)
			} else {
				p.Link.Stall(800 * ms)
			}
			p.play(changeAfter)
			p.become("wolf")
			p.Corrections = nil
			require.NoError(t, p.match.RunUntil(5*second, func() bool {
				assert.InDelta(t, 90, p.truth().Yaw, 0.01)
				return p.level(modifier.Root) == 0
			}))
			assert.InDelta(t, 1.5, (p.match.Now() - start).Seconds(), 0.08, "loses %v, after %v", loses, changeAfter)
			p.play(2 * second)
			assert.Empty(t, abuses.Events)
			p.agrees(0)
		}
	}
}

func TestAChangeOfKindKeepsStartAndEndPaired(t *testing.T) {
	type tally struct{ Dread, Bombs int32 }
	paired := func(name string, change func(m *systems.Move, own *tally, by int32)) modifier.Kind {
		return modifier.Kind{Name: name, Levels: []modifier.Level{{}}, Behave: func(app *ecs.App) modifier.Behaviour {
			state := systems.Optional[tally](app)
			return modifier.Behaviour{
				Start: func(m *systems.Move, _ modifier.Active) { change(m, state.Of(m), 1) },
				End:   func(m *systems.Move, _ modifier.Active) { change(m, state.Of(m), -1) },
			}
		}}
	}
	springs := paired("springs", func(m *systems.Move, _ *tally, by int32) {
		m.Settings.JumpSpeed *= map[int32]float64{1: 2, -1: 0.5}[by]
	})
	dread := paired("dread", func(_ *systems.Move, own *tally, by int32) { own.Dread += by })
	bomb := paired("bomb", func(_ *systems.Move, own *tally, by int32) { own.Bombs -= min(by, 0) })
	books := ecs.Func("books", func(app *ecs.App) error { systems.Predicted[tally](app); return nil })
	frog := components.DefaultSettings()
	frog.JumpSpeed = 7
	p := newTarget(t, lagged, dread, systems.Kind{Name: "frog", Settings: &frog, Plugins: []ecs.Plugin{books, springs, bomb}})
	stands := func(jump float64, want tally) {
		t.Helper()
		assert.Equal(t, jump, harness.OnServer[components.Settings](p.Player).JumpSpeed)
		assert.Equal(t, jump, harness.Own[components.Settings](p.Player).JumpSpeed)
		assert.Equal(t, want, *harness.Own[tally](p.Player))
	}

	first := p.apply(springs, 1, time.Hour, acknowledged)
	for _, kind := range []modifier.Kind{springs, dread, bomb} {
		p.apply(kind, 1, 2*second, acknowledged)
	}
	p.play(second)
	p.become("frog")
	p.play(500 * ms)
	stands(28, tally{})
	p.play(second)
	stands(14, tally{Bombs: 1})
	require.NoError(t, modifier.Remove(p.match.App, first, acknowledged))
	p.play(second)
	stands(7, tally{Bombs: 1})
	p.agrees(0)
}

func TestAChangeOfKindThatTheServerStopsWaitingForDoesNotLengthenARoot(t *testing.T) {
	p := newTarget(t, lagged, systems.Kind{Name: "wolf", Plugins: []ecs.Plugin{modifier.Plugin{}}})
	start := p.match.Now()
	p.apply(modifier.Root, 1, 4500*ms, immediate)
	p.Link.Stall(3 * second)
	p.become("wolf")
	require.NoError(t, p.match.RunUntil(10*second, func() bool { return p.level(modifier.Root) == 0 }))
	assert.InDelta(t, 4.5, (p.match.Now() - start).Seconds(), 0.1)
	assert.InDelta(t, p.match.Server.Time().Seconds(), harness.OnServer[components.Clock](p.Player).World.Seconds(), 0.1)
}
