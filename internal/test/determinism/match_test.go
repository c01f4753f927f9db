package determinism

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/changing"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/examples/mud"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/softpush"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

// pinned changes with any change to what a move does. Such a change also makes
// old clients desync, so raise wire.Version with it.
const pinned = "5d4972cc9826b881"

// pinnedPackets covers every byte that the server sends and receives. Raise wire.Version with it too.
const pinnedPackets = "dee2867a3a2ceba2"

const moves = 100_000

type vec = mgl64.Vec3

func level(t *testing.T) *collision.Level {
	mesh := func(pieces ...collision.Geometry) *collision.Mesh {
		var all collision.Geometry
		for _, piece := range pieces {
			all = append(all, piece...)
		}
		built, err := collision.NewMesh(all)
		require.NoError(t, err)
		return built
	}
	return &collision.Level{
		Solid: mesh(
			collision.Box(vec{-12, -1, -12}, vec{12, 0, 12}),
			collision.Box(vec{-9, 0, 3}, vec{-4, 0.05, 9}).WithMaterial("ice"),
			collision.Box(vec{-3, 0, -9}, vec{3, 2.5, -6}),
			collision.Must(collision.Stairs(vec{8, 0, -7.5}, vec{3, 2.5, -7.5}, 3, 12)),
			collision.Must(collision.Ramp(vec{-8, 0, -7}, vec{-3, 2.5, -7.5}, 3)),
			collision.Must(collision.Ramp(vec{8, 0, 0}, vec{10, 3, 1}, 4)),
		),
		Bodies: []collision.Body{{
			Name: "deck", Mesh: mesh(collision.Box(vec{-2, -0.3, -2}, vec{2, 0, 2})),
			Path: collision.Shuttle{From: vec{-4, 0.2, 0}, To: vec{3, 1.4, 1}, Period: 9 * time.Second, Spin: 25},
		}},
		Water:         []collision.Volume{{Min: vec{4, -1, 5}, Max: vec{10, 2.2, 11}}},
		Surfaces:      []collision.Surface{{Material: "ice", Friction: 0.1}},
		FallOutHeight: new(-5.0),
	}
}

type (
	trigger struct {
		Fire bool `net:"press"`
	}
	fired struct{ lagcomp.Shot }
)

var gun = ecs.Func("gun", func(app *ecs.App) error {
	input, aim, event := systems.Input[trigger](app), lagcomp.Use(app), systems.Event[fired](app)
	return systems.OnMove(app, systems.Abilities, "gun", func(m *systems.Move) {
		if input.Of(m).Fire {
			event.Emit(m, fired{aim.Shot(m, 1)})
		}
	})
})

// play gives a player seeded input, and keeps it near the middle of the level.
func play(p *harness.Player, random *rand.Rand) {
	var left time.Duration
	var turnRate float64
	p.BeforeFrame = func(dt time.Duration) {
		app, e := p.App, p.Character()
		input := ecs.Get[components.Input](app, e)
		input.Yaw += exact.Mul(turnRate, dt.Seconds())
		if left -= dt; left > 0 {
			return
		}
		oneIn := func(n int) bool { return random.IntN(n) == 0 }
		left, turnRate = time.Duration(100+random.IntN(900))*time.Millisecond, float64(random.IntN(200)-100)
		goal := vec{float64(random.IntN(21) - 10), 0, float64(random.IntN(21) - 10)}
		heading := exact.YawOf(goal.Sub(ecs.Get[components.Movement](app, e).Position))
		input.Stick, input.Jump, input.Rise = mgl64.Vec2{}, oneIn(6), float64(random.IntN(3)-1)
		if direction := exact.Forward(heading); !oneIn(5) {
			input.Stick, input.Yaw = mgl64.Vec2{direction[0], direction[2]}, heading
		}
		ecs.Get[sprint.Input](app, e).Level = uint8(random.IntN(3))
		ecs.Get[stance.Input](app, e).Stance = stance.Stance(max(0, random.IntN(12)-9))
		*ecs.Get[gait.Input](app, e) = gait.Input{Gait: gait.Gait(max(0, random.IntN(12)-8)), Aim: oneIn(9)}
		ecs.Get[slide.Input](app, e).Slide = oneIn(4)
		ecs.Get[dash.Input](app, e).Dash, ecs.Get[trigger](app, e).Fire = oneIn(8), oneIn(2)
	}
}

// referee has the server do something to everyone who is shot.
func referee(t *testing.T, match *harness.Match, seen map[string]int) {
	app, random := match.App, rand.New(rand.NewPCG(2, 2))
	kinds := []modifier.Kind{modifier.Boost, modifier.Haste, modifier.Slow, modifier.Snare, modifier.SlowFall, modifier.Root, modifier.Stun, curses.Reversed, curses.Shrink, curses.Bleed}
	deliveries := []systems.Delivery{systems.Immediate(), systems.Acknowledged(), clientauth.Delivery(clientauth.Default)}
	ecs.On(app, func(_ ecs.Entity, shot fired) {
		hit, _ := lagcomp.Trace(app, shot.Shot, lagcomp.Ray{Length: 30, Radius: 0.4})
		if hit.Character.IsZero() {
			return
		}
		seen["hit"]++
		var err error
		switch e, delivery, roll := hit.Character, deliveries[random.IntN(3)], random.IntN(len(kinds)+3); roll - len(kinds) {
		case 0:
			err = modifier.Knockback(app, e, exact.AddScaled(vec{0, 4, 0}, shot.Direction, 5), delivery)
		case 1:
			err = forced.Apply(app, e, delivery, forced.Options{}, forced.Radial(hit.Point, 6, 4, time.Second/4), forced.Arc(vec{1, 0, 2}, 1, time.Second/2))
		case 2:
			err = match.Server.Teleport(e, vec{0, 0, -5})
		default:
			_, err = kinds[roll].Apply(app, e, 1, time.Second, delivery)
		}
		require.NoError(t, err)
	})
	ecs.On(app, func(e ecs.Entity, _ systems.FellOut) { require.NoError(t, match.Server.Respawn(e, vec{0, 3, -7}, 0)) })
}

// helmsman has the server steer a deck about, with a zone of mud beside it.
func helmsman(t *testing.T, match *harness.Match) {
	app, random := match.App, rand.New(rand.NewPCG(3, 3))
	deck, err := scenery.Build(app, scenery.Body{Size: vec{4, 0.2, 4}, Position: vec{5, 0.1, -2}})
	require.NoError(t, err)
	_, err = changing.Splash(app, vec{-7, 0, -2})
	require.NoError(t, err)
	require.NoError(t, app.AddSystem(ecs.Logic, "helm", func(time.Duration) error {
		if random.IntN(20) > 0 {
			return nil
		}
		pose, _ := scenery.PoseOf(app, deck)
		goal := vec{float64(random.IntN(7) + 1), 0.1, float64(random.IntN(7) - 4)}
		return scenery.Steer(app, deck, exact.Scale(goal.Sub(pose.Position), 0.5), float64(random.IntN(61)-30))
	}))
}

func TestOneMatchGivesOneHash(t *testing.T) {
	world, settings := level(t), components.DefaultSettings()
	settings.Blocks, settings.Standable, settings.Mass = true, true, 80
	match, err := harness.New(harness.Config{Seed: 1, TickRate: 50, Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{
			systems.Movement{Level: world, Settings: &settings}, sprint.Plugin{}, stamina.Plugin{}, stance.Plugin{}, gait.Plugin{}, turninplace.Plugin{},
			modifier.Plugin{}, forced.Plugin{}, clientauth.Plugin{}, dash.Plugin{}, gun, tools, scenery.Plugin{}, changing.Mud,
			mantle.Plugin{}, slide.Plugin{}, wallrun.Plugin{MinSpeed: 2}, softpush.Plugin{}, curses.All,
			ladder.Plugin{Ladders: []ladder.Ladder{{Foot: vec{0, 0, -6}, Height: 2.5, Width: 4}}},
			mud.Plugin{Zones: []collision.Volume{{Min: vec{-3, -1, 4}, Max: vec{2, 1, 9}}}},
		}
	}})
	require.NoError(t, err)
	digest, seen := fnv.New64a(), map[string]int{}
	packets := fnv.New64a()
	match.Server.Listener = tappedListener{match.Network, packets}
	referee(t, match, seen)
	lightweight, err := match.Server.Spawn(vec{2, 0, 2}, 0)
	require.NoError(t, err)
	ecs.Get[components.Settings](match.App, lightweight).Mass = 40
	helmsman(t, match)
	ballBoy(t, match, seen)
	mantles, slides, wallRuns := harness.Listen[mantle.Started](match.App), harness.Listen[slide.Started](match.App), harness.Listen[wallrun.Started](match.App)
	var players []*harness.Player
	for i, fps := range []float64{30, 60, 75, 60} {
		p, err := match.Join(harness.PlayerConfig{FPS: fps, Link: simlink.Conditions{RTT: 120 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.03}})
		require.NoError(t, err)
		play(p, rand.New(rand.NewPCG(1, uint64(i))))
		p.AfterFrame = func(time.Duration) {
			saved := p.Client.SavedMoves()
			digest.Write(saved[len(saved)-1].After)
			if ecs.Get[books.Books](p.App, p.Character()).Meeting.Touches[0] != 0 {
				seen["contact"]++
			}
			note(seen, ecs.Get[components.Movement](p.App, p.Character()))
		}
		players = append(players, p)
	}
	for match.Server.Totals().Moves < moves {
		require.NoError(t, match.Run(time.Second))
	}

	for _, what := range []string{"hit", "slope", "deck", "steered deck", "ice", "swimming", "custom mode", "contact", "building", "helm", "kick"} {
		assert.Greater(t, seen[what], 50, "the match should cover: %s", what)
	}
	assert.Positive(t, min(len(mantles.Events), len(slides.Events), len(wallRuns.Events)), "the match should cover traversal")
	for _, p := range players {
		for _, correction := range p.Corrections {
			require.NotZero(t, correction.Causes, correction.String())
		}
	}
	assert.Equal(t, pinned, fmt.Sprintf("%016x", digest.Sum64()))
	assert.Equal(t, pinnedPackets, fmt.Sprintf("%016x", packets.Sum64()))
}

func note(seen map[string]int, state *components.Movement) {
	for what, now := range map[string]bool{
		"slope":        state.Grounded() && state.Floor[1] < 0.95,
		"deck":         state.Deck != 0,
		"steered deck": state.Deck > 1,
		"ice":          state.Grounded() && state.Grip < 1,
		"swimming":     state.Mode == components.Swimming,
		"custom mode":  state.Mode >= components.FirstCustomMode,
	} {
		if now {
			seen[what]++
		}
	}
}
