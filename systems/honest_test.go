package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestNoLinkOrHitchLooksLikeAFastClock(t *testing.T) {
	spike := func(rtt, length time.Duration) func(runner) {
		return func(r runner) {
			require.NoError(t, r.Link.SetConditions(simlink.Conditions{RTT: rtt}))
			r.game.run(length)
			require.NoError(t, r.Link.SetConditions(lagged))
		}
	}
	for name, trouble := range map[string]func(runner){
		"spike":          spike(700*ms, 4*second),
		"long, high one": spike(5*second, 12*second),
		"stall":          func(r runner) { r.Link.Stall(4 * second) },
		"server hitch after a respawn": func(r runner) {
			require.NoError(t, r.game.Server.Respawn(r.OnServer(), vec{}, 0))
			r.game.run(20 * ms)
			r.game.FreezeServer(second)
		},
	} {
		r := newRunner(t, lagged, 60)
		r.input().Stick = still
		for range 4 {
			trouble(r)
			r.game.run(6 * second)
		}
		assert.Empty(t, *r.abuse, name)
	}
}

func TestAPauseSavesUpNoCoverForAFastClock(t *testing.T) {
	r := newRunner(t, lagged, 60)
	r.Freeze(10 * second)
	r.game.run(11 * second)
	r.ClockRate = 1.5
	r.game.run(4 * second)
	assert.NotEmpty(t, *r.abuse)
}

func TestOurClientKeepsWithinThePacketRate(t *testing.T) {
	for _, c := range []struct {
		fps  float64
		rate int
	}{{1100, 0}, {5000, 0}, {240, 128}, {2000, 128}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			g := newGame(t, &systems.Server{Limits: systems.Limits{PacketRate: c.rate}})
			p := g.joinAs(harness.PlayerConfig{Link: lagged, FPS: c.fps, Client: &systems.Client{SendRate: 240}})
			p.BeforeFrame = func(time.Duration) { p.input().Jump = true }
			g.run(5 * second)
			assert.Zero(t, p.serverStats().OverRate)
			p.restsInAgreement(0)
		})
	}
}

// errorsOf plays on through the errors of all apps, and returns their texts.
func (g game) errorsOf(d time.Duration) (texts []string) {
	for end := g.Now() + d; g.Now() < end; {
		if err := g.Run(ms); err != nil {
			texts = append(texts, err.Error())
		}
	}
	return texts
}

func TestANaNFromAStepIsResetAndNamedOnBothEnds(t *testing.T) {
	type (
		spoil struct {
			Go bool `net:"press"`
		}
		meter struct{ Level float32 }
	)
	g := newGame(t, nil, ecs.Func("spoil", func(app *ecs.App) error {
		input, state := systems.Input[spoil](app), systems.Predicted[meter](app).Default(meter{7})
		return systems.OnMove(app, systems.Abilities, "spoil", func(m *systems.Move) {
			if input.Of(m).Go {
				m.State.Position[0] = math.NaN()
				state.Of(m).Level = float32(math.Inf(1))
			}
		})
	}))
	p, npc := g.join(lagged, 144), g.spawn(vec{5, 0, 5})
	p.input().Stick = east
	g.run(second)
	p.restsInAgreement(0)
	before := p.state().Position

	own[spoil](p).Go, ecs.Get[spoil](g.App, npc).Go = true, true
	texts := g.errorsOf(second)
	require.Len(t, texts, 3, "from the owner, and from the server for each character")
	for _, text := range texts {
		assert.Contains(t, text, "Movement.Position[0] became NaN")
		assert.Contains(t, text, "meter.Level became +Inf")
	}
	p.restsInAgreement(0)
	assert.Equal(t, before, p.state().Position)
	assert.Equal(t, meter{7}, *own[meter](p))
	assert.Equal(t, 5.0, ecs.Get[components.Movement](g.App, npc).Position[0])
}

func TestANaNFromTheGameSendsNobodyToTheOrigin(t *testing.T) {
	g := newGame(t, nil)
	p := g.join(lagged, 144)
	require.NoError(t, g.Server.Teleport(p.OnServer(), vec{9, 0, 9}))
	g.run(second)
	for _, state := range []func() *components.Movement{p.state, p.serverState} {
		state().Position[0] = math.NaN()
		require.Len(t, g.errorsOf(second), 1)
		p.restsInAgreement(2)
		assert.Equal(t, 9.0, p.state().Position[0])
	}
}

func TestAnOwnerWhoseGameRemovesItsCharacterIsToldAndPlaysOn(t *testing.T) {
	g := newGame(t, nil)
	p := g.join(lagged, 144)
	p.input().Stick = east
	g.run(second)
	possessed := heard[systems.Possessed](p.App)
	ecs.RemoveEntity(p.App, p.Character())
	texts := g.errorsOf(second)
	require.Len(t, texts, 1)
	assert.Contains(t, texts[0], "the game removed the client's own character")
	assert.Len(t, *possessed, 1)
	p.input().Stick = forward
	g.run(second)
	p.restsInAgreement(0)
	assert.Less(t, p.serverState().Position[2], -4.0)
}

func TestNobodyJoinsAClosedServer(t *testing.T) {
	g := newGame(t, nil)
	g.Server.Close("the match is over")
	_, err := g.Join(harness.PlayerConfig{})
	assert.ErrorContains(t, err, "server closed: the match is over")
	assert.Empty(t, g.Server.Clients(nil))
}

func TestANewLevelClearsHeldInputAndSaysSo(t *testing.T) {
	level := &collision.Level{Solid: mesh(t, floor())}
	g := newGame(t, nil, systems.Movement{Level: level})
	p := g.join(lagged, 144)
	p.input().Stick = east
	possessed := heard[systems.Possessed](p.App)
	require.NoError(t, g.Server.ChangeLevel("again", level))
	g.run(second)
	assert.Len(t, *possessed, 1)
	assert.Zero(t, p.input().Stick)
}

func TestAServerOutlivesAPanicInAnEffect(t *testing.T) {
	type bomb struct{}
	g := newGame(t, nil, ecs.Func("bomb", func(app *ecs.App) error {
		return systems.Effect(app, func(*systems.Move, bomb) { panic("the game's bug") })
	}))
	npc := g.spawn(vec{})
	require.Panics(t, func() { _ = systems.Apply(g.App, npc, bomb{}, systems.Immediate()) })
	assert.NoError(t, g.Server.Teleport(npc, vec{1, 0, 0}))
}

func TestMisuseSaysWhatIsWrong(t *testing.T) {
	says := func(want string, misuse func()) {
		t.Helper()
		defer func() { assert.Contains(t, fmt.Sprint(recover()), want) }()
		misuse()
	}
	says("Server is not part of an app", func() { new(systems.Server).Level() })
	says("Client is not part of an app", func() { new(systems.Client).Level() })
	says("Move is nil or a zero value", func() { new(systems.Move).Launch(vec{}) })

	ran := false
	g := newGame(t, nil, ecs.Func("misuse", func(app *ecs.App) error {
		mode, state := systems.Mode(app, "mine", func(*systems.Move) {}), systems.Predicted[gearState](app)
		says("no ID until its app has started", func() { mode.ID() })
		says("Move is nil or a zero value", func() { state.Of(nil) })
		return systems.OnMove(app, systems.Abilities, "misuse", func(m *systems.Move) {
			const zero = "handle is a zero value"
			says(zero, func() { systems.StateHandle[gearState]{}.Of(m) })
			says(zero, func() { systems.InputHandle[gearInput]{}.Of(m) })
			says(zero, func() { systems.OptionalHandle[gearState]{}.Of(m) })
			says(zero, func() { systems.ResponseHandle[shifted]{}.Of(m) })
			says(zero, func() { systems.EventHandle[shifted]{}.Emit(m, shifted{}) })
			says(zero, func() { systems.ModeHandle{}.ID() })
			ran = true
		})
	}))
	g.spawn(vec{})
	g.run(20 * ms)
	assert.True(t, ran)
}
