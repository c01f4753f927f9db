//go:build !js

package transport_test

import (
	"bytes"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
)

var overQUIC = transport.DialConfig{Transport: transport.WebTransport}

func TestTheLargestPacketsCrossA1280ByteLink(t *testing.T) {
	listener := listen(t, transport.Config{})
	relay := newRelay(t, listener)
	relay.mtu.Store(1280)
	pair, _ := connect(t, listener, relay.address, overQUIC)
	for _, ends := range [][2]net.Conn{{pair.Client, pair.Server}, {pair.Server, pair.Client}} {
		datagram := bytes.Repeat([]byte{7}, net.MaxDatagram)
		require.NoError(t, ends[0].SendDatagram(datagram))
		assert.Equal(t, datagram, pair.Receive(t, ends[1]).Data)
		require.NoError(t, ends[0].SendMessage(make([]byte, net.MaxMessage)))
		assert.Len(t, pair.Receive(t, ends[1]).Data, net.MaxMessage)
	}
}

func TestASilentClientOutlivesANATRebinding(t *testing.T) {
	t.Parallel()
	const idle = 2 * time.Second
	listener := listen(t, transport.Config{Limits: net.Limits{IdleTimeout: idle}})
	relay := newRelay(t, listener)
	pair, _ := connect(t, listener, relay.address, overQUIC)
	time.Sleep(idle / 3) // until the handshake's last packets have passed
	relay.rebind(t)
	time.Sleep(2 * idle)
	require.NoError(t, pair.Server.Err())
	pair.Works(t)
}

func TestAClientKeepsAnIdleTimeoutBelowTheFloorOfQUIC(t *testing.T) {
	t.Parallel()
	const floor = 5 * time.Second
	listener := listen(t, transport.Config{Limits: net.Limits{IdleTimeout: 500 * time.Millisecond}})
	relay := newRelay(t, listener)
	pair, client := connect(t, listener, relay.address, overQUIC)
	relay.cut()
	select {
	case <-client.Done():
	case <-time.After(floor - time.Second):
		require.FailNow(t, "the client is still connected")
	}
	assert.Contains(t, pair.Closed(t, client).Reason, "timed out")
	assert.Contains(t, pair.Closed(t, pair.Server).Reason, "timed out")
}

func TestARestartedServerResetsItsClients(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	dial := overQUIC
	dial.RootCAs = rootsOf(donor)
	for name, config := range map[string]transport.Config{
		"by a given key":     {ResetKey: []byte("sixteen bytes or more")},
		"by its certificate": {TLS: donor.TLS},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			config.Limits.IdleTimeout = 8 * time.Second
			listener := listen(t, config)
			relay := newRelay(t, listener)
			pair, _ := connect(t, listener, relay.address, dial)
			time.Sleep(300 * time.Millisecond) // from here on the client sends only keep-alives

			relay.dropUDP.Store(true) // a crash says no farewell
			require.NoError(t, listener.Close())
			restarted, err := transport.Listen(listener.Bound(), config)
			require.NoError(t, err)
			defer restarted.Close()
			time.Sleep(300 * time.Millisecond) // until the relay has dropped the last of it
			relay.dropUDP.Store(false)
			assert.Contains(t, pair.Closed(t, pair.Client).Reason, "the server has restarted")
		})
	}
}
