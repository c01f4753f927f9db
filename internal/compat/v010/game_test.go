package v010_test

import (
	"errors"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

type (
	heroInput struct {
		Dash  bool `net:"press"`
		Fire  bool `net:"press"`
		Hover bool
	}
	heroState struct {
		Cooldown time.Duration
		Ammo     uint8 `net:"proxy,discrete"`
	}
	dashed struct{}
	fired  struct{ Shot lagcomp.Shot }
	reload struct{ Rounds uint8 }
	chat   struct{ Word uint16 }
	coin   struct {
		Position mgl64.Vec3 `net:"position,step=0.01"`
		Worth    uint8
	}
)

var (
	tar     = modifier.Kind{Name: "tar", Levels: []modifier.Level{{Speed: new(0.25), NoJump: true}}}
	forward = mgl64.Vec2{0, -1}
	link    = simlink.Conditions{RTT: 120 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02}
)

// hero dashes, shoots and hovers.
type hero struct{}

func (hero) Build(app *ecs.App) error {
	input := systems.Input[heroInput](app)
	state := systems.Predicted[heroState](app).Default(heroState{Ammo: 2})
	dashes := systems.Event[dashed](app).ForProxies()
	shots := systems.Event[fired](app)
	mover := forced.Use(app)
	aimer := lagcomp.Use(app)
	hover := systems.Mode(app, "hover", func(m *systems.Move) { m.Slide(mgl64.Vec3{0, 1, 0}) })
	step := func(m *systems.Move) {
		in := input.Of(m)
		s := state.Of(m)
		s.Cooldown = max(0, s.Cooldown-m.Delta)
		if in.Dash && s.Cooldown == 0 && !m.AbilitiesBlocked() {
			leg := forced.Constant(exact.Scale(exact.Forward(m.State.Yaw), 16), 250*time.Millisecond)
			if mover.Start(m, forced.Options{Tag: forced.Named("dash"), End: forced.Rest}, leg) == nil {
				s.Cooldown = time.Second
				dashes.Emit(m, dashed{})
			}
		}
		if in.Fire && s.Ammo > 0 {
			s.Ammo--
			shots.Emit(m, fired{Shot: aimer.Shot(m, 1)})
		}
		if in.Hover {
			m.State.Mode = hover.ID()
		} else if m.State.Mode == hover.ID() {
			m.State.Mode = components.Falling
		}
	}
	return errors.Join(
		systems.OnMove(app, systems.Abilities, "hero", step, ecs.After("sprint").IfPresent()),
		systems.Effect(app, func(m *systems.Move, r reload) { state.Of(m).Ammo += r.Rounds }),
	)
}

// level is a floor with a door at z = -8, a ferry at x = 20, a pool at x = -20 and a tower at x = 40.
func level() *collision.Level {
	ground := collision.Box(mgl64.Vec3{-100, -1, -100}, mgl64.Vec3{100, 0, 100}).WithMaterial("stone")
	ground = append(ground, collision.Box(mgl64.Vec3{38, 0, -6}, mgl64.Vec3{42, 4, -2})...)
	still := collision.Shuttle{From: mgl64.Vec3{0, 0, -8}, To: mgl64.Vec3{0, 0, -8}, Period: time.Second}
	ferry := collision.Shuttle{From: mgl64.Vec3{20, 1, 0}, To: mgl64.Vec3{20, 1, -20}, Period: 40 * time.Second}
	return &collision.Level{
		Solid: must(collision.NewMesh(ground)),
		Bodies: []collision.Body{
			{Name: "door", Mesh: box(mgl64.Vec3{-2, 0, -0.2}, mgl64.Vec3{2, 3, 0.2}), Path: still, Off: true},
			{Name: "ferry", Mesh: box(mgl64.Vec3{-3, -0.5, -3}, mgl64.Vec3{3, 0, 3}), Path: ferry},
		},
		Water:    []collision.Volume{{Min: mgl64.Vec3{-25, 0, -5}, Max: mgl64.Vec3{-15, 5, 5}}},
		Surfaces: []collision.Surface{{Material: "stone", Friction: 1}},
	}
}

func box(from, to mgl64.Vec3) *collision.Mesh {
	return must(collision.NewMesh(collision.Box(from, to)))
}

func plugins() []ecs.Plugin {
	settings := components.DefaultSettings()
	settings.Gait.Speed = 6
	return []ecs.Plugin{
		systems.Movement{Level: level(), Settings: &settings},
		hero{},
		sprint.Plugin{},
		stamina.Plugin{},
		stance.Plugin{},
		gait.Plugin{},
		turninplace.Plugin{},
		clientauth.Plugin{},
		lagcomp.Plugin{},
		ladder.Plugin{Ladders: []ladder.Ladder{{Foot: mgl64.Vec3{40, 0, -2}, Height: 4}}},
		modifier.Snare,
		tar,
		ecs.Func("game", func(app *ecs.App) error {
			systems.Replicated[coin](app)
			return systems.Message[chat](app, systems.Reliable)
		}),
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// game is a match with one player, who is watched by another.
type game struct {
	*harness.Match
	t           *testing.T
	me, watcher *harness.Player
}

func start(t *testing.T, at mgl64.Vec3) game {
	server := &systems.Server{
		SnapshotRate: 20,
		Workers:      2,
		Interest:     systems.Interest{Radius: 80, Nearest: 10},
		Limits:       systems.Limits{Clients: 4, SnapshotBytes: 900},
		Admit: func(a systems.Applicant) (systems.Admission, error) {
			if a.Token == "watcher" {
				return systems.Admission{Position: at.Add(mgl64.Vec3{5, 0, 10})}, nil
			}
			return systems.Admission{Position: at}, nil
		},
	}
	g := game{t: t, Match: must(harness.New(harness.Config{Plugins: plugins, Server: server, Seed: 1}))}
	g.me = must(g.Join(harness.PlayerConfig{Link: link}))
	g.watcher = must(g.Join(harness.PlayerConfig{Link: link, FPS: 50, Client: &systems.Client{Token: "watcher"}}))
	g.run(1)
	return g
}

func (g game) run(seconds float64) {
	require.NoError(g.t, g.Run(time.Duration(seconds*float64(time.Second))))
}

func (g game) input() *components.Input    { return harness.Own[components.Input](g.me) }
func (g game) state() *components.Movement { return harness.OnServer[components.Movement](g.me) }
func (g game) speed() float64              { return g.state().Velocity.Len() }
