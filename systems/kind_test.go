package systems_test

import (
	"cmp"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// jets is a user's plugin.
type jets struct {
	Speed float64
	Tank  *float64
	Gears []float64
	Name  string
}

type (
	fuel struct {
		Left float64 `net:"proxy,step=0.1"`
	}
	refuel struct{}
)

func (j *jets) complete() error {
	if j.Tank = cmp.Or(j.Tank, new(10.0)); j.Speed < 0 {
		return errors.New("Speed is negative")
	}
	return nil
}

func (j *jets) full() fuel { return fuel{*j.Tank} }

func (j jets) Build(app *ecs.App) error {
	config := systems.Config(app, j, (*jets).complete).ForProxies()
	*ecs.Resource[systems.ConfigHandle[jets]](app) = config
	state := systems.DefaultFrom(config, systems.Predicted[fuel](app), (*jets).full)
	ecs.On(app, func(ecs.Entity, refuel) { *ecs.Resource[int](app)++ })
	return errors.Join(
		app.AddSystem(ecs.Logic, "jets", func(time.Duration) error { return nil }),
		systems.Effect(app, func(m *systems.Move, _ refuel) { *state.Of(m) = config.Of(m).full() }),
		systems.OnMove(app, systems.Abilities, "jets", func(m *systems.Move) { m.Scale.Speed *= config.Of(m).Speed }),
	)
}

func classes() []ecs.Plugin {
	giant := components.DefaultSettings()
	giant.Gait.Speed = 3
	giant.Capsule = components.Capsule{Radius: 0.6, Height: 3}
	return []ecs.Plugin{
		jets{Speed: 1, Gears: []float64{1, 2}}, systems.Tunable{},
		systems.Kind{Name: "scout", Plugins: []ecs.Plugin{jets{Speed: 2, Tank: new(30.0)}, systems.Tunable{}}},
		systems.Kind{Name: "giant", Plugins: []ecs.Plugin{gears}, Settings: &giant},
		systems.Kind{Name: "monster"},
	}
}

// newClassGame admits each client as the kind that its token names.
func newClassGame(t testing.TB, workers int, plugins ...ecs.Plugin) game {
	admit := func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Kind: a.Token, Spectator: a.Token == "watch"}, nil
	}
	return newGame(t, &systems.Server{Admit: admit, Workers: workers}, plugins...)
}

var lossy = simlink.Conditions{RTT: 150 * ms, Jitter: 15 * ms, Loss: 0.03}

func (g game) joinKind(kind string) player {
	return g.joinAs(harness.PlayerConfig{Link: lossy, FPS: 90, Client: &systems.Client{Token: kind}})
}

// topSpeed runs the player up to speed, and returns that as both ends have it.
func (p player) topSpeed() float64 {
	p.input().Stick = forward
	p.game.run(2 * second)
	speed := exact.Len(p.state().Velocity)
	require.InDelta(p.game.t, speed, exact.Len(p.serverState().Velocity), 1e-6)
	return speed
}

func TestAKindHasItsOwnPluginsParametersAndSettings(t *testing.T) {
	g := newClassGame(t, 1, classes()...)
	viewer := g.watch(lossy, 60)
	for kind, want := range map[string]struct {
		speed, height float64
		fuel          *fuel
		gears         bool
	}{
		"":        {5, 1.76, &fuel{10}, true},
		"scout":   {10, 1.76, &fuel{30}, false},
		"giant":   {3, 3, nil, true},
		"monster": {5, 1.76, nil, false},
	} {
		p := g.joinKind(kind)
		require.NoError(t, g.Server.Respawn(p.OnServer(), vec{}, 0))
		g.run(second)
		assert.InDelta(t, want.speed, p.topSpeed(), 1e-6, kind)
		p.restsInAgreement(0)
		for app, e := range map[*ecs.App]ecs.Entity{g.App: p.OnServer(), p.App: p.Character(), viewer.App: viewer.Sees(p.OnServer())} {
			assert.Equal(t, kind, systems.KindOf(app, e))
			assert.Equal(t, want.fuel, ecs.Get[fuel](app, e), kind)
			assert.Equal(t, want.gears, ecs.Get[gearInput](app, e) != nil, kind)
			assert.Equal(t, want.height, ecs.Get[components.Movement](app, e).Capsule.Height, kind)
		}
	}
	ecs.Emit(g.App, ecs.Entity{}, refuel{})
	g.run(20 * ms)
	assert.Equal(t, 1, *ecs.Resource[int](g.App), "a plugin is built once")
}

func TestAKindCanBeChangedInPlay(t *testing.T) {
	g := newClassGame(t, 1, classes()...)
	p, viewer := g.joinKind("scout"), g.watch(lossy, 100)
	e, proxy := p.OnServer(), viewer.Sees(p.OnServer())
	despawned := heard[systems.Despawned](viewer.App)
	steps := hops(viewer, func() vec { return ecs.Get[components.Shown](viewer.App, proxy).Position })
	onServer[fuel](p).Left = 7
	for _, next := range []struct {
		kind  string
		speed float64
		fuel  *fuel
	}{{"", 5, &fuel{7}}, {"giant", 3, nil}, {"scout", 10, &fuel{30}}} {
		p.topSpeed()
		p.Corrections = nil
		require.NoError(t, g.Server.SetKind(e, next.kind))
		g.run(100 * ms)
		_, _, rewinds := g.Server.RewindFor(0, e, viewer.Client.ProxyTime(), viewer.Client.Time())
		assert.True(t, rewinds, "a shot at the old kind still lands")
		g.run(500 * ms)
		assert.InDelta(t, next.speed, p.topSpeed(), 1e-6)
		assert.Empty(t, p.Corrections)
		assert.Equal(t, next.kind, systems.KindOf(viewer.App, proxy))
		assert.Equal(t, next.fuel, ecs.Get[fuel](viewer.App, proxy))
		assert.Equal(t, next.fuel, own[fuel](p))
	}
	assert.Empty(t, *despawned)
	assert.Less(t, largest(*steps), 0.3)
	assert.Zero(t, p.Client.Stats().Malformed+viewer.Client.Stats().Malformed+p.serverStats().Malformed)
}

func TestWhatAChangeOfKindEndsIsToldEverywhere(t *testing.T) {
	plugins := []ecs.Plugin{modifier.Plugin{}, attach.Plugin{}}
	g := newClassGame(t, 1, systems.Kind{Name: "hero", Plugins: plugins}, systems.Kind{Name: "sheep"})
	p, carrier := g.joinKind(""), g.joinKind("")
	e := p.OnServer()
	_, err := modifier.Slow.Apply(g.App, e, 1, modifier.UntilRemoved, systems.Acknowledged())
	require.NoError(t, err)
	require.NoError(t, attach.Mount(g.App, e, carrier.OnServer(), vec{1, 1, 0}, systems.Acknowledged()))
	g.run(second)
	worlds := map[*ecs.App]ecs.Entity{g.App: e, p.App: p.Character(), carrier.App: carrier.Sees(e)}
	ends := map[*ecs.App]int{}
	for app := range worlds {
		ecs.On(app, func(ecs.Entity, modifier.Removed) { ends[app]++ })
		ecs.On(app, func(ecs.Entity, attach.Dismounted) { ends[app]++ })
	}
	for _, next := range []struct {
		kind  string
		lasts bool
	}{{"hero", true}, {"sheep", false}, {"hero", false}} {
		require.NoError(t, g.Server.SetKind(e, next.kind))
		g.run(second)
		for app, e := range worlds {
			_, _, rides := attach.CarrierOf(app, e)
			assert.Equal(t, next.kind, systems.KindOf(app, e))
			assert.Equal(t, next.lasts, rides, next.kind)
			assert.Equal(t, map[bool]int{true: 0, false: 2}[next.lasts], ends[app], next.kind)
			assert.Equal(t, next.lasts, modifier.Slow.Level(app, e) > 0, next.kind)
		}
	}
}

func TestAMonsterPaysNothingForTheHeroesPlugins(t *testing.T) {
	cost := func(heroes ...ecs.Plugin) (parts int, bytes uint64) {
		g := newClassGame(t, 1, systems.Kind{Name: "monster"}, systems.Kind{Name: "hero", Plugins: heroes})
		viewer := g.watch(lagged, 60)
		e, err := g.Server.SpawnKind("monster", vec{}, 0)
		require.NoError(t, err)
		ecs.Get[components.Input](g.App, e).Stick = east
		g.run(3 * second)
		return len(g.App.World().Ids(e)), viewer.Client.Stats().BytesIn
	}
	parts, bytes := cost()
	richParts, richBytes := cost(sprint.Plugin{}, stamina.Plugin{}, modifier.Plugin{}, forced.Plugin{}, turninplace.Plugin{}, clientauth.Plugin{})
	assert.Equal(t, parts, richParts)
	assert.Equal(t, bytes, richBytes)
}

func TestMistakesWithKindsAreNamed(t *testing.T) {
	declares := func(more bool) ecs.Plugin {
		return ecs.Func("option", func(app *ecs.App) error {
			if more {
				systems.Predicted[fuel](app)
			}
			return nil
		})
	}
	for want, plugins := range map[string][]ecs.Plugin{
		"Name takes 1 to":                {systems.Kind{}},
		"add `config := systems.Config(": {fixed{1}, systems.Kind{Name: "a", Plugins: []ecs.Plugin{fixed{2}}}},
		"plugin 1 of 1 is nil":           {systems.Kind{Name: "a", Plugins: []ecs.Plugin{nil}}},
		"belongs to the app":             {systems.Kind{Name: "a", Plugins: []ecs.Plugin{systems.Movement{}}}},
		"Capsule.Radius is 0":            {systems.Kind{Name: "a", Settings: &components.Settings{}}},
		"Speed is negative":              {jets{}, systems.Kind{Name: "a", Plugins: []ecs.Plugin{jets{Speed: -1}}}},
		"call ecs.Func once and list":    {declares(false), systems.Kind{Name: "a", Plugins: []ecs.Plugin{declares(true)}}},
	} {
		_, err := ecs.New(append(plugins, &systems.Server{})...)
		assert.ErrorContains(t, err, want)
	}

	g := newClassGame(t, 1, classes()...)
	_, err := g.Server.SpawnKind("wizard", vec{}, 0)
	assert.ErrorContains(t, err, `no kind "wizard": the app has ["giant" "monster" "scout"]`)
	monster, err := g.Server.SpawnKind("monster", vec{}, 0)
	require.NoError(t, err)
	assert.ErrorContains(t, systems.Apply(g.App, monster, refuel{}, systems.Immediate()), `kind "monster" lacks the plugin`)
}

func TestAClientWhoseKindDiffersIsRefused(t *testing.T) {
	speed := 1.0
	match, err := harness.New(harness.Config{Plugins: func() []ecs.Plugin {
		speed++
		return []ecs.Plugin{jets{}, systems.Kind{Name: "scout", Plugins: []ecs.Plugin{jets{Speed: speed}}}}
	}})
	require.NoError(t, err)
	_, err = match.Join(harness.PlayerConfig{})
	assert.ErrorContains(t, err, "kind scout: systems_test.jets.Speed is 2 on the server and 3 on the client")
}

func TestThreeClassesAndThreeHundredMonstersPlayWithNoCorrection(t *testing.T) {
	g := newClassGame(t, 2,
		systems.Kind{Name: "knight", Plugins: []ecs.Plugin{sprint.Plugin{}, stamina.Plugin{Max: 200}, modifier.Plugin{}, systems.Tunable{}}},
		systems.Kind{Name: "rogue", Plugins: []ecs.Plugin{sprint.Plugin{}, stamina.Plugin{Max: 60}, stance.Plugin{}, modifier.Plugin{}, systems.Tunable{}}},
		systems.Kind{Name: "mage", Plugins: []ecs.Plugin{jets{Speed: 0.8}, turninplace.Plugin{}, modifier.Plugin{}}},
		systems.Kind{Name: "monster"},
	)
	defer g.Server.Close("done")
	var monsters []ecs.Entity
	for i := range 300 {
		e, err := g.Server.SpawnKind("monster", vec{float64(i % 20 * 4), 0, float64(i / 20 * 4)}, 0)
		require.NoError(t, err)
		monsters = append(monsters, e)
	}
	heroes := []player{g.joinKind("knight"), g.joinKind("rogue"), g.joinKind("mage")}
	for i, p := range heroes {
		p.brawl(uint64(i))
	}
	own[sprint.Input](heroes[0]).Level, own[sprint.Input](heroes[1]).Level = 1, 1
	for round := range 16 {
		for i, e := range monsters {
			way := exact.Forward(float64(37*i + 50*round))
			ecs.Get[components.Input](g.App, e).Stick = mgl64.Vec2{way[0], way[2]}
		}
		_, err := modifier.Slow.Apply(g.App, heroes[round%3].OnServer(), 1, 400*ms, systems.Acknowledged())
		require.NoError(t, err)
		require.NoError(t, systems.Tune(g.App, heroes[round%2].OnServer(), systems.Acknowledged(), func(p *stamina.Plugin) { p.Max += 5 }))
		g.run(500 * ms)
	}
	for _, p := range heroes {
		p.BeforeFrame, p.input().Stick = nil, still
	}
	for _, p := range heroes {
		p.restsInAgreement(0)
		assert.Equal(t, "monster", systems.KindOf(p.App, p.Sees(monsters[299])))
	}
}

// BenchmarkMonster is one tick of 1,000 running monsters, beside heroes with no plugins and with many.
func BenchmarkMonster(b *testing.B) {
	for name, heroes := range map[string][]ecs.Plugin{
		"plain heroes": nil,
		"rich heroes":  {sprint.Plugin{}, stamina.Plugin{}, stance.Plugin{}, modifier.Plugin{}, forced.Plugin{}, turninplace.Plugin{}, clientauth.Plugin{}},
	} {
		b.Run(name, func(b *testing.B) {
			const count = 1000
			g := newClassGame(b, 1, systems.Kind{Name: "monster"}, systems.Kind{Name: "hero", Plugins: heroes})
			before := heapBytes()
			for i := range count {
				e, err := g.Server.SpawnKind("monster", vec{float64(i % 30), 0, float64(i / 30)}, 0)
				require.NoError(b, err)
				ecs.Get[components.Input](g.App, e).Stick = mgl64.Vec2{0.02, 0}
			}
			g.run(second)
			grown := heapBytes() - before
			for b.Loop() {
				require.NoError(b, g.App.Update(second/60))
			}
			b.ReportMetric(grown/count, "B/monster")
		})
	}
}

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}
