//go:build !js

package transport_test

import (
	"fmt"
	stdnet "net"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/conformance"
	"github.com/surefoot-go/surefoot/net/transport"
)

// exchangeUntil sends datagrams both ways until each end has received 20 since from first held.
func exchangeUntil(t *testing.T, pair conformance.Pair, from func() bool) {
	t.Helper()
	var received [2]int
	require.Eventually(t, func() bool {
		for i, end := range []net.Conn{pair.Client, pair.Server} {
			_ = end.SendDatagram([]byte("datagram"))
			for _, ok := end.Receive(); ok; _, ok = end.Receive() {
				received[i]++
			}
		}
		if !from() {
			received = [2]int{}
		}
		return min(received[0], received[1]) >= 20
	}, 20*time.Second, 5*time.Millisecond)
}

func always() bool { return true }

func (r *relay) laneCarries() func() bool {
	before := r.onLane.Load()
	return func() bool { return r.onLane.Load() > before+20 }
}

func TestDatagramsLeaveABlockedLaneAndComeBack(t *testing.T) {
	t.Parallel()
	listener := listen(t, transport.Config{})
	relay := newRelay(t, listener)
	pair, _ := connect(t, listener, relay.address, overQUIC)
	exchangeUntil(t, pair, relay.laneCarries())
	relay.dropLane.Store(true)
	exchangeUntil(t, pair, always)
	relay.dropLane.Store(false)
	exchangeUntil(t, pair, relay.laneCarries())
}

func TestNoLaneSendsOnlyQUIC(t *testing.T) {
	listener := listen(t, transport.Config{})
	relay := newRelay(t, listener)
	pair, _ := connect(t, listener, relay.address, transport.DialConfig{NoLane: true})
	exchangeUntil(t, pair, always)
	assert.Zero(t, relay.onLane.Load())
}

func TestABusyClientOutlivesANATRebinding(t *testing.T) {
	t.Parallel()
	listener := listen(t, transport.Config{})
	relay := newRelay(t, listener)
	pair, _ := connect(t, listener, relay.address, overQUIC)
	exchangeUntil(t, pair, relay.laneCarries())
	relay.rebind(t)
	exchangeUntil(t, pair, relay.laneCarries())
	require.NoError(t, pair.Server.SendMessage([]byte("QUIC has followed")))
	for packet := pair.Receive(t, pair.Client); !packet.Reliable; {
		packet = pair.Receive(t, pair.Client)
	}
}

// A lane is opened by packets that go unanswered if they come from another address than was dialled.
func TestTheLaneAnswersFromTheAddressThatWasDialled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has all of 127/8 on loopback")
	}
	listener, err := transport.Listen(":0", transport.Config{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, listener.Close()) })
	_, port, err := stdnet.SplitHostPort(listener.Bound())
	require.NoError(t, err)
	relay := newRelayTo(t, listener, "127.0.0.2:"+port)
	address := strings.Replace(listener.Address(), "127.0.0.1:"+port, fmt.Sprint(relay.inside.LocalAddr()), 1)
	pair, _ := connect(t, listener, address, overQUIC)
	exchangeUntil(t, pair, relay.laneCarries())
}

// Enough packets to make the server read in batches must all come through, on the lane and in QUIC.
func TestABusyServerMissesNothing(t *testing.T) {
	listener := listen(t, transport.Config{})
	pair, _ := connect(t, listener, listener.Address(), overQUIC)
	exchangeUntil(t, pair, always)
	for round := range 100 {
		for range 10 {
			require.NoError(t, pair.Client.SendDatagram([]byte{byte(round), 1}))
		}
		require.NoError(t, pair.Client.SendMessage([]byte{byte(round), 2}))
		for got := 0; got < 11; {
			if packet := pair.Receive(t, pair.Server); len(packet.Data) == 2 {
				require.EqualValues(t, round, packet.Data[0])
				got++
			}
		}
	}
}
