package scenery_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

type rafting struct {
	Launch, Leap bool `net:"press"`
}

// rafter builds a raft under its character and sends it east, turning. A leap is to 2 m north of the origin.
var rafter = ecs.Func("rafter", func(app *ecs.App) error {
	input, editor, mover := systems.Input[rafting](app), scenery.Edit(app), forced.Use(app)
	return systems.OnMove(app, systems.Abilities, "rafter", func(m *systems.Move) {
		if input.Of(m).Launch {
			raft, _ := editor.Build(m, scenery.Body{Size: floorSize, Position: vec{0, -0.125, 0}})
			_ = editor.Steer(m, raft, vec{4, 0, 0}, 30)
		}
		if input.Of(m).Leap {
			_ = mover.Start(m, forced.Options{}, forced.ArcTo(vec{0, 0.125, -2}, 1, time.Second))
		}
	})
})

func TestALeapLandsOnARaftThatHasOnlyJustBeenBuilt(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, rafter)
		*duel.Own[rafting](d) = rafting{true, true}
		d.Until(func() bool { return d.Body().Position[1] > 0.5 })
		d.Until(func() bool { return d.Body().Grounded() })
		require.NoError(t, d.Owner.NextFrame())
		raft, _ := scenery.PoseOf(d.Owner.App, piecesOf(d.Owner.App)[0])
		assertNear(t, vec{0, 0.25, -2}, raft.ToLocal(d.Body().Position), 0.3)
		assert.Empty(t, d.Owner.Corrections)
	})
}

func TestACharacterSavedOnARaftThatItHasOnlyJustBuiltIsRestoredAboard(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 400*ms), rafter)
	duel.Own[rafting](d).Launch = true
	d.Until(func() bool { return d.ServerBody().Deck != 0 })
	data, err := save.Character(d.App, d.Owner.OnServer())
	require.NoError(t, err)
	d.Play(3)
	saved, err := save.Open(d.App, data)
	require.NoError(t, err)
	require.NoError(t, saved.Restore(d.Owner.OnServer()))
	d.Play(1)
	_, aboard := scenery.DeckOf(d.App, d.Owner.OnServer())
	assert.True(t, aboard)
}

func TestOneOfTwoRivalsOpensADoor(t *testing.T) {
	for _, lead := range []float64{0, 0.02, 0.1} {
		d := duel.New(t, rough, maker, gated(t))
		other := rival(d, rough, vec{1, 0, 0})
		refused, accepted := harness.Listen[scenery.Refused](d.App), harness.Listen[scenery.Accepted](d.App)
		act(t, d.Owner, hands{Door: true})
		d.Play(lead)
		act(t, other, hands{Door: true})
		for _, p := range []*harness.Player{d.Owner, other} {
			p.AfterFrame = func(time.Duration) { require.False(t, p.Client.Level().IsOn(0)) }
		}
		d.Agrees(0)
		assert.Len(t, accepted.Events, 1)
		assert.Equal(t, []scenery.Refused{{Action: scenery.Switching, Reason: scenery.ErrContested}}, refused.Events)
		assert.Empty(t, other.Corrections)
	}
}

func TestTheServerStopsAHelmsmanInAnyTick(t *testing.T) {
	d, ship := sailing(t, duel.Lag(144, 100*ms))
	refused := harness.Listen[scenery.Refused](d.App)
	for range 2 {
		require.NoError(t, scenery.Place(d.App, ship, placeOf(d.App, ship), 0))
	}
	d.Play(1)
	began := ecs.Get[components.Scenery](d.App, ship).Motion.Choices
	act(t, d.Owner, hands{Steering: true, Throttle: 0.25})
	d.Play(1)
	// The count of choices is small, and comes round.
	require.NoError(t, d.RunUntil(9*time.Second, func() bool { return ecs.Get[components.Scenery](d.App, ship).Motion.Choices == began-1 }))
	require.NoError(t, scenery.Steer(d.App, ship, vec{}, 0))
	d.Play(0.5)
	assert.Len(t, refused.Events, 1)
}

func TestTheAppsRuleHoldsForAKind(t *testing.T) {
	d := duel.New(t, rough, fickle(new(false)), systems.Kind{Name: "mason", Plugins: []ecs.Plugin{maker}})
	require.NoError(t, d.Server.SetKind(d.Owner.OnServer(), "mason"))
	d.Play(1)
	act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, -3}})
	assert.Len(t, piecesOf(d.Owner.App), 1)
	d.Play(1)
	assert.Empty(t, piecesOf(d.App))
}

// TestARiotEndsWithOneWorld has players do everything at random. With upsets, the server interferes too.
func TestARiotEndsWithOneWorld(t *testing.T) {
	for seed, upsets := range []bool{false, true} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random, blocks := rand.New(rand.NewPCG(uint64(seed), 1)), components.DefaultSettings()
			blocks.Blocks, blocks.Standable = true, true
			movement := gated(t)
			movement.Settings = &blocks
			rule := scenery.Editing{Allow: func(*ecs.App, ecs.Entity, scenery.Change) bool { return random.IntN(8) > 0 }}
			server := &systems.Server{Workers: 2, Hosted: upsets, Interest: systems.Interest{Radius: 30, Nearest: 2}, Limits: systems.Limits{Bandwidth: 8000}}
			m := harness.Start(t, harness.Config{Server: server, Seed: uint64(seed), Plugins: func() []ecs.Plugin {
				return []ecs.Plugin{movement, maker, rule, mantle.Plugin{}, wallrun.Plugin{}, slide.Plugin{}, systems.Kind{Name: "mason", Plugins: []ecs.Plugin{maker}}}
			}})
			t.Cleanup(func() { server.Close("") })
			var players []*harness.Player
			for _, fps := range []float64{23, 61, 144} {
				players = append(players, m.Enter(harness.PlayerConfig{Link: rough.Conditions, FPS: fps}))
			}
			spare, built := m.Spawn(vec{3, 0, 3}), map[ecs.Entity]int32{}
			ecs.On(m.App, func(e ecs.Entity, a scenery.Accepted) {
				if a.Action == scenery.Building {
					built[e]++
				}
			})
			oneIn := func(n int) bool { return random.IntN(n) == 0 }
			for round := range 80 {
				for _, p := range players {
					in := harness.Own[components.Input](p)
					if in == nil || harness.Own[hands](p) == nil {
						continue
					}
					in.Stick, in.Jump, in.Yaw = mgl64.Vec2{random.Float64() - 0.5, random.Float64() - 0.5}.Mul(2), oneIn(4), 360*random.Float64()
					*harness.Own[hands](p) = hands{
						Wall: oneIn(8), Floor: oneIn(8), Pool: oneIn(90), Remove: oneIn(3), Door: oneIn(9), Toss: oneIn(20), Kick: oneIn(3), Carry: oneIn(3),
						Steering: oneIn(4), Throttle: 1, Rudder: 1, At: vec{4 * random.NormFloat64(), random.Float64(), 4 * random.NormFloat64()},
					}
				}
				switch p := players[round%3]; {
				case round == 50:
					p.Link.Stall(700 * ms)
				case !upsets || !oneIn(5):
				case oneIn(3):
					require.NoError(t, server.Respawn(p.OnServer(), vec{}, 0))
				case oneIn(2):
					require.NoError(t, server.SetKind(p.OnServer(), []string{"", "mason"}[round%2]))
				default:
					was := p.OnServer()
					require.NoError(t, server.Possess(p.ID(), spare))
					spare = was
				}
				m.Play(100 * ms)
			}
			m.Play(time.Second)
			for _, p := range players {
				*harness.Own[hands](p), harness.Own[components.Input](p).Stick = hands{}, duel.Still
			}
			for _, e := range piecesOf(m.App) {
				require.NoError(t, scenery.Place(m.App, e, placeOf(m.App, e), 0))
			}
			m.Play(3 * time.Second)
			for _, p := range players {
				if !upsets {
					assert.Empty(t, p.Corrections)
					assert.Positive(t, built[p.OnServer()])
					assert.Equal(t, built[p.OnServer()], harness.Own[purse](p).Spent, "it has paid for just what was built")
				}
				assert.Len(t, piecesOf(p.App), len(piecesOf(m.App)))
				assert.Equal(t, server.Level().IsOn(0), p.Client.Level().IsOn(0))
				for _, e := range piecesOf(m.App) {
					if c := ecs.Get[components.Scenery](m.App, e); c.Form.Loose == 0 {
						assert.Equal(t, placeOf(m.App, e), placeOf(p.App, p.Sees(e)))
					}
				}
			}
		})
	}
}

func TestASaveHasTheRefundOfARefusalThatIsOnItsWay(t *testing.T) {
	for allows, spent := range map[bool]int32{true: 1, false: 0} {
		d := duel.New(t, duel.Lag(144, 400*ms), maker, fickle(&allows))
		refused := harness.Listen[scenery.Refused](d.App)
		act(t, d.Owner, hands{Wall: true, At: vec{0, 1.5, -3}})
		d.Until(func() bool { return harness.OnServer[purse](d.Owner).Spent == 1 })
		data, err := save.Character(d.App, d.Owner.OnServer())
		require.NoError(t, err)
		d.Play(1)
		assert.Len(t, refused.Events, int(1-spent))
		d.Agrees(0)

		saved, err := save.Open(d.App, data)
		require.NoError(t, err)
		restored, err := saved.Spawn()
		require.NoError(t, err)
		assert.Equal(t, spent, ecs.Get[purse](d.App, restored).Spent)
	}
}
