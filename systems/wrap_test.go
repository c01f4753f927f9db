package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

func TestEveryCounterWrapsAfterThirtyDays(t *testing.T) {
	g := newGame(t, nil, gears)
	const round = wire.Unit << wire.TimeBits // stamps go round eight times in it
	uptime := (30*24*time.Hour/round+1)*round - 10*second
	g.Server.Age(uptime, 800<<wire.SnapshotBits-200, math.MaxUint32-1)
	p, viewer := g.join(simlink.Conditions{}, 60), g.watch(rough, 50)
	npc := g.spawn(mgl64.Vec3{})
	assert.Equal(t, []uint32{math.MaxUint32, 1, math.MaxUint32, 1},
		[]uint32{uint32(p.ID()), uint32(viewer.ID()), uint32(*onServer[components.NetID](p)), uint32(systems.IDOf(g.App, npc))})

	for i := range onServer[books.Books](p).Events {
		onServer[books.Books](p).Events[i] = math.MaxUint16 - 20
	}
	onServer[books.Books](p).Effects, p.serverState().Teleports = math.MaxUint16-20, 250
	for range 260 { // the epoch goes round too
		e := p.OnServer()
		require.NoError(t, g.Server.Release(e))
		g.run(17 * ms)
		require.NoError(t, g.Server.Possess(p.ID(), e))
	}
	g.run(second)
	p.Freeze(40 * ms)
	g.run(39 * ms)
	systems.AgeControl(g.Server, p.Client, 150<<wire.MoveBits-300, math.MaxUint16-5)
	require.NoError(t, p.Link.SetConditions(simlink.Conditions{RTT: 60 * ms, Loss: 0.05}))
	g.run(2 * second)
	p.Corrections = nil

	mine, servers, viewers := heard[shifted](p.App), heard[shifted](g.App), heard[shifted](viewer.App)
	p.brawl(1)
	for i := range 300 {
		if apply(p, setGear{uint8(i)}, systems.Acknowledged()); i%20 == 10 {
			require.NoError(t, g.Server.Teleport(p.OnServer(), mgl64.Vec3{}))
		}
		g.run(60 * ms)
	}
	p.restsInAgreement(15)
	assert.Len(t, p.Corrections, 15, "one for each teleport")
	assert.Len(t, *servers, 300)
	assert.Equal(t, *servers, *mine)
	assert.Equal(t, *servers, *viewers)
	assert.Less(t, exact.Distance(p.state().Position, seen[components.Shown](viewer, p.OnServer()).Position), 0.002)
	assert.InDelta(t, 0.25, (g.Server.Time() - viewer.Client.ProxyTime()).Seconds(), 0.1)
	assert.Zero(t, p.Client.Stats().Malformed+viewer.Client.Stats().Malformed+p.serverStats().Malformed)
}
