package systems_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

type (
	torchInput struct{ Brightness uint8 }
	torch      struct {
		Brightness uint8 `net:"proxy,discrete"`
	}
	lit    struct{ Brightness uint8 }
	doused struct{ Brightness uint8 }
)

var torches = ecs.Func("torches", func(app *ecs.App) error {
	input, state := systems.Input[torchInput](app), systems.Predicted[torch](app)
	start, end := systems.Event[lit](app).ForProxies(), systems.Event[doused](app).ForProxies()
	err := systems.Pair(app, systems.Span[lit, doused]{
		Start: start, End: end,
		EndOf: func(start lit) doused { return doused(start) },
		Ongoing: func(e ecs.Entity, report func(lit)) {
			if t := ecs.Get[torch](app, e); t != nil && t.Brightness > 0 {
				report(lit(*t))
			}
		},
	})
	if err != nil {
		return err
	}
	return systems.OnMove(app, systems.Abilities, "torch", func(m *systems.Move) {
		t, wanted := state.Of(m), input.Of(m).Brightness
		if t.Brightness == 0 && wanted > 0 {
			start.Emit(m, lit{wanted})
		}
		t.Brightness = max(t.Brightness, wanted)
	})
})

// torchStory lists what an app hears of torches.
func torchStory(app *ecs.App) *[]string {
	var story []string
	ecs.On(app, func(_ ecs.Entity, e lit) { story = append(story, fmt.Sprint("lit ", e.Brightness)) })
	ecs.On(app, func(_ ecs.Entity, e doused) { story = append(story, fmt.Sprint("doused ", e.Brightness)) })
	ecs.On(app, func(_ ecs.Entity, e systems.KindChanged) { story = append(story, e.From+" to "+e.To) })
	return &story
}

type torchMatch struct {
	*harness.Match
	owner, viewer *harness.Player
}

func newTorchMatch(t *testing.T, serverPlugins ...ecs.Plugin) torchMatch {
	server := &systems.Server{Interest: systems.Interest{Radius: 50}, Admit: func(systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Kind: "scout"}, nil
	}}
	kinds := []ecs.Plugin{systems.Kind{Name: "scout", Plugins: []ecs.Plugin{torches}}, systems.Kind{Name: "guard", Plugins: []ecs.Plugin{torches}}, systems.Kind{Name: "bat"}}
	match, err := harness.New(harness.Config{Seed: 1, Server: server, ServerPlugins: serverPlugins, Plugins: func() []ecs.Plugin { return kinds }})
	require.NoError(t, err)
	m := torchMatch{Match: match}
	m.owner, err = match.Join(harness.PlayerConfig{Link: lagged})
	require.NoError(t, err)
	m.viewer, err = match.Join(harness.PlayerConfig{Link: lagged, FPS: 50})
	require.NoError(t, err)
	require.NoError(t, m.Run(500*time.Millisecond))
	return m
}

func TestAPluginsSpanEndsOnEveryAppThatHeardItStart(t *testing.T) {
	far, ended := mgl64.Vec3{200, 0, 0}, []string{"doused 2"}
	for name, c := range map[string]struct {
		do                    func(m torchMatch, e ecs.Entity) error
		server, owner, viewer []string
	}{
		"respawn": {func(m torchMatch, e ecs.Entity) error { return m.Server.Respawn(e, mgl64.Vec3{}, 0) }, ended, ended, ended},
		"despawn": {func(m torchMatch, e ecs.Entity) error { return m.Server.Despawn(e) }, ended, ended, ended},
		"removal": {func(m torchMatch, e ecs.Entity) error { ecs.RemoveEntity(m.App, e); return nil }, []string{"doused 1"}, ended, ended},
		"a kind without it": {func(m torchMatch, e ecs.Entity) error { return m.Server.SetKind(e, "bat") },
			[]string{"doused 2", "scout to bat"}, []string{"scout to bat", "doused 2"}, []string{"scout to bat", "doused 2"}},
		"a kind with it": {func(m torchMatch, e ecs.Entity) error { return m.Server.SetKind(e, "guard") },
			[]string{"scout to guard"}, []string{"scout to guard"}, []string{"scout to guard"}},
		"restore": {func(m torchMatch, e ecs.Entity) error {
			data, _ := save.Character(m.App, e)
			saved, err := save.Open(m.App, data)
			require.NoError(t, err)
			return saved.Restore(e)
		}, []string{"doused 2", "lit 2"}, []string{"doused 2", "lit 2"}, []string{"doused 2", "lit 2"}},
		"out of sight and back": {func(m torchMatch, e ecs.Entity) error {
			require.NoError(t, m.Server.Teleport(e, far))
			require.NoError(t, m.Run(time.Second))
			return m.Server.Teleport(e, mgl64.Vec3{})
		}, nil, nil, []string{"doused 2", "lit 2"}},
		"the viewer leaves": {func(m torchMatch, _ ecs.Entity) error {
			m.viewer.Leave()
			return m.viewer.App.Update(time.Millisecond)
		}, nil, nil, ended},
		"another owner": {func(m torchMatch, e ecs.Entity) error { return m.Server.Possess(m.viewer.ID(), e) }, nil, nil, nil},
		"a direct write": {func(m torchMatch, e ecs.Entity) error {
			ecs.Get[torch](m.App, e).Brightness = 0
			return m.Server.SyncSpans(e)
		}, []string{"doused 1"}, []string{"doused 1"}, []string{"doused 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newTorchMatch(t)
			server, owner, viewer := torchStory(m.App), torchStory(m.owner.App), torchStory(m.viewer.App)
			for _, brightness := range []uint8{1, 2, 0} {
				harness.Own[torchInput](m.owner).Brightness = brightness
				require.NoError(t, m.Run(300*time.Millisecond))
			}
			require.NoError(t, c.do(m, m.owner.OnServer()))
			require.NoError(t, m.Run(time.Second))
			assert.Equal(t, append([]string{"lit 1"}, c.server...), *server, "the server")
			assert.Equal(t, append([]string{"lit 1"}, c.owner...), *owner, "the owner")
			assert.Equal(t, append([]string{"lit 1"}, c.viewer...), *viewer, "the viewer")
		})
	}
}

func TestASpanThatStartsInACharactersLastTickStillEnds(t *testing.T) {
	for name, last := range map[string]func(s *systems.Server, e ecs.Entity) error{
		"respawn": func(s *systems.Server, e ecs.Entity) error { return s.Respawn(e, mgl64.Vec3{}, 0) },
		"despawn": (*systems.Server).Despawn,
	} {
		var e ecs.Entity
		m := newTorchMatch(t, ecs.Func("between", func(app *ecs.App) error {
			return app.AddSystem(ecs.Simulate, "between", func(time.Duration) error {
				if carried := ecs.Get[torch](app, e); carried != nil && carried.Brightness > 0 {
					return last(systems.ServerOf(app), e)
				}
				return nil
			}, ecs.After(systems.ServerMove), ecs.Before(systems.ServerCheck))
		}))
		story := torchStory(m.App)
		e, _ = m.Server.SpawnKind("scout", mgl64.Vec3{}, 0)
		ecs.Get[torchInput](m.App, e).Brightness = 1
		require.NoError(t, m.Run(100*time.Millisecond))
		assert.Equal(t, []string{"lit 1", "doused 1"}, *story, name)
	}
}

func TestABadSpanIsNamed(t *testing.T) {
	_, err := ecs.New(&systems.Server{}, ecs.Func("bad", func(app *ecs.App) error {
		return systems.Pair(app, systems.Span[lit, doused]{Start: systems.Event[lit](app), End: systems.Event[doused](app)})
	}))
	assert.ErrorContains(t, err, "pairing systems_test.lit with systems_test.doused: the Span needs Start, End, EndOf and Ongoing")
}

func TestASpanThatOnlyAGuessHadEndsForANewViewer(t *testing.T) {
	brazier := ecs.Func("brazier", func(app *ecs.App) error {
		input := systems.Input[torchInput](app)
		return systems.OnMove(app, systems.Abilities, "brazier", func(m *systems.Move) {
			if m.State.Position[2] < -6 {
				input.Of(m).Brightness = 1
			}
		}, ecs.Before("torch"))
	})
	g := newGame(t, &systems.Server{Interest: systems.Interest{Radius: 20}}, torches, brazier)
	p, viewer := g.join(lagged, 60), g.join(lagged, 60)
	require.NoError(t, g.Server.Teleport(viewer.OnServer(), mgl64.Vec3{99}))
	onServer, onViewer := torchStory(g.App), torchStory(viewer.App)
	p.input().Stick = forward
	g.run(second)
	p.Link.Outage(second)
	p.input().Stick = still
	g.run(600 * ms)
	require.NoError(t, g.Server.Teleport(viewer.OnServer(), mgl64.Vec3{9}))
	g.run(4 * second)
	assert.Empty(t, *onServer)
	assert.Equal(t, []string{"lit 1", "doused 1"}, *onViewer)
}
