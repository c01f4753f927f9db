package client

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	serverlab "github.com/surefoot-go/surefoot/examples/arena/internal/lab"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	displayFrame = time.Second / 75
	serverTick   = time.Second / 60
)

var forward = Input{Stick: mgl64.Vec2{0, 1}}

// rig is a server and one page's session on a simulated clock.
type rig struct {
	t testing.TB
	*Session
	network *simlink.Network
	server  *systems.Server
	world   *ecs.App
	ticked  time.Duration

	// wire is the newest connection. dialError makes dials fail.
	wire      *simlink.Link
	dials     int
	dialError error
	heard     []News
}

// rigConfig sets up the server.
type rigConfig struct {
	labOff  bool
	limits  systems.Limits
	plugins []ecs.Plugin
}

func newRig(t testing.TB, config rigConfig) *rig {
	r := &rig{t: t, network: simlink.New(1)}
	r.server = &systems.Server{Listener: r.network, Limits: config.limits}
	referee := rules.New(r.server)
	referee.Keeper.Grace = 30 * time.Second
	var err error
	own := []ecs.Plugin{r.server, referee, serverlab.Plugin{Server: r.server, Rules: referee, On: !config.labOff}}
	r.world, err = ecs.New(slices.Concat(game.Plugins(), own, config.plugins)...)
	require.NoError(t, err)
	r.Session = New()
	r.link.Dial = r.dial
	_, err = ecs.New(r.Plugins()...)
	require.NoError(t, err)
	return r
}

// joined returns a rig whose character stands at the start of a long clear run north.
func joined(t testing.TB, config rigConfig) *rig {
	r := newRig(t, config)
	require.NoError(t, r.Join("Ada"))
	r.run(500*time.Millisecond, Input{})
	r.put(mgl64.Vec3{-23.5, 0, 22}, 0)
	return r
}

func (r *rig) dial() (_ net.Conn, err error) {
	if r.dials++; r.dialError != nil {
		return nil, r.dialError
	}
	r.wire, err = r.network.Dial(simlink.Conditions{RTT: 10 * time.Millisecond})
	return r.wire, err
}

func (r *rig) tickServer() {
	for r.network.Advance(displayFrame); r.ticked+serverTick <= r.network.Now(); r.ticked += serverTick {
		require.NoError(r.t, r.world.Update(serverTick))
	}
}

func (r *rig) frame(input Input) (drawn bool) {
	r.tickServer()
	drawn, err := r.Advance(displayFrame, input)
	require.NoError(r.t, err)
	if news, ok := r.TakeNews(); ok {
		r.heard = append(r.heard, news)
	}
	return drawn
}

// run holds an input. Its look and presses are the first frame's alone.
func (r *rig) run(d time.Duration, input Input) {
	for range d / displayFrame {
		r.frame(input)
		input.Look, input.Pressed = mgl64.Vec2{}, 0
	}
}

func (r *rig) onServer() ecs.Entity {
	character, ok := r.server.Character(r.client.Stats().Client)
	require.True(r.t, ok)
	return character
}

func (r *rig) put(position mgl64.Vec3, yaw float64) {
	require.NoError(r.t, r.server.Respawn(r.onServer(), position, yaw))
	r.run(500*time.Millisecond, Input{})
	r.heard = nil
}

func (r *rig) spawn(name string, position mgl64.Vec3) ecs.Entity {
	npc, err := r.server.Spawn(position, 0)
	require.NoError(r.t, err)
	parsed, err := game.ParseName(name)
	require.NoError(r.t, err)
	ecs.Set(r.world, npc, game.Player{Name: parsed, Health: game.MaxHealth})
	ecs.Set(r.world, npc, rules.Fighter{})
	return npc
}

func (r *rig) find(is func(Figure) bool) Figure {
	i := slices.IndexFunc(r.Frame.Figures, is)
	require.GreaterOrEqual(r.t, i, 0, "no such figure")
	return r.Frame.Figures[i]
}

func (r *rig) own() Figure   { return r.find(func(f Figure) bool { return f.Own == 1 }) }
func (r *rig) ghost() Figure { return r.find(func(f Figure) bool { return f.Ghost == 1 }) }

func wide(v mgl32.Vec3) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
