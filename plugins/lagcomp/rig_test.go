package lagcomp_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const (
	ms     = time.Millisecond
	second = time.Second
	eye    = 1.0
)

var (
	lagged = simlink.Conditions{RTT: 200 * ms}
	rough  = simlink.Conditions{RTT: 200 * ms, Jitter: 30 * ms, Loss: 0.05}
	far    = lagcomp.Ray{Length: 100}
)

type (
	trigger struct {
		Pull bool `net:"press"`
		Hold bool
	}
	gunState struct{ Cooldown time.Duration }
	fired    struct{ Shot lagcomp.Shot }
)

var gun = ecs.Func("gun", func(app *ecs.App) error {
	input, state := systems.Input[trigger](app), systems.Predicted[gunState](app)
	aim, event := lagcomp.Use(app), systems.Event[fired](app)
	return systems.OnMove(app, systems.Abilities, "gun", func(m *systems.Move) {
		in, s := input.Of(m), state.Of(m)
		if s.Cooldown = max(0, s.Cooldown-m.Delta); in.Pull || in.Hold && s.Cooldown == 0 {
			s.Cooldown = 107 * ms
			event.Emit(m, fired{aim.Shot(m, eye)})
		}
	})
})

type game struct {
	*harness.Test
	t testing.TB
}

// newGame has characters that run at a sprint's 8.6 m/s.
func newGame(t testing.TB, server *systems.Server, level *collision.Level, plugins ...ecs.Plugin) game {
	t.Helper()
	settings := components.DefaultSettings()
	settings.Gait = components.Gait{Speed: 8.6, Acceleration: 24, Braking: 20.48}
	plugins = append(plugins, systems.Movement{Level: level, Settings: &settings})
	match := harness.Start(t, harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin { return plugins }})
	return game{match, t}
}

func (g game) join(at vec, link simlink.Conditions, fps float64) *harness.Player {
	g.t.Helper()
	g.Server.Admit = func(systems.Applicant) (systems.Admission, error) { return systems.Admission{Position: at}, nil }
	p := g.Enter(harness.PlayerConfig{Link: link, FPS: fps})
	g.Play(second)
	return p
}

// pace makes a player sprint to and fro along X.
func (g game) pace(p *harness.Player) {
	p.BeforeFrame = func(time.Duration) { harness.Own[components.Input](p).Stick = paceAt(g.Now()) }
}

func paceAt(now time.Duration) mgl64.Vec2 { return mgl64.Vec2{float64(now/(1500*ms)%2*2 - 1), 0} }

// aimAt points a character's view at the middle of another, as both are drawn.
func aimAt(app *ecs.App, shooter, target ecs.Entity) {
	point := ecs.Get[components.Shown](app, target).Position.Add(vec{0, eye, 0})
	way := point.Sub(ecs.Get[components.Shown](app, shooter).Position.Add(vec{0, eye, 0}))
	input := ecs.Get[components.Input](app, shooter)
	input.Yaw, input.Pitch = exact.YawOf(way), exact.Atan2(way[1], math.Hypot(way[0], way[2]))
}

func mesh(t testing.TB, pieces ...collision.Geometry) *collision.Mesh {
	t.Helper()
	built, err := collision.NewMesh(slices.Concat(pieces...))
	require.NoError(t, err)
	return built
}

// walled is a floor with a wall across z = -10, from x = 5 on.
func walled(t testing.TB) *collision.Level {
	return &collision.Level{Solid: mesh(t,
		collision.Box(vec{-200, -1, -200}, vec{200, 0, 200}),
		collision.Box(vec{5, 0, -10.1}, vec{50, 5, -10}).WithMaterial("brick"))}
}
