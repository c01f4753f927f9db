package manual

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

func shared(level *collision.Level) []ecs.Plugin {
	return []ecs.Plugin{systems.Movement{Level: level}, sprint.Plugin{}, modifier.Plugin{}}
}

func TestGettingStarted(t *testing.T) {
	listener := simlink.New(1)
	floor, meshErr := collision.NewMesh(collision.Box(mgl64.Vec3{-99, -1, -99}, mgl64.Vec3{99, 0, 99}))
	require.NoError(t, meshErr)
	level := &collision.Level{Solid: floor}
	server := &systems.Server{Listener: listener}
	app, err := ecs.New(append(shared(level), server)...)
	require.NoError(t, err)

	link, err := listener.Dial(simlink.Conditions{RTT: 100 * time.Millisecond})
	require.NoError(t, err)
	client := &systems.Client{Conn: link}
	clientApp, err := ecs.New(append(shared(level), client)...)
	require.NoError(t, err)
	thuds := 0
	listenForThuds(clientApp, func(ecs.Entity, float32) { thuds++ })
	play := func(frames int) {
		for frame := range frames {
			steer(clientApp, client, frame == 60)
			listener.Advance(20 * time.Millisecond)
			require.NoError(t, clientApp.Update(20*time.Millisecond))
			require.NoError(t, app.Update(20*time.Millisecond))
		}
	}
	play(150)
	var drawn mgl64.Vec3
	draw(clientApp, func(position mgl64.Vec3, _ float64, _ *components.Movement) { drawn = position })
	assert.Less(t, drawn.Z(), -15.0, "it has sprinted: a run covers under 15 m in 3 s")
	assert.Equal(t, 1, thuds)

	victim, _ := server.Character(client.Stats().Client)
	_, err = modifier.Snare.Apply(app, victim, 1, 2*time.Second, systems.Acknowledged())
	err = server.Teleport(victim, mgl64.Vec3{0, 5, 0})
	ecs.Get[components.Settings](app, victim).JumpSpeed = 6
	require.NoError(t, err)
	play(25)
	me, _ := client.Character()
	assert.Equal(t, 1, modifier.Snare.Level(clientApp, me))
	assert.Equal(t, 6.0, ecs.Get[components.Settings](clientApp, me).JumpSpeed)
	assert.Greater(t, ecs.Get[components.Movement](clientApp, me).Position.Y(), 2.0)
}

func steer(app *ecs.App, client *systems.Client, jumpJustPressed bool) {
	const mouseX, sensitivity, right, forward = 0, 0.1, 0, 1
	if me, ok := client.Character(); ok {
		input := ecs.Get[components.Input](app, me)
		input.Yaw -= mouseX * sensitivity
		wish := exact.RotateY(mgl64.Vec3{right, 0, -forward}, input.Yaw)
		input.Stick = mgl64.Vec2{wish.X(), wish.Z()}
		if jumpJustPressed {
			input.Jump = true
		}
		ecs.Get[sprint.Input](app, me).Level = 1
	}
}

func draw(app *ecs.App, drawCharacter func(mgl64.Vec3, float64, *components.Movement)) {
	ecs.Each(app, func(e ecs.Entity, shown *components.Shown) {
		state := ecs.Get[components.Movement](app, e) // velocity, view, capsule, mode
		drawCharacter(shown.Position, shown.Yaw, state)
	})
}

func listenForThuds(app *ecs.App, playThud func(ecs.Entity, float32)) {
	ecs.On(app, func(who ecs.Entity, landed systems.Landed) { playThud(who, landed.Speed) })
}

func TestTesting(t *testing.T) {
	game := struct{ Plugins func() []ecs.Plugin }{func() []ecs.Plugin { return []ecs.Plugin{sprint.Plugin{}} }}
	match, err := harness.New(harness.Config{Plugins: game.Plugins, Seed: 1})
	require.NoError(t, err)
	link := simlink.Conditions{RTT: 200 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05}
	player, err := match.Join(harness.PlayerConfig{Link: link})
	require.NoError(t, err)
	jumps := harness.Listen[systems.Jumped](match.App)

	harness.Own[components.Input](player).Jump = true
	require.NoError(t, match.Run(2*time.Second))

	assert.Len(t, jumps.Events, 1)
	assert.Empty(t, player.Corrections)
}

func TestTransports(t *testing.T) {
	ctx, listen, publicHost, mux := t.Context(), "127.0.0.1:0", "127.0.0.1", http.NewServeMux()
	listener, err := transport.Listen(listen, transport.Config{Handler: mux, PublicHost: publicHost})
	fmt.Println(listener.Address()) // for ":4433" and "192.0.2.1": http://192.0.2.1:4433/#pin=9f86…
	require.NoError(t, err)
	defer listener.Close()
	address := listener.Address()
	conn, err := transport.Dial(ctx, address, transport.DialConfig{})
	fmt.Println(conn.Transport(), conn.Secure()) // webtransport true
	require.NoError(t, err)
	defer conn.Close("done")
	assert.True(t, conn.Secure())

	const seed, dt = 1, time.Second
	network := simlink.New(seed) // a net.Listener
	link, err := network.Dial(simlink.Conditions{RTT: 150 * time.Millisecond, Loss: 0.05})
	network.Advance(dt)
	require.NoError(t, err)
	_, accepted := network.Accept()
	assert.True(t, accepted && link.Err() == nil)
}
