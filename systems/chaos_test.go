package systems_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// serial is an effect, and the event that it emits. No two have the same number.
type serial struct{ Number int32 }

var serials = ecs.Func("serials", func(app *ecs.App) error {
	return systems.Effect(app, systems.Event[serial](app).ForProxies().Emit)
})

// chaos does at random all that a game may do to a match, and that a link may.
type chaos struct {
	game
	*rand.Rand
	levels  map[string]*collision.Level
	players []player
	serial  int32
	calm    bool
}

var errChaos = errors.New("a game's system failed")

func TestEveryoneAgreesAfterChaos(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := newChaos(t, seed)
			for range 200 {
				c.meddle()
				c.trouble(pick(c, c.players))
				c.play(time.Duration(c.IntN(100)) * ms)
			}
			c.calm = true
			c.play(2 * second)
			for _, p := range c.players {
				if p.Client.Err() != nil {
					c.reconnect(p)
				}
			}
			c.play(2 * second)
			for _, p := range c.players {
				if p.BeforeFrame = nil; p.input() != nil {
					p.input().Stick = still
				}
			}
			c.run(4 * second)
			for _, p := range c.players {
				c.requireAgreement(p)
			}
		})
	}
}

func newChaos(t *testing.T, seed uint64) *chaos {
	c := &chaos{Rand: rand.New(rand.NewPCG(seed, 0)), levels: map[string]*collision.Level{
		"ferry": ferryLevel(t, 30), "plain": {Solid: mesh(t, floor())},
	}}
	server := &systems.Server{Limits: systems.Limits{Bandwidth: pick(c, []int{2400, 23000})}, SnapshotRate: pick(c, []int{10, 20, 60}), Hosted: true}
	c.game = newGame(t, server, gears, gameData, serials, systems.Movement{Level: c.levels["plain"]})
	meddleOn[systems.Joined](c)
	meddleOn[systems.Left](c)
	meddleOn[systems.Spawned](c)
	meddleOn[systems.Despawned](c)
	meddleOn[systems.Teleported](c)
	meddleOn[serial](c)
	require.NoError(t, c.App.AddSystem(ecs.Send, "meddle", func(time.Duration) error {
		if c.calm || c.IntN(20) > 0 {
			return nil
		}
		c.meddle()
		return pick(c, []error{nil, errChaos})
	}, ecs.After("server.correct"), ecs.Before("server.replicate")))
	for i, fps := range []float64{30, 60, 144} {
		c.add(fps).brawl(seed + uint64(i))
	}
	return c
}

func meddleOn[T any](c *chaos) {
	ecs.On(c.App, func(ecs.Entity, T) {
		if !c.calm && c.IntN(3) == 0 {
			c.meddle()
		}
	})
}

func (c *chaos) add(fps float64) player {
	client := &systems.Client{LoadLevel: func(name string) (*collision.Level, error) { return c.levels[name], nil }}
	dialled, err := c.Dial(harness.PlayerConfig{Link: c.link(), FPS: fps, Client: client})
	require.NoError(c.t, err)
	type hearing struct {
		serial
		by components.ClientID
	}
	p, times := player{dialled, c.game}, map[hearing]int{}
	ecs.On(p.App, func(_ ecs.Entity, s serial) {
		times[hearing{s, p.ID()}]++
		require.Equal(c.t, 1, times[hearing{s, p.ID()}], "%v is heard once", s)
	})
	ecs.On(p.App, func(_ ecs.Entity, r systems.Retracted[serial]) { times[hearing{r.Event, p.ID()}]-- })
	ecs.On(p.App, func(ecs.Entity, systems.Released) {
		if !c.calm && c.IntN(10) == 0 {
			c.reconnect(p)
		}
	})
	c.players = append(c.players, p)
	return p
}

func pick[T any](c *chaos, from []T) (picked T) {
	if len(from) > 0 {
		picked = from[c.IntN(len(from))]
	}
	return picked
}

func networked(app *ecs.App) (all []ecs.Entity) {
	ecs.Each(app, func(e ecs.Entity, _ *components.NetID) { all = append(all, e) })
	return all
}

// meddle ignores errors: it names clients and entities that may be gone.
func (c *chaos) meddle() {
	s, e, client := c.Server, pick(c, networked(c.App)), pick(c, c.players).ID()
	at := mgl64.Vec3{20 * c.Float64(), 2 * c.Float64(), 4 * c.Float64()}
	switch c.IntN(20) {
	case 0, 1, 2:
		_ = s.Possess(client, e)
	case 3:
		_ = s.Release(e)
	case 4:
		_ = s.Respawn(e, at, 90)
	case 5:
		_ = s.Teleport(e, at)
	case 6:
		_ = s.Despawn(e)
	case 7:
		if !e.IsZero() {
			c.App.World().RemoveEntity(e)
		}
	case 8, 9:
		_, _ = s.Spawn(at, 0)
	case 10:
		newEntity(c.App, rocket{At: at})
	case 11:
		ecs.Set(c.App, e, health{int16(c.IntN(100)), 7})
	case 12:
		if ecs.Get[components.Movement](c.App, e) == nil {
			ecs.Set(c.App, e, components.Owner{Client: client})
		}
	case 13:
		if name := pick(c, []string{"ferry", "plain"}); c.IntN(4) == 0 {
			_ = s.ChangeLevel(name, c.levels[name])
		}
	case 14:
		if c.IntN(8) == 0 {
			_ = s.Disconnect(client, "chaos")
		}
	default:
		c.serial++
		_ = systems.Apply(c.App, e, serial{c.serial}, pick(c, []systems.Delivery{systems.Immediate(), systems.Acknowledged()}))
	}
}

func (c *chaos) trouble(p player) {
	switch d := time.Duration(c.IntN(2000)) * ms; c.IntN(60) {
	case 0:
		p.Freeze(d)
	case 1:
		p.Link.Outage(d)
	case 2:
		p.Link.Stall(d)
	case 3:
		c.FreezeServer(d / 2)
	case 4:
		c.reconnect(p)
	case 5:
		if e := pick(c, networked(p.App)); !e.IsZero() && e != p.Character() {
			p.App.World().RemoveEntity(e)
		}
	default:
		if p.Client.Err() != nil {
			c.reconnect(p)
		}
	}
}

func (c *chaos) link() simlink.Conditions {
	return pick(c, []simlink.Conditions{{}, rough, {RTT: 200 * ms, Jitter: 80 * ms, Loss: 0.15}})
}

func (c *chaos) reconnect(p player) {
	var err error
	p.Link, err = c.Network.Dial(c.link())
	require.NoError(c.t, errors.Join(err, p.Client.Connect(p.Link)))
}

func (c *chaos) play(d time.Duration) {
	for end := c.Now() + d; c.Now() < end; {
		err := c.Run(end - c.Now())
		if _, closed := errors.AsType[*net.ClosedError](err); !closed && !errors.Is(err, errChaos) {
			require.NoError(c.t, err)
		}
	}
}

func (c *chaos) requireAgreement(p player) {
	t := c.t
	require.Len(t, networked(p.App), len(networked(c.App)))
	require.Equal(t, p.Sees(p.OnServer()), p.Character())
	require.Zero(t, p.Client.Stats().Malformed+p.serverStats().Malformed)
	for _, correction := range p.Corrections {
		require.NotZero(t, correction.Causes, "%v", correction)
	}
	for _, e := range networked(c.App) {
		owner := ecs.Get[components.Owner](c.App, e)
		owns := owner != nil && owner.Client == p.ID()
		require.Equal(t, owns, seen[components.Owner](p, e).Client == p.ID())
		if h := ecs.Get[health](c.App, e); h != nil {
			require.Equal(t, h.Points, seen[health](p, e).Points)
			require.Equal(t, owns, seen[health](p, e).Secret != 0)
		}
		state := ecs.Get[components.Movement](c.App, e)
		if state == nil || state.Deck != 0 || state.Crusher != 0 {
			continue
		}
		require.Less(t, exact.Distance(state.Position, seen[components.Shown](p, e).Position), 0.01)
		if owns {
			require.Equal(t, *state, *p.state())
		}
	}
}
