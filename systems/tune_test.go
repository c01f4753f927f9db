package systems_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
	"github.com/surefoot-go/surefoot/plugins/easing"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

func speedOf(speed float64) func(*jets) { return func(j *jets) { j.Speed = speed } }

func TestTuningOneCharacter(t *testing.T) {
	for name, c := range map[string]struct {
		delivery    systems.Delivery
		corrections int
	}{"acknowledged": {systems.Acknowledged(), 0}, "immediate": {systems.Immediate(), 2}} {
		t.Run(name, func(t *testing.T) {
			g := newClassGame(t, 1, classes()...)
			p, other := g.joinKind("scout"), g.joinKind("scout")
			p.topSpeed()
			require.NoError(t, systems.Tune(g.App, p.OnServer(), c.delivery, speedOf(0.5)))
			g.run(second)
			require.NoError(t, systems.Tune(g.App, p.OnServer(), c.delivery, func(j *jets) { j.Speed, *j.Tank = j.Speed+1, 50 }))
			assert.InDelta(t, 7.5, p.topSpeed(), 1e-6, "an edit starts from the last")
			assert.InDelta(t, 10, other.topSpeed(), 1e-6)
			apply(p, refuel{}, systems.Acknowledged())
			apply(other, refuel{}, systems.Acknowledged())
			p.restsInAgreement(c.corrections)
			assert.Equal(t, [2]fuel{{50}, {30}}, [2]fuel{*own[fuel](p), *own[fuel](other)})

			// It outlasts a respawn, and goes with the character to a client that never heard of it.
			e := p.OnServer()
			require.NoError(t, g.Server.Respawn(e, vec{}, 0))
			late := g.joinKind("")
			require.NoError(t, g.Server.Possess(late.ID(), e))
			g.run(second)
			assert.InDelta(t, 7.5, late.topSpeed(), 1e-6)
			assert.Equal(t, fuel{50}, *own[fuel](late))
			late.restsInAgreement(0)
		})
	}
}

// dials shows its parameters in predicted state.
type (
	dials   struct{ Values [20]float64 }
	reading dials
)

func (d dials) Build(app *ecs.App) error {
	config, state := systems.Config(app, d, nil).ForProxies(), systems.Predicted[reading](app)
	return systems.OnMove(app, systems.Abilities, "dials", func(m *systems.Move) { *state.Of(m) = reading(*config.Of(m)) })
}

func TestTheLastTuningWinsWhateverTheDeliveries(t *testing.T) {
	for name, immediateShare := range map[string]float64{"acknowledged": 0, "mixed": 0.3, "immediate": 1} {
		t.Run(name, func(t *testing.T) {
			g := newClassGame(t, 1, dials{}, systems.Tunable{})
			p := g.joinKind("")
			random := rand.New(rand.NewPCG(1, 0))
			var want dials
			immediates := 0
			for range 30 {
				for range 4 {
					delivery := systems.Acknowledged()
					if random.Float64() < immediateShare {
						delivery = systems.Immediate()
						immediates++
					}
					// So few values often repeat an edit, or take one back.
					at, value := random.IntN(2), float64(random.IntN(3))
					require.NoError(t, systems.Tune(g.App, p.OnServer(), delivery, func(d *dials) {
						assert.Equal(t, want, *d)
						d.Values[at] = value
					}))
					want.Values[at] = value
					g.run(time.Duration(random.IntN(3)) * 30 * ms)
				}
				g.run(second)
				require.Equal(t, reading(want), *onServer[reading](p))
				require.Equal(t, reading(want), *own[reading](p))
			}
			p.restsInAgreement(immediates)
		})
	}
}

func TestAnImmediateTuningBringsEarlierOnesWithIt(t *testing.T) {
	for name, last := range map[string]float64{"a new parameter": 2, "the parameter on its way": 1} {
		t.Run(name, func(t *testing.T) {
			g := newClassGame(t, 1, dials{}, systems.Tunable{})
			p := g.joinKind("")
			var want dials
			// These are more parameters than one effect holds.
			for i := range want.Values {
				want.Values[i] = 1
				require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), func(d *dials) { *d = want }))
			}
			want.Values[0] = last
			require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Immediate(), func(d *dials) { *d = want }))
			for range 20 {
				g.run(50 * ms)
				require.Equal(t, reading(want), *onServer[reading](p))
			}
			p.restsInAgreement(1)
		})
	}
}

func TestTuningAKindReachesItsCharactersNowAndLater(t *testing.T) {
	g := newClassGame(t, 1, classes()...)
	early, plain := g.joinKind("scout"), g.joinKind("")
	early.topSpeed()
	require.NoError(t, systems.TuneKind(g.App, "scout", systems.Acknowledged(), func(j *jets) { j.Speed, *j.Tank = 1.2, 99 }))
	late := g.joinKind("scout")
	assert.Equal(t, fuel{99}, *own[fuel](late))
	for p, want := range map[player]float64{early: 6, late: 6, plain: 5} {
		assert.InDelta(t, want, p.topSpeed(), 1e-6)
		p.restsInAgreement(0)
	}
	require.NoError(t, g.Server.SetKind(plain.OnServer(), "scout"))
	g.run(second)
	assert.InDelta(t, 6, plain.topSpeed(), 1e-6)
}

func TestABadTuningIsNamedAndChangesNothing(t *testing.T) {
	g := newClassGame(t, 1, classes()...)
	p, now := g.joinKind(""), systems.Immediate()
	for want, edit := range map[string]func(*jets){
		"Speed is negative":        speedOf(-1),
		"Speed is NaN":             speedOf(math.NaN()),
		"Name cannot be tuned":     func(j *jets) { j.Name = "other" },
		"Gears[2] cannot be tuned": func(j *jets) { j.Gears = append(j.Gears, 3) },
		"Gears[1] cannot be tuned": func(j *jets) { j.Gears = j.Gears[:1] },
	} {
		assert.ErrorContains(t, systems.Tune(g.App, p.OnServer(), now, edit), want)
		assert.ErrorContains(t, systems.TuneKind(g.App, "", now, edit), want)
	}
	assert.ErrorContains(t, systems.Tune(g.App, p.OnServer(), now, func(*sprint.Plugin) {}), "no plugin of that type")
	assert.ErrorContains(t, systems.TuneKind(g.App, "giant", now, speedOf(1)), "does not list systems.Tunable")
	assert.ErrorContains(t, systems.Tune(p.App, p.Character(), now, speedOf(1)), "only the server")
	assert.InDelta(t, 5, p.topSpeed(), 1e-6)
	p.restsInAgreement(0)
}

func TestAnItemRaisesMaximumStamina(t *testing.T) {
	g := newClassGame(t, 1, sprint.Plugin{}, stamina.Plugin{}, systems.Tunable{})
	p := g.joinKind("")
	require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), func(s *stamina.Plugin) { s.Max = 150 }))
	p.restsInAgreement(0)
	assert.Equal(t, 150.0, own[stamina.State](p).Value)
}

// counted counts how often it is completed.
type counted struct {
	Value     float64
	completes func()
}

func (c counted) Build(app *ecs.App) error {
	systems.Config(app, c, func(*counted) error {
		c.completes()
		return nil
	})
	return nil
}

func TestATuningIsCompletedOnceWhileInUse(t *testing.T) {
	completions, server := 0, &systems.Server{}
	app, err := ecs.New(server, systems.Tunable{}, counted{completes: func() { completions++ }})
	require.NoError(t, err)
	e, err := server.Spawn(vec{}, 0)
	require.NoError(t, err)
	// Each call also completes the edited value, to validate it.
	completionsFor := func(value float64, seconds int) int {
		before := completions
		require.NoError(t, systems.Tune(app, e, systems.Immediate(), func(c *counted) { c.Value = value }))
		for range 10 * seconds {
			require.NoError(t, app.Update(second/10))
		}
		return completions - before - 1
	}
	assert.Equal(t, 1, completionsFor(1, 60))
	assert.Equal(t, 1, completionsFor(2, 5))
	assert.Equal(t, 0, completionsFor(1, 60))
	assert.Equal(t, 1, completionsFor(2, 1))
}

// Run this with -race too.
func TestTuningAcrossAReplayWithWorkers(t *testing.T) {
	g := newClassGame(t, 4, jets{Speed: 1}, systems.Tunable{})
	defer g.Server.Close("done")
	p := g.joinKind("")
	var herd []ecs.Entity
	for range 100 {
		e, err := g.Server.Spawn(vec{}, 0)
		require.NoError(t, err)
		ecs.Get[components.Input](g.App, e).Stick = east
		herd = append(herd, e)
	}
	p.input().Stick = forward
	const rounds = 8
	for round := range rounds {
		require.NoError(t, systems.TuneKind(g.App, "", systems.Acknowledged(), func(j *jets) { j.Speed += 0.125 }))
		// With the cache emptied, workers are the first to need the values.
		set := ecs.Resource[kinds.Set](g.App)
		set.Age(time.Minute)
		set.Age(time.Minute)
		// The owner has taken the tuning and the server has not, so this correction replays across it.
		g.run(110 * ms)
		onServer[fuel](p).Left = float64(round)
		g.run(400 * ms)
	}
	assert.InDelta(t, 10, p.topSpeed(), 1e-6)
	for _, e := range herd {
		require.InDelta(t, 10, ecs.Get[components.Movement](g.App, e).Velocity.Len(), 1e-6)
	}
	assert.Len(t, p.Corrections, rounds)
	p.restsInAgreement(rounds)
}

func TestEveryEndReadsACharactersOwnParameters(t *testing.T) {
	g := newClassGame(t, 1, append(classes(), dials{})...)
	p, viewer := g.joinKind("scout"), g.watch(lossy, 60)
	expect := func(want float64, viewers ...player) {
		t.Helper()
		g.run(second)
		worlds := map[*ecs.App]ecs.Entity{g.App: p.OnServer(), p.App: p.Character()}
		for _, v := range viewers {
			worlds[v.App] = v.Sees(p.OnServer())
		}
		for app, e := range worlds {
			assert.Equal(t, want, ecs.Resource[systems.ConfigHandle[jets]](app).For(e).Speed)
		}
	}
	expect(2, viewer)
	require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), speedOf(0.1)))
	expect(0.1, viewer, g.watch(lossy, 45))
	require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), speedOf(2)))
	expect(2, viewer)

	// These fill several pages ahead of, or behind, the speed.
	require.NoError(t, g.Server.SetKind(p.OnServer(), ""))
	for i := range 20 {
		require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Immediate(), func(d *dials) { d.Values[i] = 1 }))
	}
	require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Immediate(), speedOf(3)))
	expect(3, viewer)
	require.NoError(t, g.Server.SetKind(p.OnServer(), "monster"))
	expect(1, viewer)
	require.NoError(t, g.Server.SetKind(p.OnServer(), "scout"))
	expect(2, viewer)
}

func TestSettingsAreTunedWithNoCorrection(t *testing.T) {
	g := newClassGame(t, 1, classes()...)
	p := g.joinKind("")
	faster := func(m *systems.Movement) { m.Settings.Gait.Speed++ }
	p.topSpeed()
	require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), faster))
	require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), faster))
	assert.InDelta(t, 7, p.topSpeed(), 1e-6, "an edit sees the one that is on its way")
	assert.Empty(t, p.Corrections)

	onServer[components.Settings](p).Gait.Speed = 2
	require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), faster))
	require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Immediate(), func(m *systems.Movement) { m.Settings.JumpSpeed = 9 }))
	assert.Equal(t, 3.0, onServer[components.Settings](p).Gait.Speed, "an edit sees what the game wrote")
	require.NoError(t, g.Server.Respawn(p.OnServer(), vec{}, 0))
	g.run(second)
	assert.InDelta(t, 3, p.topSpeed(), 1e-6)

	require.NoError(t, systems.TuneKind(g.App, "scout", systems.Acknowledged(), func(m *systems.Movement) { faster(m); m.Settings.Capsule.Height = 1 }))
	late := g.joinKind("scout")
	assert.InDelta(t, 12, late.topSpeed(), 1e-6)
	assert.Equal(t, 1.0, late.state().Capsule.Height)
	late.restsInAgreement(0)
	require.NoError(t, g.Server.SetKind(p.OnServer(), "scout"))
	assert.Equal(t, 6.0, onServer[components.Settings](p).Gait.Speed)

	assert.ErrorContains(t, systems.Tune(g.App, p.OnServer(), systems.Immediate(), func(m *systems.Movement) { m.Settings.Gravity = -1 }), "Gravity is -1")
	assert.ErrorContains(t, systems.Tune(g.App, p.OnServer(), systems.Immediate(), func(m *systems.Movement) { m.Level = &collision.Level{} }), "Level cannot be tuned")
}

// fixed has no Config.
type fixed struct{ Value float64 }

func (fixed) Build(*ecs.App) error { return nil }

// armour has a default that follows another parameter, and gives stamina its maximum.
type armour struct{ Weight, Noise float64 }

func (a armour) Plugins() []ecs.Plugin { return []ecs.Plugin{stamina.Plugin{Max: 100 - a.Weight}} }

func (a armour) Build(app *ecs.App) error {
	*ecs.Resource[systems.ConfigHandle[armour]](app) = systems.Config(app, a, func(a *armour) error {
		a.Noise = cmp.Or(a.Noise, 2*a.Weight)
		return nil
	}).ForProxies("Noise")
	return nil
}

func offlineWith(t *testing.T, plugins ...ecs.Plugin) (app *ecs.App, spawn func(kind string) ecs.Entity) {
	server := &systems.Server{}
	app, err := ecs.New(append(plugins, server)...)
	require.NoError(t, err)
	return app, func(kind string) ecs.Entity {
		e, err := server.SpawnKind(kind, vec{}, 0)
		require.NoError(t, err)
		return e
	}
}

func fullStamina(t *testing.T, app *ecs.App, e ecs.Entity) float64 {
	require.NoError(t, systems.Apply(app, e, stamina.Add{Amount: 1000}, systems.Immediate()))
	return ecs.Get[stamina.State](app, e).Value
}

func TestAnEditIsGivenDefaultsAsValues(t *testing.T) {
	app, spawn := offlineWith(t, stamina.Plugin{}, sprint.Plugin{}, fixed{}, systems.Tunable{})
	e, now := spawn(""), systems.Immediate()
	require.NoError(t, systems.Tune(app, e, now, func(p *stamina.Plugin) { p.Max += 25 }))
	assert.Equal(t, 125.0, fullStamina(t, app, e))
	require.NoError(t, systems.Tune(app, e, now, func(p *sprint.Plugin) { p.Levels[0].Speed++ }))
	require.NoError(t, systems.Tune(app, e, now, func(p *sprint.Plugin) {
		assert.Equal(t, [2]float64{9.6, 11}, [2]float64{p.Levels[0].Speed, p.Levels[1].Speed})
	}))
	assert.ErrorContains(t, systems.Tune(app, e, now, func(p *stamina.Plugin) { p.Max -= 125 }), "Max cannot be tuned to 0, which stands for its default of 100")
	assert.ErrorContains(t, systems.Tune(app, e, now, func(p *sprint.Plugin) { p.OnStop = func(*systems.Move, uint8) {} }), "OnStop cannot be tuned")
	assert.ErrorContains(t, systems.Tune(app, e, now, func(*fixed) {}), "add `config := systems.Config(app, p, nil)` to its Build")
	require.NoError(t, systems.Tune(app, e, now, func(p *stamina.Plugin) { *p = stamina.Plugin{Max: 70} }))
	assert.Equal(t, 70.0, fullStamina(t, app, e))
}

func TestAnIncludedPluginFollowsItsKind(t *testing.T) {
	kit := func(name string, most float64) systems.Kind {
		return systems.Kind{Name: name, Plugins: []ecs.Plugin{ecs.Func(name+" kit", func(app *ecs.App) error {
			app.Include(stamina.Plugin{Max: most})
			return nil
		})}}
	}
	app, spawn := offlineWith(t, kit("a", 30), kit("b", 40), kit("c", 0),
		systems.Kind{Name: "light", Plugins: []ecs.Plugin{armour{Weight: 10}, systems.Tunable{}}},
		systems.Kind{Name: "heavy", Plugins: []ecs.Plugin{armour{Weight: 45}}})
	for kind, want := range map[string]float64{"a": 30, "b": 40, "c": 100, "light": 90, "heavy": 55} {
		assert.Equal(t, want, ecs.Get[stamina.State](app, spawn(kind)).Value, kind)
	}

	e, config := spawn("light"), ecs.Resource[systems.ConfigHandle[armour]](app)
	require.NoError(t, systems.Tune(app, e, systems.Immediate(), func(a *armour) { a.Weight += 10 }))
	assert.Equal(t, 80.0, fullStamina(t, app, e))
	assert.Equal(t, armour{20, 40}, *config.For(e), "a default follows")
	require.NoError(t, systems.Tune(app, e, systems.Immediate(), func(a *armour) { a.Noise = 20 }))
	require.NoError(t, systems.Tune(app, e, systems.Immediate(), func(p *stamina.Plugin) { p.Max += 10 }))
	data, err := save.Character(app, e)
	require.NoError(t, err)
	saved, err := save.Open(app, data)
	require.NoError(t, err)
	restored, err := saved.Spawn()
	require.NoError(t, err)
	for _, e := range []ecs.Entity{e, restored} {
		assert.Equal(t, armour{20, 20}, *config.For(e), "the kind's own value can be asked for")
		assert.Equal(t, 90.0, fullStamina(t, app, e))
	}
}

func TestASaveKeepsAGaitThatIsTunedInPart(t *testing.T) {
	for _, want := range []components.Gait{{Speed: 1, Acceleration: 9, Braking: 5.12}, {Speed: 1, Acceleration: 9}, {Speed: 1, Acceleration: 13, Braking: 5.12}} {
		app, spawn := offlineWith(t, gait.Plugin{}, systems.Tunable{})
		e := spawn("")
		require.NoError(t, systems.Tune(app, e, systems.Immediate(), func(p *gait.Plugin) { p.Walk = want }))
		data, err := save.Character(app, e)
		require.NoError(t, err)
		saved, err := save.Open(app, data)
		require.NoError(t, err)
		e, err = saved.Spawn()
		require.NoError(t, err)
		require.NoError(t, systems.Tune(app, e, systems.Immediate(), func(p *gait.Plugin) { assert.Equal(t, want, p.Walk) }))
	}
}

func TestAPluginOfOneEndAloneDoesNotUpsetTuning(t *testing.T) {
	match, err := harness.New(harness.Config{
		Plugins:       func() []ecs.Plugin { return []ecs.Plugin{stamina.Plugin{}, systems.Tunable{}} },
		ServerPlugins: []ecs.Plugin{easing.Plugin{}},
	})
	require.NoError(t, err)
	p, err := match.Join(harness.PlayerConfig{Link: lossy})
	require.NoError(t, err)
	require.NoError(t, systems.Tune(match.App, p.OnServer(), systems.Acknowledged(), func(p *easing.Plugin) { p.Step *= 2 }))
	require.NoError(t, systems.Tune(match.App, p.OnServer(), systems.Acknowledged(), func(p *stamina.Plugin) { p.Max = 60 }))
	require.NoError(t, match.Run(second))
	assert.Equal(t, 60.0, ecs.Get[stamina.State](p.App, p.Character()).Value)
	assert.Empty(t, p.Corrections)
}

func TestATunedCharacterMovesWithNoAllocation(t *testing.T) {
	app, spawn := offlineWith(t, jets{Speed: 1}, systems.Tunable{})
	e, config := spawn(""), ecs.Resource[systems.ConfigHandle[jets]](app)
	require.NoError(t, systems.Tune(app, e, systems.Immediate(), speedOf(2)))
	tick := func() {
		_ = app.Update(second / 60)
		_ = config.For(e)
	}
	for range 200 {
		tick()
	}
	assert.Zero(t, testing.AllocsPerRun(60, tick))
}
