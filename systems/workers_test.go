package systems_test

import (
	"fmt"
	"hash"
	"hash/fnv"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// watchedConn tells of everything that the server sends.
type watchedConn struct {
	net.Conn
	sent func([]byte)
}

func (c watchedConn) SendDatagram(data []byte) error {
	c.sent(data)
	return c.Conn.SendDatagram(data)
}

type watchedListener struct {
	net.Listener
	watch func() func([]byte)
}

func (l watchedListener) Accept() (net.Conn, bool) {
	conn, ok := l.Listener.Accept()
	if !ok {
		return nil, false
	}
	return watchedConn{conn, l.watch()}, true
}

func TestWorkersChangeNothing(t *testing.T) {
	play := func(workers int) uint64 {
		settings := components.DefaultSettings()
		settings.Blocks = true
		server := &systems.Server{Workers: workers, Interest: systems.Interest{Nearest: 12}, Admit: func(a systems.Applicant) (systems.Admission, error) {
			return systems.Admission{Position: mgl64.Vec3{float64(a.Client % 10 * 3), 0, float64(a.Client / 10 * 3)}}, nil
		}}
		g, digest := newGame(t, server, gears, systems.Movement{Settings: &settings}), fnv.New64a()
		defer server.Close("done")
		var sent []hash.Hash64
		server.Listener = watchedListener{g.Network, func() func([]byte) {
			own := fnv.New64a()
			sent = append(sent, own)
			return func(data []byte) { own.Write(data) }
		}}
		ecs.On(g.App, func(e ecs.Entity, landed systems.Landed) {
			fmt.Fprint(digest, e, landed)
			require.NoError(t, systems.Apply(g.App, e, freeze{100 * ms}, systems.Acknowledged()))
		})
		var players []player
		for i := range 70 {
			p, err := g.Dial(harness.PlayerConfig{Link: rough, FPS: 25})
			require.NoError(t, err)
			players = append(players, player{p, g})
			players[i].brawl(uint64(i))
		}
		g.run(2 * second)
		players[40].Freeze(1600 * ms)
		players[3].Link.Outage(800 * ms)
		players[66].Link.Stall(800 * ms)
		players[50].Client.Close("")
		g.run(2 * second)
		assert.Positive(t, server.Totals().IdleMoves)
		assert.Positive(t, server.Totals().Corrections)
		for _, own := range sent {
			fmt.Fprint(digest, own.Sum64())
		}
		return digest.Sum64()
	}
	assert.Equal(t, play(1), play(3))
}
