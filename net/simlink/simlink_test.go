package simlink_test

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/simlink"
)

const ms = time.Millisecond

var rough = simlink.Conditions{RTT: 100 * ms, Jitter: 30 * ms, Loss: 0.2, Duplicates: 0.1}

type pair struct {
	*simlink.Network
	client *simlink.Link
	server net.Conn
}

func dial(t testing.TB, network *simlink.Network, c simlink.Conditions) pair {
	client, err := network.Dial(c)
	require.NoError(t, err)
	server, ok := network.Accept()
	require.True(t, ok)
	return pair{network, client, server}
}

// bothKinds runs test on a dialled link, and on a wrapped perfect one.
func bothKinds(t *testing.T, c simlink.Conditions, test func(*testing.T, pair)) {
	t.Run("dialled", func(t *testing.T) { test(t, dial(t, simlink.New(1), c)) })
	t.Run("wrapped", func(t *testing.T) {
		p := dial(t, simlink.New(1), simlink.Conditions{})
		var err error
		p.client, err = simlink.Wrap(p.client, c, 1, p.Now)
		require.NoError(t, err)
		test(t, p)
	})
}

// arrival is a packet that was sent at one time and received at another.
type arrival struct{ sent, at time.Duration }

// play sends the time every millisecond until stop, and receives until end.
func (p pair) play(send func([]byte) error, to net.Conn, stop, end time.Duration) (got []arrival) {
	for ; p.Now() < end; p.Advance(ms) {
		if p.Now() < stop {
			_ = send(binary.BigEndian.AppendUint64(nil, uint64(p.Now())))
		}
		_ = p.client.Err() // pumps a wrapped link
		for packet, ok := to.Receive(); ok; packet, ok = to.Receive() {
			got = append(got, arrival{time.Duration(binary.BigEndian.Uint64(packet.Data)), p.Now()})
		}
	}
	return got
}

func inOrder(got []arrival) bool {
	return slices.IsSortedFunc(got, func(a, b arrival) int { return int((a.sent - b.sent) / ms) })
}

func TestDatagramsFollowTheConditionsBothWays(t *testing.T) {
	bothKinds(t, rough, func(t *testing.T, p pair) {
		up := p.play(p.client.SendDatagram, p.server, 10*time.Second, 11*time.Second)
		down := p.play(p.server.SendDatagram, p.client, 21*time.Second, 22*time.Second)
		for _, got := range [][]arrival{up, down} {
			distinct, fastest, slowest := map[time.Duration]bool{}, time.Hour, time.Duration(0)
			for _, a := range got {
				distinct[a.sent] = true
				fastest, slowest = min(fastest, a.at-a.sent), max(slowest, a.at-a.sent)
			}
			assert.InDelta(t, 8000, len(distinct), 150)
			assert.InDelta(t, 800, len(got)-len(distinct), 100)
			assert.Equal(t, []time.Duration{51 * ms, 80 * ms}, []time.Duration{fastest, slowest})
			assert.False(t, inOrder(got))
		}
	})
}

func TestLostMessagesAreLateButInOrder(t *testing.T) {
	for _, loss := range []float64{0.2, 1} {
		c := rough
		c.Loss = loss
		bothKinds(t, c, func(t *testing.T, p pair) {
			got := p.play(p.client.SendMessage, p.server, time.Second, 5*time.Second)
			assert.Len(t, got, 1000)
			assert.True(t, inOrder(got))
			assert.True(t, slices.ContainsFunc(got, func(a arrival) bool { return a.at-a.sent > 150*ms }))
		})
	}
}

func TestCloseFollowsMessages(t *testing.T) {
	bothKinds(t, rough, func(t *testing.T, p pair) {
		for range 50 {
			require.NoError(t, p.server.SendMessage(nil))
		}
		p.server.Close("bye")
		for p.client.Err() == nil {
			p.Advance(ms)
		}
		assert.GreaterOrEqual(t, p.Now(), 50*ms)
		assert.Equal(t, &net.ClosedError{Reason: "bye", Remote: true}, p.client.Err())
		for range 50 {
			_, ok := p.client.Receive()
			require.True(t, ok)
		}
	})
}

func TestOutageDropsDatagramsAndHoldsMessages(t *testing.T) {
	bothKinds(t, simlink.Conditions{RTT: 100 * ms}, func(t *testing.T, p pair) {
		require.Empty(t, p.play(p.client.SendDatagram, p.server, 20*ms, 20*ms))
		p.client.Outage(time.Second)
		got := p.play(p.client.SendDatagram, p.server, 1021*ms, 2*time.Second)
		assert.Equal(t, []arrival{{1020 * ms, 1070 * ms}}, got)

		p.client.Outage(time.Second)
		got = p.play(p.server.SendMessage, p.client, 2001*ms, 4*time.Second)
		assert.Equal(t, []arrival{{2000 * ms, 3050 * ms}}, got)
	})
}

func TestStallDeliversEverythingAtOnce(t *testing.T) {
	bothKinds(t, simlink.Conditions{RTT: 100 * ms}, func(t *testing.T, p pair) {
		require.Empty(t, p.play(p.client.SendDatagram, p.server, 20*ms, 20*ms))
		p.client.Stall(10 * time.Second)
		got := p.play(p.client.SendDatagram, p.server, 2*time.Second, 11*time.Second)
		require.Len(t, got, 2000)
		assert.True(t, inOrder(got))
		assert.Equal(t, 10020*ms, got[0].at)
		assert.Equal(t, 10020*ms, got[1999].at)
	})
}

func TestFullQueueDropsTheOldestDatagrams(t *testing.T) {
	p := dial(t, simlink.New(1), simlink.Conditions{})
	p.client.Stall(5 * time.Second)
	got := p.play(p.client.SendDatagram, p.server, 5*time.Second, 6*time.Second)
	require.Len(t, got, 4096)
	assert.Equal(t, 4999*ms, got[4095].sent)
}

func TestOnlyTheSeedDecidesALinksFate(t *testing.T) {
	run := func(seed uint64, noise int) []arrival {
		network := simlink.New(seed)
		other, p := dial(t, network, rough), dial(t, network, rough)
		for range noise {
			_ = other.client.SendDatagram(nil)
			_ = p.server.SendDatagram(nil)
		}
		return p.play(p.client.SendDatagram, p.server, 200*ms, time.Second)
	}
	assert.Equal(t, run(1, 0), run(1, 100))
	assert.NotEqual(t, run(1, 0), run(2, 0))
}

func TestBadConditionsAreNamed(t *testing.T) {
	p := dial(t, simlink.New(1), simlink.Conditions{})
	for field, c := range map[string]simlink.Conditions{
		"RTT is 150ns: multiply": {RTT: 150}, "Jitter is 30ns: multiply": {Jitter: 30},
		"RTT": {RTT: -1}, "Jitter": {Jitter: math.MaxInt64}, "Loss": {Loss: math.NaN()}, "Duplicates": {Duplicates: 5},
	} {
		_, err := p.Dial(c)
		assert.ErrorContains(t, err, field)
		_, err = simlink.Wrap(p.client, c, 1, p.Now)
		assert.ErrorContains(t, err, field)
		assert.ErrorContains(t, p.client.SetConditions(c), field)
	}
}

func TestSetConditionsAppliesToLaterPackets(t *testing.T) {
	p := dial(t, simlink.New(1), simlink.Conditions{})
	assert.Equal(t, []arrival{{0, 0}}, p.play(p.client.SendDatagram, p.server, ms, ms))
	require.NoError(t, p.client.SetConditions(simlink.Conditions{RTT: 40 * ms}))
	assert.Equal(t, []arrival{{ms, 21 * ms}}, p.play(p.client.SendDatagram, p.server, 2*ms, time.Second))
}

func (p pair) exchange(data []byte) {
	_ = p.client.SendDatagram(data)
	_ = p.server.SendDatagram(data)
	for _, conn := range [...]net.Conn{p.client, p.server} {
		for _, ok := conn.Receive(); ok; _, ok = conn.Receive() {
		}
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	// Loss is left out: each record run of resends rightly grows the queue.
	c := rough
	c.Loss = 0
	bothKinds(t, c, func(t *testing.T, p pair) {
		data := make([]byte, 200)
		frames := func() {
			for range 1000 {
				p.Advance(16 * ms)
				_ = p.client.SendMessage(data)
				p.exchange(data)
			}
		}
		for range 20 {
			frames()
		}
		assert.Zero(t, testing.AllocsPerRun(20, frames))
	})
}

func BenchmarkFrameOf10000Links(b *testing.B) {
	network, data := simlink.New(1), make([]byte, 60)
	pairs := make([]pair, 10_000)
	for i := range pairs {
		pairs[i] = dial(b, network, rough)
	}
	frame := func() {
		network.Advance(16 * ms)
		for _, p := range pairs {
			p.exchange(data)
		}
	}
	for range 200 {
		frame()
	}
	b.ReportAllocs()
	for b.Loop() {
		frame()
	}
}
