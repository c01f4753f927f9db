package systems_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// tap sits on one end of a connection. It keeps what arrives, and can add to it.
type tap struct {
	net.Conn
	arrived, extra []net.Packet
	// before gives packets to slip in ahead of each real one.
	before func(real net.Packet) []net.Packet
}

func (t *tap) Receive() (net.Packet, bool) {
	if len(t.extra) == 0 {
		packet, ok := t.Conn.Receive()
		if !ok {
			return packet, false
		}
		packet.Data = slices.Clone(packet.Data)
		if t.arrived = append(t.arrived, packet); t.before != nil {
			t.extra = t.before(packet)
		}
		t.extra = append(t.extra, packet)
	}
	packet := t.extra[0]
	t.extra = t.extra[1:]
	return packet, true
}

type tappedListener struct {
	net.Listener
	taps *[]*tap
}

func (l tappedListener) Accept() (net.Conn, bool) {
	conn, ok := l.Listener.Accept()
	if !ok {
		return nil, false
	}
	*l.taps = append(*l.taps, &tap{Conn: conn})
	return (*l.taps)[len(*l.taps)-1], true
}

// tapped is a busy match, with a tap on each end of one player's link.
type tapped struct {
	player
	other    player
	up, down *tap
}

func newTapped(t testing.TB) tapped {
	g := newGame(t, &systems.Server{Limits: systems.Limits{PacketRate: 1 << 20}}, gears, gameData)
	var taps []*tap
	g.Server.Listener = tappedListener{g.Network, &taps}
	p, other := g.join(lagged, 60), g.join(lagged, 60)
	link, err := g.Network.Dial(simlink.Conditions{RTT: 60 * ms})
	require.NoError(t, err)
	down := &tap{Conn: link}
	require.NoError(t, p.Client.Connect(down))
	g.run(500 * ms)
	newEntity(g.App, rocket{})
	p.brawl(1)
	other.brawl(2)
	return tapped{p, other, taps[2], down}
}

// everyKind makes each kind of packet pass.
func (m tapped) everyKind() {
	t := m.game.t
	apply(m.player, setGear{1}, systems.Acknowledged())
	apply(m.other, setGear{2}, systems.Immediate())
	require.NoError(t, systems.SendToServer(m.Client, chat{"up", []components.NetID{1}}))
	require.NoError(t, systems.SendToAll(m.game.Server, ping{300}))
	m.game.run(200 * ms)
	apply(m.player, setGear{3}, systems.Immediate())
	m.game.run(200 * ms)
	require.NoError(t, m.game.Server.Respawn(m.OnServer(), mgl64.Vec3{}, 10))
	m.game.run(200 * ms)
}

func TestCutAndOversizedPacketsAreCountedAndChangeNothing(t *testing.T) {
	play := func(damage bool) (tapped, [2]uint64) {
		m := newTapped(t)
		var added [2]uint64
		for i, end := range []*tap{m.up, m.down} {
			end.before = func(real net.Packet) (bad []net.Packet) {
				if !damage {
					return nil
				}
				for length := range len(real.Data) {
					bad = append(bad, net.Packet{Data: real.Data[:length], Reliable: real.Reliable})
				}
				bad = append(bad,
					net.Packet{Data: append(slices.Clone(real.Data), 0), Reliable: real.Reliable},
					net.Packet{Data: append(slices.Clone(real.Data), make([]byte, net.MaxDatagram)...)},
					net.Packet{Data: append(slices.Clone(real.Data), make([]byte, net.MaxMessage)...), Reliable: true})
				added[i] += uint64(len(bad))
				return bad
			}
		}
		m.everyKind()
		return m, added
	}
	clean, _ := play(false)
	damaged, added := play(true)
	assert.Equal(t, added, [2]uint64{damaged.serverStats().Malformed, damaged.Client.Stats().Malformed})
	assert.Equal(t, *clean.state(), *damaged.state())
	assert.Equal(t, *clean.serverState(), *damaged.serverState())
	assert.Equal(t, clean.Corrections, damaged.Corrections)
	assert.Equal(t, *seen[components.Shown](clean.player, clean.other.OnServer()), *seen[components.Shown](damaged.player, damaged.other.OnServer()))
}

func TestGarbledReportsSteerNobodyElseAndGainNoSpeed(t *testing.T) {
	m, random := newTapped(t), rand.New(rand.NewPCG(1, 2))
	m.other.BeforeFrame, *m.other.input() = nil, components.Input{}
	m.game.run(second)
	bystander := *m.other.serverState()
	m.up.before = func(real net.Packet) (bad []net.Packet) {
		for range 20 {
			data := slices.Clone(real.Data)
			data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			bad = append(bad, net.Packet{Data: data})
		}
		return bad
	}
	for range 20 {
		start := m.serverState().Position
		m.game.run(second)
		require.Less(t, exact.Distance(start, m.serverState().Position), 10*1.4, "boosted top speed, and the time balance")
	}
	assert.Equal(t, bystander, *m.other.serverState())
	assert.Positive(t, m.serverStats().Malformed)
}

func TestAFloodIsDroppedAndThenDisconnected(t *testing.T) {
	g := newGame(t, nil)
	flooder, honest := g.join(simlink.Conditions{}, 60), g.join(lagged, 144)
	honest.brawl(1)
	flood := func(packets int) error {
		for range packets {
			_ = flooder.Link.SendDatagram([]byte{0})
		}
		return g.Run(20 * ms)
	}
	for range 10 {
		require.NoError(t, flood(250))
	}
	assert.Positive(t, flooder.serverStats().OverRate)
	var err error
	for i := 0; i < 20 && err == nil; i++ {
		err = flood(250)
	}
	require.ErrorContains(t, err, "over the limit of 1000 packets a second")
	honest.restsInAgreement(0)
}

// fuzzEnd gives arbitrary bytes to one end of a live match, seeded with that end's real packets.
func fuzzEnd(f *testing.F, end func(tapped) *tap) {
	sample := newTapped(f)
	sample.everyKind()
	kinds := map[byte]int{}
	for _, packet := range slices.Backward(end(sample).arrived) {
		if kinds[packet.Data[0]&15]++; kinds[packet.Data[0]&15] <= 3 {
			f.Add(packet.Data, packet.Reliable)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, reliable bool) {
		m := newTapped(t)
		m.game.run(300 * ms)
		end(m).extra = []net.Packet{{Data: data, Reliable: reliable}}
		if fresh, err := m.game.Network.Dial(simlink.Conditions{}); err == nil {
			_ = fresh.SendMessage(data) // as a hello too
		}
		for range 3 {
			_ = m.game.Run(100 * ms) // a disconnection is a fair answer
		}
		ecs.Each(m.game.App, func(_ ecs.Entity, state *components.Movement) { require.Less(t, exact.Len(state.Position), 30.0) })
		require.Empty(t, m.other.Corrections)
	})
}

func FuzzServer(f *testing.F) { fuzzEnd(f, func(m tapped) *tap { return m.up }) }
func FuzzClient(f *testing.F) { fuzzEnd(f, func(m tapped) *tap { return m.down }) }

func TestWhatAStallHeldUpIsNoFlood(t *testing.T) {
	g := newGame(t, nil, gameData)
	p := g.joinAs(harness.PlayerConfig{Link: lagged, Client: &systems.Client{SendRate: 144}})
	p.brawl(1)
	p.Link.Stall(20 * second)
	g.run(19 * second)
	require.NoError(t, systems.SendToServer(p.Client, chat{Text: "anyone there?"}))
	g.run(2 * second)
	assert.Zero(t, p.serverStats().OverRate)
}
