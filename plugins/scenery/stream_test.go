package scenery_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/authority"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// armour is a game's own component on a piece.
type armour struct {
	Health uint16
	Secret uint16 `net:"owner"`
}

var armoured = ecs.Func("armour", func(app *ecs.App) error { systems.Replicated[armour](app); return nil })

type pieceState struct {
	components.Scenery
	Health uint16
}

// piecesIn returns all that every client should have of an app's pieces at rest.
func piecesIn(app *ecs.App) map[components.NetID]pieceState {
	all := map[components.NetID]pieceState{}
	ecs.Each(app, func(e ecs.Entity, c *components.Scenery) {
		all[systems.IDOf(app, e)] = pieceState{*c, cmp.Or(ecs.Get[armour](app, e), new(armour)).Health}
	})
	return all
}

func TestAClientEndsWithJustTheServersPiecesOnAVeryBadLink(t *testing.T) {
	h, random := newHarbour(t, armoured), rand.New(rand.NewPCG(5, 5))
	h.Server.Interest.Radius = 0
	p, err := h.Join(harness.PlayerConfig{FPS: 30, Link: simlink.Conditions{RTT: 200 * ms, Jitter: 80 * ms, Loss: 0.25}})
	require.NoError(t, err)
	var all []ecs.Entity
	for range 200 {
		for range random.IntN(40) {
			place, i := vec{200 * random.NormFloat64(), 9, 200 * random.NormFloat64()}, random.IntN(len(all)+1)
			switch roll := random.IntN(8); {
			case i == len(all) || roll < 3:
				all = append(all, build(t, h.App, vec{random.Float64() + 0.1, 1, 1}, place))
			case roll == 3:
				require.NoError(t, h.Server.Despawn(all[i]))
				all = slices.Delete(all, i, i+1)
			case roll == 4:
				ecs.RemoveEntity(h.App, all[i])
				all = slices.Delete(all, i, i+1)
			case roll == 5:
				require.NoError(t, scenery.Place(h.App, all[i], place, 360*random.Float64()))
			case roll == 6:
				ecs.Set(h.App, all[i], armour{Health: uint16(1 + random.IntN(100))})
			default:
				ecs.Remove[armour](h.App, all[random.IntN(min(i+1, 20))])
			}
		}
		h.Play(50 * ms)
	}
	h.Play(6 * time.Second)
	require.Len(t, piecesIn(h.App), len(all))
	assert.Equal(t, piecesIn(h.App), piecesIn(p.App))

	before, _ := p.ServerStats()
	h.Play(time.Second)
	after, _ := p.ServerStats()
	assert.Less(t, after.BytesOut-before.BytesOut, uint64(400), "scenery that is up to date costs no bytes")
	assert.Zero(t, p.Client.Stats().Malformed)
}

func TestAPieceComesWithItsComponentsAndOnlyItsOwnerHasTheSecret(t *testing.T) {
	h := newHarbour(t, armoured)
	owner, other := h.join(60*ms), h.join(60*ms)
	var spawned []armour
	for _, p := range []*harness.Player{owner, other} {
		ecs.On(p.App, func(e ecs.Entity, _ systems.Spawned) {
			if ecs.Get[components.Scenery](p.App, e) != nil {
				spawned = append(spawned, *ecs.Get[armour](p.App, e))
			}
		})
	}
	wall := build(t, h.App, vec{1, 1, 1}, vec{5, 0, 0})
	ecs.Set(h.App, wall, armour{Health: 9, Secret: 7})
	ecs.Set(h.App, wall, components.Owner{Client: owner.ID()})
	h.Play(time.Second)
	assert.ElementsMatch(t, []armour{{9, 7}, {9, 0}}, spawned)
	ecs.Set(h.App, wall, components.Owner{Client: other.ID()})
	h.Play(time.Second)
	assert.Equal(t, [2]uint16{0, 7}, [2]uint16{harness.Seen[armour](owner, wall).Secret, harness.Seen[armour](other, wall).Secret})
}

func TestPriorityHidesFarPiecesButNoRidersDeckAndNothingInReach(t *testing.T) {
	h := newHarbour(t)
	h.Server.Interest = systems.Interest{Priority: func(_ components.ClientID, e ecs.Entity) float64 {
		if ecs.Get[components.Scenery](h.App, e) != nil {
			return 0
		}
		return 1
	}}
	near, far, ship := build(t, h.App, vec{1, 1, 1}, vec{60, 0, 0}), build(t, h.App, vec{1, 1, 1}, vec{200, 0, 0}), build(t, h.App, vec{4, 1, 4}, vec{0, 2, 300})
	rider, err := h.Server.Spawn(vec{0, 2.5, 300}, 0)
	require.NoError(t, err)
	require.NoError(t, scenery.Steer(h.App, ship, vec{5, 0, 0}, 0))
	p := h.join(100 * ms)
	p.AfterFrame = func(time.Duration) {
		if shown := harness.Seen[components.Shown](p, rider); shown != nil {
			deck, ok := scenery.PoseOf(p.App, p.Sees(ship))
			require.True(t, ok)
			require.InDelta(t, deck.Position[0], shown.Position[0], 0.01)
		}
	}
	h.Play(2 * time.Second)
	assert.Equal(t, [3]bool{false, true, false}, [3]bool{p.Sees(near).IsZero(), p.Sees(far).IsZero(), p.Sees(rider).IsZero()})
	require.NoError(t, h.Server.Despawn(rider))
	p.AfterFrame = nil
	h.Play(2 * time.Second)
	assert.True(t, p.Sees(ship).IsZero())
}

func TestARunnerDoesNotNoticeThousandsOfPiecesBuiltRoundIt(t *testing.T) {
	h := newHarbour(t, rangefinder)
	p := h.join(150 * ms)
	harness.Own[components.Input](p).Stick = north
	h.Play(time.Second)
	for i := range 4000 {
		build(t, h.App, vec{0.5, 0.5, 0.5}, vec{float64(i%40)/2 + 2, 0.25, -float64(i/40) / 2})
	}
	last := harness.Own[components.Movement](p).Position[2]
	p.AfterFrame = func(dt time.Duration) {
		now := harness.Own[components.Movement](p).Position[2]
		require.InDelta(t, 5*dt.Seconds(), last-now, 1e-6)
		last = now
	}
	h.Play(3 * time.Second)
	assert.Len(t, piecesIn(p.App), 4000)
	assert.Empty(t, p.Corrections)
}

// switchable is a connection that loses every chunk of scenery, unless it hears.
type switchable struct {
	net.Conn
	hears *bool
}

func (s switchable) Receive() (net.Packet, bool) {
	for {
		if packet, ok := s.Conn.Receive(); !ok || *s.hears || wire.Open(new(net.BitReader), packet.Data) != wire.KindScenery {
			return packet, ok
		}
	}
}

func TestAClientThatNeverAcknowledgesSceneryCannotHangInTheAirOrPassAFloor(t *testing.T) {
	h := newHarbour(t)
	for i := range 50 * 50 {
		build(t, h.App, vec{0.05, 0.05, 0.05}, vec{700 + float64(i%50)/20, 10, float64(i/50) / 20})
	}
	p := h.join(100 * ms)
	link, err := h.Network.Dial(simlink.Conditions{RTT: 100 * ms})
	require.NoError(t, err)
	hears := true
	require.NoError(t, p.Client.Connect(switchable{link, &hears}))
	h.Play(time.Second)
	hears = false
	require.NoError(t, h.Server.Teleport(p.OnServer(), vec{701, 11.5, 1}))
	h.Play(authority.MaxWait + 2*time.Second)
	assert.InDelta(t, 10.025, harness.OnServer[components.Movement](p).Position[1], 0.01)

	hears = true
	h.Play(5 * time.Second)
	p.Corrections = nil
	harness.Own[components.Input](p).Jump = true
	h.Play(2 * time.Second)
	assert.Empty(t, p.Corrections)
	assert.Equal(t, *harness.OnServer[components.Movement](p), *harness.Own[components.Movement](p))
}
