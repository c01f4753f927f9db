package systems_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

type tuned struct {
	Speeds []float64
	Local  string `net:"-"`
	Hook   func()
}

func (tuned) Build(app *ecs.App) error {
	return systems.OnMove(app, systems.Abilities, "tuned", func(*systems.Move) {})
}

func predicts[T any]() ecs.Plugin {
	return ecs.Func("mine", func(app *ecs.App) error {
		systems.Predicted[T](app)
		return nil
	})
}

func stateA() ecs.Plugin {
	type state struct{ Fuel float64 }
	return predicts[state]()
}

func stateB() ecs.Plugin {
	type state struct {
		Fuel float32 `net:"proxy"`
	}
	return predicts[state]()
}

func TestARefusalNamesWhatDiffers(t *testing.T) {
	floaty := components.DefaultSettings()
	floaty.Gravity = 3
	for want, c := range map[string]struct{ server, client ecs.Plugin }{
		"plugin gears is missing on the client":                                            {gears, systems.Movement{}},
		"plugin gears is missing on the server":                                            {systems.Movement{}, gears},
		"systems_test.tuned.Speeds[1] is 2 on the server and 2.5 on the client":            {tuned{Speeds: []float64{1, 2}}, tuned{Speeds: []float64{1, 2.5}}},
		"systems.Movement.Gravity is 9.8 on the server and 3 on the client":                {systems.Movement{}, systems.Movement{Settings: &floaty}},
		"systems_test.state.Fuel is float64 on the server and float32 proxy on the client": {stateA(), stateB()},
		"replicated systems_test.dial.Value is missing on the client":                      {gameData, systems.Movement{}},
		"the level's hash is ": {systems.Movement{}, systems.Movement{Level: &collision.Level{Solid: mesh(t, floor())}}},
		"":                     {tuned{Local: "a", Hook: func() {}}, tuned{Local: "b"}},
	} {
		match, err := harness.New(harness.Config{ServerPlugins: []ecs.Plugin{c.server}})
		require.NoError(t, err)
		_, err = match.Join(harness.PlayerConfig{Link: rough, Plugins: []ecs.Plugin{c.client}})
		if want == "" {
			require.NoError(t, err)
			continue
		}
		require.ErrorIs(t, err, systems.ErrMismatch)
		require.ErrorContains(t, err, want)
		assert.Zero(t, characters(match.App))
	}
}

// refusalOf sends one raw message as a client's first, and returns why the server hung up.
func refusalOf(g game, message []byte) string {
	link, err := g.Network.Dial(simlink.Conditions{})
	require.NoError(g.t, err)
	if message != nil {
		require.NoError(g.t, link.SendMessage(message))
	}
	require.NoError(g.t, g.RunUntil(time.Minute, func() bool {
		for ok := true; ok; {
			_, ok = link.Receive()
		}
		return link.Err() != nil
	}))
	closed, _ := errors.AsType[*net.ClosedError](link.Err())
	return closed.Reason
}

func TestTheServerRefusesWithAReason(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{Clients: 2, HandshakeTimeout: 2 * second}, Admit: func(a systems.Applicant) (systems.Admission, error) {
		if a.Token == "forged" {
			return systems.Admission{}, errors.New("bad ticket")
		}
		return systems.Admission{}, nil
	}})
	p := g.join(lagged, 60)
	hello := func(change func(*wire.Hello)) []byte {
		var w net.BitWriter
		message := p.Client.Hello()
		change(&message)
		message.Write(&w)
		return w.Data()
	}
	assert.Equal(t, "refused: the client does not match the server: protocol version is 3 on the server and 9 on the client", refusalOf(g, hello(func(h *wire.Hello) { h.Version = 9 })))
	assert.Equal(t, "refused: bad ticket", refusalOf(g, hello(func(h *wire.Hello) { h.Token = "forged" })))
	assert.Contains(t, refusalOf(g, hello(func(h *wire.Hello) { h.Token = strings.Repeat("x", 5000) })), "its hello is malformed")
	assert.Equal(t, "refused: the client does not match the server: x?[2J is missing on the server", refusalOf(g, hello(func(h *wire.Hello) {
		h.Facts = append([]wire.Fact{{Name: "x\x1b[2J"}}, h.Facts...)
	})))
	assert.Equal(t, "refused: the handshake took over 2s", refusalOf(g, nil))
	assert.Equal(t, "refused: the handshake took over 2s", refusalOf(g, hello(func(*wire.Hello) {})), "it never acknowledges")
	assert.Equal(t, 1, characters(g.App))

	g.join(lagged, 60)
	_, err := g.Join(harness.PlayerConfig{})
	require.ErrorIs(t, err, systems.ErrServerFull)
	require.ErrorContains(t, err, "it takes 2 clients")
	require.NoError(t, g.Server.Disconnect(p.ID(), "griefing"))
	require.ErrorContains(t, g.Run(second), "disconnected: griefing")
}

func declares(declare func(app *ecs.App)) ecs.Plugin {
	return ecs.Func("faulty", func(app *ecs.App) error {
		declare(app)
		return nil
	})
}

func TestAMistakeIsAnErrorAtStartThatNamesIt(t *testing.T) {
	type (
		pointer  struct{ Inner struct{ Target *int } }
		text     struct{ Name string }
		list     struct{ Items [2][]int }
		entity   struct{ Foe ecs.Entity }
		unranged struct{ Throttle float32 }
		misspelt struct {
			On bool `net:"proxi"`
		}
		backwards struct {
			Level uint8 `net:"min=3,max=1"`
		}
		tooWide struct {
			Level uint8 `net:"max=300"`
		}
		huge    struct{ Data [200]byte }
		wide    struct{ Data [400]float32 }
		private struct{ hidden int }
	)
	_ = private{}.hidden
	step := func(*systems.Move) {}
	for want, plugin := range map[string]ecs.Plugin{
		"plugin faulty: systems_test.pointer.Inner.Target is a ptr": declares(func(a *ecs.App) { systems.Predicted[pointer](a) }),
		"text.Name is a string":                declares(func(a *ecs.App) { systems.Input[text](a) }),
		"list.Items[0] is a slice":             declares(func(a *ecs.App) { systems.Event[list](a) }),
		"entity.Foe is an Entity":              declares(func(a *ecs.App) { systems.Replicated[entity](a) }),
		"int is not a struct":                  declares(func(a *ecs.App) { systems.Predicted[int](a) }),
		"plugin faulty: systems_test.unranged": declares(func(a *ecs.App) { systems.Input[unranged](a) }),
		`On: unknown tag option "proxi"`:       declares(func(a *ecs.App) { systems.Predicted[misspelt](a) }),
		"min 3 is not below max 1":             declares(func(a *ecs.App) { systems.Input[backwards](a) }),
		"Level: a uint8 cannot run from 0 to":  declares(func(a *ecs.App) { systems.Input[tooWide](a) }),
		"huge takes 200 bytes":                 declares(func(a *ecs.App) { systems.Event[huge](a) }),
		"over the limit of 600":                declares(func(a *ecs.App) { systems.Replicated[wide](a) }),
		"private.hidden is not exported":       declares(func(a *ecs.App) { _ = systems.Message[private](a, systems.Reliable) }),
		"both predicted and replicated":        declares(func(a *ecs.App) { systems.Replicated[components.Clock](a) }),
		`"motor" is added twice`:               declares(func(a *ecs.App) { _ = systems.OnMove(a, systems.Motion, "motor", step) }),
		`"sprint", which is missing`:           declares(func(a *ecs.App) { _ = systems.OnMove(a, systems.Motion, "x", step, ecs.After("sprint")) }),
		"exactly one of":                       &systems.Client{},
		"Capsule.Radius is 0":                  systems.Movement{Settings: &components.Settings{}},
		"Level: ":                              systems.Movement{Level: &collision.Level{Water: []collision.Volume{{Min: mgl64.Vec3{1, 1, 1}}}}},
	} {
		_, err := ecs.New(plugin, &systems.Server{})
		assert.ErrorContains(t, err, want)
	}
	for want, role := range map[string]ecs.Plugin{
		"SnapshotRate is 61, want 1 to 60": &systems.Server{SnapshotRate: 61},
		"Interest.Radius is -1":            &systems.Server{Interest: systems.Interest{Radius: -1}},
		"Limits.IdleTimeout is -1s":        &systems.Server{Limits: systems.Limits{IdleTimeout: -second}},
		"SendRate is 5":                    &systems.Client{SendRate: 5},
		"exactly one of":                   gears,
	} {
		_, err := ecs.New(role)
		assert.ErrorContains(t, err, want)
	}
}
