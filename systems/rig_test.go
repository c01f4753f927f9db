package systems_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	ms     = time.Millisecond
	second = time.Second
)

var (
	forward, east, still = mgl64.Vec2{0, -1}, mgl64.Vec2{1, 0}, mgl64.Vec2{}

	lagged = simlink.Conditions{RTT: 150 * ms}
	rough  = simlink.Conditions{RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.05, Duplicates: 0.02}
)

// game is a match whose errors fail the test.
type game struct {
	*harness.Match
	t testing.TB
}

// newGame admits a client with the token "watch" as a spectator, unless the server has its own Admit.
func newGame(t testing.TB, server *systems.Server, plugins ...ecs.Plugin) game {
	t.Helper()
	if server == nil {
		server = &systems.Server{}
	}
	if server.Admit == nil {
		server.Admit = func(a systems.Applicant) (systems.Admission, error) {
			return systems.Admission{Spectator: a.Token == "watch"}, nil
		}
	}
	match, err := harness.New(harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin { return plugins }})
	require.NoError(t, err)
	return game{match, t}
}

func (g game) run(d time.Duration) {
	g.t.Helper()
	require.NoError(g.t, g.Run(d))
}

func (g game) until(done func() bool) {
	g.t.Helper()
	require.NoError(g.t, g.RunUntil(5*second, done))
}

type player struct {
	*harness.Player
	game game
}

func (g game) joinAs(config harness.PlayerConfig) player {
	g.t.Helper()
	p, err := g.Join(config)
	require.NoError(g.t, err)
	return player{p, g}
}

func (g game) join(link simlink.Conditions, fps float64) player {
	g.t.Helper()
	return g.joinAs(harness.PlayerConfig{Link: link, FPS: fps})
}

func (g game) watch(link simlink.Conditions, fps float64) player {
	g.t.Helper()
	p := g.joinAs(harness.PlayerConfig{Link: link, FPS: fps, Spectator: true, Client: &systems.Client{Token: "watch"}})
	g.run(500 * ms)
	return p
}

func (g game) spawn(position mgl64.Vec3) ecs.Entity {
	g.t.Helper()
	e, err := g.Server.Spawn(position, 0)
	require.NoError(g.t, err)
	return e
}

func own[T any](p player) *T      { return ecs.Get[T](p.App, p.Character()) }
func onServer[T any](p player) *T { return ecs.Get[T](p.game.App, p.OnServer()) }

// seen returns a viewer's copy of a component of one of the server's entities.
func seen[T any](viewer player, e ecs.Entity) *T { return ecs.Get[T](viewer.App, viewer.Sees(e)) }

func (p player) input() *components.Input          { return own[components.Input](p) }
func (p player) state() *components.Movement       { return own[components.Movement](p) }
func (p player) serverState() *components.Movement { return onServer[components.Movement](p) }

func (p player) serverStats() systems.Stats {
	stats, _ := p.ServerStats()
	return stats
}

// nextFrame plays until the player has run one more frame.
func (p player) nextFrame() {
	ran, after := false, p.AfterFrame
	p.AfterFrame = func(time.Duration) { ran = true }
	for !ran {
		p.game.run(100 * time.Microsecond)
	}
	p.AfterFrame = after
}

// restsInAgreement lets go of the stick, and requires that owner and server end with the same bits.
func (p player) restsInAgreement(maxCorrections int) {
	p.game.t.Helper()
	p.BeforeFrame, p.input().Stick = nil, still
	p.game.run(3 * second)
	require.Equal(p.game.t, *p.serverState(), *p.state())
	require.LessOrEqual(p.game.t, len(p.Corrections), maxCorrections, "%v", p.Corrections)
}

// brawl makes a player run, turn and jump at random.
func (p player) brawl(seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	var left time.Duration
	var turnRate float64
	p.BeforeFrame = func(dt time.Duration) {
		input := p.input()
		if input == nil {
			return
		}
		if left -= dt; left < 0 {
			direction := exact.Forward(360 * random.Float64())
			input.Stick, input.Jump = mgl64.Vec2{direction[0], direction[2]}, random.IntN(5) == 0
			left, turnRate = 300*ms, 400*random.Float64()-200
		}
		input.Yaw += turnRate * dt.Seconds()
	}
}

// heard collects the events of one type that an app's game is given.
func heard[T any](app *ecs.App) *[]T {
	var events []T
	ecs.On(app, func(_ ecs.Entity, event T) { events = append(events, event) })
	return &events
}

func mesh(t testing.TB, pieces ...collision.Geometry) *collision.Mesh {
	t.Helper()
	var all collision.Geometry
	for _, piece := range pieces {
		all = append(all, piece...)
	}
	built, err := collision.NewMesh(all)
	require.NoError(t, err)
	return built
}

func floor() collision.Geometry {
	return collision.Box(mgl64.Vec3{-500, -1, -500}, mgl64.Vec3{500, 0, 500})
}

// A small ability, and an effect, for tests to play with.
type (
	gearInput struct {
		Shift bool `net:"press"`
		Boost bool
		Lean  float64 `net:"min=-1,max=1,step=0.25"`
	}
	gearState struct {
		Frozen time.Duration
		Lean   float64
		Gear   uint8 `net:"proxy"`
		Boost  bool  `net:"proxy"`
	}
	shifted struct{ Gear uint8 }
	freeze  struct{ For time.Duration }
	throw   struct{ Velocity mgl64.Vec3 }
	setGear struct{ Gear uint8 }
)

var gears = ecs.Func("gears", func(app *ecs.App) error {
	input, state := systems.Input[gearInput](app), systems.Predicted[gearState](app)
	shift := systems.Event[shifted](app).ForProxies()
	_ = systems.Effect(app, func(m *systems.Move, e freeze) { state.Of(m).Frozen += e.For })
	_ = systems.Effect(app, func(m *systems.Move, e throw) { m.Launch(e.Velocity) })
	_ = systems.Effect(app, func(m *systems.Move, e setGear) { shift.Emit(m, shifted(e)) })
	return systems.OnMove(app, systems.Abilities, "gears", func(m *systems.Move) {
		in, s := input.Of(m), state.Of(m)
		m.Rooted = s.Frozen > 0
		s.Frozen, s.Boost, s.Lean = max(0, s.Frozen-m.Delta), in.Boost, in.Lean
		if in.Shift && !m.Rooted {
			s.Gear++
			shift.Emit(m, shifted{s.Gear})
		}
		if s.Boost {
			m.Scale.Speed *= 2
		}
	})
})

func apply[T any](p player, effect T, delivery systems.Delivery) {
	p.game.t.Helper()
	require.NoError(p.game.t, systems.Apply(p.game.App, p.OnServer(), effect, delivery))
}
