package v010_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/obj"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/metrics"
	"github.com/surefoot-go/surefoot/net/record"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const frame = time.Second / 60

func TestSystemsAndStepsKeepTheirNames(t *testing.T) {
	server := map[ecs.Phase]string{
		ecs.Receive:  "server.receive",
		ecs.Simulate: "server.move",
		ecs.Send:     "server.despawn server.correct server.replicate server.show server.faults",
	}
	client := map[ecs.Phase]string{
		ecs.Receive:  "client.receive client.reconcile",
		ecs.Simulate: "client.predict client.smooth client.interpolate turninplace.proxies",
		ecs.Send:     "client.send client.despawn client.status",
	}
	steps := map[systems.Phase]string{
		systems.Prepare:   "modifier.restrict",
		systems.Abilities: "gait sprint stance",
		systems.Adjust:    "modifier stamina",
		systems.Motion:    "forced ladder.grab motor",
		systems.Finish:    "facing turninplace",
	}
	orderedAgainst := func(names map[ecs.Phase]string) ecs.Plugin {
		return ecs.Func("ordered", func(app *ecs.App) (err error) {
			for phase, list := range names {
				for _, name := range strings.Fields(list) {
					idle := func(time.Duration) error { return nil }
					err = errors.Join(err, app.AddSystem(phase, "after."+name, idle, ecs.After(name)))
				}
			}
			for phase, list := range steps {
				for _, name := range strings.Fields(list) {
					err = errors.Join(err, systems.OnMove(app, phase, "after."+name, func(*systems.Move) {}, ecs.After(name)))
				}
			}
			return err
		})
	}
	_, err := ecs.New(append(plugins(), &systems.Server{}, orderedAgainst(server))...)
	require.NoError(t, err)
	conn := must(simlink.New(1).Dial(link))
	_, err = ecs.New(append(plugins(), &systems.Client{Conn: conn}, orderedAgainst(client))...)
	require.NoError(t, err)
}

func TestAMatchIsRecordedAndMeasured(t *testing.T) {
	var file bytes.Buffer
	network := simlink.New(1)
	recorder := must(record.NewRecorder(network, &file, record.Config{Header: []byte("game")}))
	role := &systems.Server{Listener: recorder}
	collector := &metrics.Collector{Server: role}
	server := must(ecs.New(append(plugins(), role, collector)...))
	player := &systems.Client{Conn: must(network.Dial(link))}
	client := must(ecs.New(append(plugins(), player)...))
	for range 120 {
		if me, ok := player.Character(); ok {
			ecs.Get[components.Input](client, me).Stick = forward
		}
		network.Advance(frame)
		require.NoError(t, errors.Join(client.Update(frame), recorder.Tick(frame, server.Update)))
	}
	require.NoError(t, recorder.Close())

	registry := prometheus.NewRegistry()
	registry.MustRegister(collector)
	values := map[string]float64{}
	for _, family := range must(registry.Gather()) {
		first := family.GetMetric()[0]
		values[family.GetName()] = first.GetGauge().GetValue() + first.GetCounter().GetValue()
	}
	assert.EqualValues(t, 1, values["surefoot_clients"])
	assert.Positive(t, values["surefoot_moves_total"])

	replay := must(record.NewPlayer(&file))
	again := &systems.Server{Listener: replay}
	require.NoError(t, replay.Play(must(ecs.New(append(plugins(), again)...)).Update))
	assert.Equal(t, "game", string(replay.Header()))
	assert.Equal(t, role.Totals().Moves, again.Totals().Moves)
}

func TestRefusalsKeepTheirErrors(t *testing.T) {
	match := must(harness.New(harness.Config{Server: &systems.Server{Limits: systems.Limits{Clients: 1}}}))
	other := must(match.Dial(harness.PlayerConfig{Plugins: []ecs.Plugin{tar}}))
	require.Error(t, match.Run(time.Second))
	require.ErrorIs(t, other.Client.Err(), systems.ErrMismatch)

	must(match.Join(harness.PlayerConfig{}))
	late := must(match.Dial(harness.PlayerConfig{}))
	require.Error(t, match.Run(time.Second))
	require.ErrorIs(t, late.Client.Err(), systems.ErrServerFull)
}

// The game's own loop calls nothing but Update, on each transport.
func TestRealSockets(t *testing.T) {
	for _, kind := range []transport.Kind{transport.Auto, transport.WebSocket} {
		listener := must(transport.Listen("127.0.0.1:0", transport.Config{}))
		role := &systems.Server{Listener: listener}
		server := must(ecs.New(role))
		player := &systems.Client{Conn: must(transport.Dial(t.Context(), listener.Address(), transport.DialConfig{Transport: kind}))}
		client := must(ecs.New(player))
		for i := 0; i < 5000 && role.Totals().Moves < 30; i++ {
			require.NoError(t, errors.Join(server.Update(frame/8), client.Update(frame/8)))
			time.Sleep(frame / 8)
		}
		assert.GreaterOrEqual(t, role.Totals().Moves, uint64(30), kind)
		player.Close("done")
		require.NoError(t, listener.Close())
	}
}

func TestLevelsFromFilesAndTiles(t *testing.T) {
	floor := "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n"
	assert.Len(t, must(obj.Read(strings.NewReader(floor), collision.FileOptions{})), 2)

	grid := collision.TileGrid{Text: "#....#\n#.@..#\n######", Legend: map[rune]collision.Tile{'@': {Shape: collision.TileOpen}}}
	settings := components.DefaultSettings()
	settings.Plane = components.SideScrolling
	level := &collision.Level{Solid: must(collision.NewMesh(must(grid.Geometry())))}
	offline := &systems.Server{}
	app := must(ecs.New(systems.Movement{Level: level, Settings: &settings}, offline))
	runner := must(offline.Spawn(grid.Find('@')[0], 0))
	ecs.Get[components.Input](app, runner).Stick = mgl64.Vec2{1, 0}
	for range 120 {
		require.NoError(t, app.Update(frame))
	}
	assert.InDelta(t, 5-settings.Capsule.Radius, ecs.Get[components.Movement](app, runner).Position[0], 0.05)
}
