package softpush_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/softpush"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	ms = time.Millisecond
	// touching is the distance between two default capsules that touch.
	touching = 0.68
)

type vec = mgl64.Vec3

func kind(name string, change func(*components.Settings), plugins ...ecs.Plugin) systems.Kind {
	settings := components.DefaultSettings()
	if change != nil {
		change(&settings)
	}
	return systems.Kind{Name: name, Settings: &settings, Plugins: plugins}
}

var post = kind("post", nil, softpush.Plugin{Speed: new(0.0)})

type game struct {
	*harness.Test
	t testing.TB
}

func start(t testing.TB, tickRate float64, plugins ...ecs.Plugin) game {
	plugins = append(plugins, softpush.Plugin{})
	return game{harness.Start(t, harness.Config{Seed: 1, TickRate: tickRate, Plugins: func() []ecs.Plugin { return plugins }}), t}
}

func (g game) spawn(kind string, position vec) ecs.Entity {
	e, err := g.Server.SpawnKind(kind, position, 0)
	require.NoError(g.t, err)
	return e
}

func (g game) at(e ecs.Entity) vec { return ecs.Get[components.Movement](g.App, e).Position }

// A speed of 2 m/s times the overlap over 0.68 m makes the overlap decay as exp(-2t/0.68).
func TestAnOverlapDecaysAlikeAtAnyRate(t *testing.T) {
	for _, rate := range []float64{10, 60, 500} {
		g := start(t, rate, post)
		fixed := g.spawn("post", vec{})
		g.Play(200 * ms)
		e := g.spawn("", vec{0.18, 0, 0})
		g.Play(500 * ms)
		assert.InDelta(t, touching-0.5*math.Exp(-2*0.5/touching), g.at(e)[0], 1e-3, "%v Hz", rate)
		assert.Zero(t, ecs.Get[components.Movement](g.App, e).Velocity)
		assert.Zero(t, g.at(fixed)[0])
	}
}

func TestWhoGivesWay(t *testing.T) {
	const ghosts components.Layers = 2
	g := start(t, 60, post, attach.Plugin{}, duel.Hazards,
		kind("ox", nil, softpush.Plugin{Weight: 3}),
		kind("bystander", nil),
		kind("ghost", func(s *components.Settings) { s.Layers = ghosts }, softpush.Plugin{}),
		kind("sceptic", nil, softpush.Plugin{Ignores: ghosts}),
		kind("giant", func(s *components.Settings) { s.Capsule = components.Capsule{Radius: 3, Height: 8} }, softpush.Plugin{Speed: new(0.0)}),
		kind("hover", func(s *components.Settings) { s.Gravity = 0 }, softpush.Plugin{}),
	)
	var pairs [][2]ecs.Entity
	pair := func(left, right string, offset vec) [2]ecs.Entity {
		z := 20 * float64(len(pairs))
		pairs = append(pairs, [2]ecs.Entity{g.spawn(left, vec{0, 0, z}), g.spawn(right, offset.Add(vec{0, 0, z}))})
		return pairs[len(pairs)-1]
	}
	near := vec{0.28, 0, 0}
	pair("", "", near)
	pair("ox", "", near)
	pair("bystander", "", near)
	pair("sceptic", "ghost", near)
	pair("giant", "", vec{3, 0, 0})
	pair("", "hover", vec{0.28, 1.8, 0})
	rooted, riding := pair("", "", near), pair("", "", near)
	require.NoError(t, systems.Apply(g.App, rooted[0], duel.Hold{For: time.Hour, Root: true}, systems.Immediate()))
	require.NoError(t, attach.Mount(g.App, riding[1], riding[0], near, systems.Immediate()))
	g.Play(8 * time.Second)
	for i, want := range [][]float64{{-0.2, 0.48}, {-0.1, 0.58}, {0, 0.28}, {0, 0.68}, {0, 3.34}, {0, 0.28}, {0, 0.68}, {0, 0.28}} {
		assert.InDeltaSlice(t, want, []float64{g.at(pairs[i][0])[0], g.at(pairs[i][1])[0]}, 0.025, "pair %d", i)
	}
}

func TestAPushStopsAtAWallAndAtALedgeForOneWhoKeepsToIt(t *testing.T) {
	careful := ecs.Func("careful", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Abilities, "careful", func(m *systems.Move) { m.KeepToLedge = true })
	})
	g := start(t, 60, post, careful, duel.Level(t, duel.Floor(10), collision.Box(vec{1, 0, -5}, vec{2, 3, 5})))
	g.spawn("post", vec{0.4, 0, 0})
	g.spawn("post", vec{9.95, 0, 0})
	walled, brave := g.spawn("", vec{0.5, 0, 0}), g.spawn("", vec{9.99, 0, 0})
	g.Play(3 * time.Second)
	assert.InDelta(t, 1-touching/2, g.at(walled)[0], 0.02)
	assert.True(t, ecs.Get[components.Movement](g.App, brave).Grounded())
}

func TestAPileSpreadsOutAndComesToRest(t *testing.T) {
	g := start(t, 60)
	var crowd []ecs.Entity
	for range 30 {
		crowd = append(crowd, g.spawn("", vec{}))
	}
	g.Play(10 * time.Second)
	var rested []vec
	for _, e := range crowd {
		rested = append(rested, g.at(e))
	}
	g.Play(time.Second)
	for i, e := range crowd {
		assert.Less(t, g.at(e).Sub(rested[i]).Len(), 0.02)
		assert.Less(t, g.at(e).Len(), 3.5)
		for _, other := range crowd[:i] {
			require.Greater(t, g.at(e).Sub(g.at(other)).Len(), touching-0.03)
		}
	}
}

func TestPlayersShoulderPastEachOtherWithNoCorrection(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		g := start(t, 60, stance.Plugin{})
		runner, idler := g.Enter(harness.PlayerConfig{Link: link.Conditions, FPS: link.FPS}), g.Enter(harness.PlayerConfig{Link: link.Conditions, FPS: 90})
		g.Play(3 * time.Second)
		assert.InDelta(t, 0.85, g.at(runner.OnServer()).Sub(g.at(idler.OnServer())).Len(), 0.19, "from one spawn point")
		assert.Empty(t, append(runner.Corrections, idler.Corrections...))

		require.NoError(t, g.Server.Teleport(runner.OnServer(), vec{0, 0, 4}))
		require.NoError(t, g.Server.Teleport(idler.OnServer(), vec{0.2, 0, 0}))
		g.Play(time.Second)
		runner.Corrections, idler.Corrections = nil, nil
		harness.Own[components.Input](runner).Stick = duel.Forward.Mul(0.5)
		g.Play(4 * time.Second)
		assert.Less(t, g.at(runner.OnServer())[2], -4.0)
		assert.Less(t, g.at(runner.OnServer())[0], -0.03)
		assert.Greater(t, g.at(idler.OnServer())[0], 0.23)
		assert.Empty(t, append(runner.Corrections, idler.Corrections...))
	})
}

// Package ability checks it beside all the other plugins.
func TestItPassesTheKit(t *testing.T) {
	plugintest.Check(t, softpush.Plugin{}, plugintest.Among(4))
}

func TestMistakesAreNamed(t *testing.T) {
	duel.Refuses(t, softpush.Plugin{Weight: -1}, "Weight is -1")
	duel.Refuses(t, softpush.Plugin{Speed: new(math.NaN())}, "Speed is NaN")
}

// jostling returns rows of characters that keep running through each other.
func jostling(t testing.TB, count int) (tick func()) {
	g := start(t, 60)
	var crowd []ecs.Entity
	for i := range count {
		crowd = append(crowd, g.spawn("", vec{float64(i % 10), 0, float64(i / 10)}))
	}
	tick = func() {
		for i, e := range crowd {
			ecs.Get[components.Input](g.App, e).Stick[0] = math.Sin(3*g.Now().Seconds()+float64(i%2)*math.Pi) / 2
		}
		_ = g.Run(time.Second / 60)
	}
	for range 300 {
		tick()
	}
	return tick
}

func TestPushingAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("under the race detector, a sync.Pool drops items at random")
	}
	assert.Zero(t, testing.AllocsPerRun(60, jostling(t, 20)))
}

func BenchmarkATickOfACrowd(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			tick := jostling(b, count)
			b.ReportAllocs()
			for b.Loop() {
				tick()
			}
		})
	}
}
