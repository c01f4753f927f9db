package systems_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

// asTuned returns a plugin as an edit would find it.
func asTuned[P any](t *testing.T, app *ecs.App, e ecs.Entity) (found P) {
	require.NoError(t, systems.Tune(app, e, systems.Immediate(), func(p *P) { found = *p }))
	return found
}

func TestAnEditIsGivenTheCharactersOwnValues(t *testing.T) {
	giant := components.DefaultSettings()
	giant.Capsule, giant.Friction = components.Capsule{Radius: 0.5, Height: 3}, 8
	plugins := []ecs.Plugin{stance.Plugin{}, gait.Plugin{}, sprint.Plugin{}, systems.Tunable{}}
	app, spawn := offlineWith(t, systems.Kind{Name: "giant", Settings: &giant, Plugins: plugins})
	e, now := spawn("giant"), systems.Immediate()
	require.NoError(t, systems.TuneKind(app, "giant", now, func(p *stance.Plugin) { p.EyeHeight += 0.1 }))
	require.NoError(t, systems.Tune(app, e, now, func(p *stance.Plugin) { p.Crouch.Radius, p.Crouch.Height = p.Crouch.Radius+0.05, 2 }))
	require.NoError(t, systems.Tune(app, e, now, func(p *gait.Plugin) { p.WalkFriction.Steering *= 2 }))
	require.NoError(t, systems.Tune(app, e, now, func(p *sprint.Plugin) { p.Frictions[1].Braking++ }))
	later := spawn("giant")
	ecs.Get[stance.Input](app, e).Stance = stance.Crouch
	require.NoError(t, app.Update(100*ms))
	assert.InDelta(t, 2.8, ecs.Get[stance.Eye](app, later).Height, 1e-9)
	assert.Equal(t, components.Capsule{Radius: 0.55, Height: 2}, ecs.Get[components.Movement](app, e).Capsule)
	assert.InDelta(t, 1.8, ecs.Get[stance.Eye](app, e).Height, 1e-9, "the crouch's eye still follows its height")

	// What no edit has changed goes on following the character's Settings.
	require.NoError(t, systems.Tune(app, e, now, func(m *systems.Movement) { m.Settings.Friction = 3 }))
	own, gaits := components.Friction{Steering: 3, Braking: 4}, asTuned[gait.Plugin](t, app, e)
	assert.Equal(t, []components.Friction{{Steering: 16, Braking: 4}, own}, []components.Friction{gaits.WalkFriction, gaits.StrollFriction})
	assert.Equal(t, []components.Friction{own, {Steering: 8, Braking: 5}}, asTuned[sprint.Plugin](t, app, e).Frictions)

	require.NoError(t, systems.Tune(app, e, now, func(p *gait.Plugin) { p.WalkFriction = components.Friction{} }))
	assert.Equal(t, own, asTuned[gait.Plugin](t, app, e).WalkFriction, "zero gives the parameter back")
}

// rifle holds numbers in places that a tuning cannot reach.
type (
	rifle struct {
		Round  *round
		Extra  any
		Mask   uint64
		Gears  []float64
		spread float64
		table  []float64
	}
	round struct {
		Name   string
		Damage float64
	}
)

func newRifle() rifle {
	return rifle{&round{"slug", 1}, &round{"flare", 1}, 1 << 60, []float64{1}, 1, []float64{1}}
}

func (r rifle) Build(app *ecs.App) error {
	*ecs.Resource[systems.ConfigHandle[rifle]](app) = systems.Config(app, r, nil)
	return nil
}

func TestAnEditThatCannotBeSentIsAnErrorAndChangesNothing(t *testing.T) {
	app, spawn := offlineWith(t, newRifle(), systems.Tunable{})
	e := spawn("")
	for want, edit := range map[string]func(*rifle){
		"Round cannot be tuned":        func(r *rifle) { r.Round.Damage++ },
		"Extra cannot be tuned":        func(r *rifle) { r.Extra.(*round).Damage++ },
		"Mask, an integer beyond 2^53": func(r *rifle) { r.Mask |= 1 },
		"spread cannot be tuned":       func(r *rifle) { r.spread++ },
		"table cannot be tuned":        func(r *rifle) { r.table[0]++ },
		"index out of range [1]":       func(r *rifle) { r.Gears[1]++ },
	} {
		assert.ErrorContains(t, systems.Tune(app, e, systems.Immediate(), edit), want)
		assert.Equal(t, newRifle(), *ecs.Resource[systems.ConfigHandle[rifle]](app).For(e))
	}
	require.NoError(t, systems.Tune(app, e, systems.Immediate(), func(r *rifle) { r.Gears[0]++ }))
	assert.Equal(t, []float64{2}, asTuned[rifle](t, app, e).Gears)
}

func TestProxiesAreSentOnlyTheTuningThatPluginsShowThem(t *testing.T) {
	g := newClassGame(t, 1, armour{Weight: 10}, systems.Tunable{})
	e, viewer, now := g.spawn(vec{}), g.watch(lossy, 60), systems.Immediate()
	require.NoError(t, systems.TuneKind(g.App, "", now, func(m *systems.Movement) { m.Settings.Gait.Speed++ }))
	require.NoError(t, systems.Tune(g.App, e, now, func(p *stamina.Plugin) { p.Drain[0]++ }))
	later := g.spawn(vec{})
	g.run(second)
	assert.Nil(t, seen[kinds.Page[[1]bool]](viewer, e))
	assert.Nil(t, seen[kinds.Page[[1]bool]](viewer, later))

	require.NoError(t, systems.Tune(g.App, e, now, func(a *armour) { a.Weight = 30 }))
	g.run(second)
	assert.Equal(t, armour{Weight: 10, Noise: 60}, *ecs.Resource[systems.ConfigHandle[armour]](viewer.App).For(viewer.Sees(e)))
	assert.EqualValues(t, 1, seen[kinds.Page[[1]bool]](viewer, e).Count)
}

func TestAKindNeverTakesAnotherKindsParameters(t *testing.T) {
	asking := func(name string, ask func(*ecs.App, ecs.Plugin), plugin ecs.Plugin) systems.Kind {
		return systems.Kind{Name: name, Plugins: []ecs.Plugin{ecs.Func(name+" kit", func(app *ecs.App) error {
			ask(app, plugin)
			return nil
		})}}
	}
	app, spawn := offlineWith(t, systems.Kind{Name: "a", Plugins: []ecs.Plugin{stamina.Plugin{Max: 200}}}, asking("b", (*ecs.App).Require, stamina.Plugin{}))
	assert.Equal(t, 100.0, ecs.Get[stamina.State](app, spawn("b")).Value)

	first, second := systems.Kind{Name: "a", Plugins: []ecs.Plugin{fixed{5}}}, asking("b", (*ecs.App).Include, fixed{})
	_, err := ecs.New(&systems.Server{}, first, second)
	assert.ErrorContains(t, err, "add `config := systems.Config(app, p, nil)`")
	_, err = ecs.New(&systems.Server{}, fixed{5}, second)
	assert.NoError(t, err)
}

// embedding builds the plugin that it embeds.
type embedding struct{ stamina.Plugin }

func TestAPluginCanCallAnothersBuild(t *testing.T) {
	for _, plugin := range []ecs.Plugin{embedding{stamina.Plugin{Max: 40}}, ecs.Func("wrapper", stamina.Plugin{Max: 40}.Build)} {
		app, spawn := offlineWith(t, plugin)
		assert.Equal(t, 40.0, fullStamina(t, app, spawn("")))
	}
	_, err := ecs.New(&systems.Server{}, embedding{}, systems.Kind{Name: "a", Plugins: []ecs.Plugin{embedding{stamina.Plugin{Max: 40}}}})
	assert.ErrorContains(t, err, "has two different values")
}

func TestATuningOnItsWayOutlastsWhatTheServerDoesNext(t *testing.T) {
	for name, next := range map[string]func(g game, e ecs.Entity) error{
		"respawn":   func(g game, e ecs.Entity) error { return g.Server.Respawn(e, vec{}, 0) },
		"release":   func(g game, e ecs.Entity) error { return g.Server.Release(e) },
		"hand-over": func(g game, e ecs.Entity) error { return g.Server.Possess(1, e) },
	} {
		g := newClassGame(t, 1, stamina.Plugin{}, systems.Tunable{})
		g.joinKind("")
		e := g.joinKind("").OnServer()
		require.NoError(t, systems.Tune(g.App, e, systems.Acknowledged(), func(p *stamina.Plugin) { p.Max += 25 }))
		require.NoError(t, systems.Tune(g.App, e, systems.Acknowledged(), func(m *systems.Movement) { m.Settings.Gait.Speed += 2 }))
		require.NoError(t, next(g, e))
		g.run(second)
		assert.Equal(t, [2]float64{125, 7}, [2]float64{fullStamina(t, g.App, e), ecs.Get[components.Settings](g.App, e).Gait.Speed}, name)
	}
}
