//go:build !js

package transport_test

import (
	"encoding/binary"
	"errors"
	"io"
	stdnet "net"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
)

func assertRefused(t *testing.T, listener *transport.Listener, want net.Refusal) {
	t.Helper()
	for _, kind := range append(kinds, transport.Auto) {
		_, err := transport.Dial(t.Context(), listener.Address(), transport.DialConfig{Transport: kind})
		refused, ok := errors.AsType[*net.RefusedError](err)
		require.True(t, ok, "%s: %v", kind, err)
		assert.Equal(t, want, refused.Cause)
	}
	_, accepted := listener.Accept()
	assert.False(t, accepted)
}

func TestLimitsCountBothTransportsAndFreeUp(t *testing.T) {
	for want, limits := range map[net.Refusal]net.Limits{net.ServerFull: {MaxConns: 2}, net.AddressFull: {MaxConnsPerAddr: 2}} {
		listener := listen(t, transport.Config{Limits: limits})
		connect(t, listener, listener.Address(), transport.DialConfig{Transport: transport.WebTransport})
		pair, _ := connect(t, listener, listener.Address(), transport.DialConfig{Transport: transport.WebSocket})
		assertRefused(t, listener, want)

		pair.Client.Close("making room")
		pair.Until(t, "a free place", func() bool {
			_, err := transport.Dial(t.Context(), listener.Address(), transport.DialConfig{})
			return err == nil
		})
	}
}

func TestDrainKeepsOldConnectionsAndPages(t *testing.T) {
	eachKind(t, func(t *testing.T, config transport.DialConfig) {
		listener := listen(t, transport.Config{Handler: hello})
		pair, _ := connect(t, listener, listener.Address(), config)
		listener.Drain()
		assertRefused(t, listener, net.Draining)
		pair.Works(t)
		assert.Equal(t, "hello /healthz", get(t, http.DefaultClient, listener.URL()+"healthz"))
	})
}

func TestASilentSocketIsDropped(t *testing.T) {
	listener := listen(t, transport.Config{Limits: net.Limits{HandshakeTimeout: 100 * time.Millisecond}})
	socket, err := stdnet.Dial("tcp", listener.Bound())
	require.NoError(t, err)
	defer socket.Close()
	require.NoError(t, socket.SetDeadline(time.Now().Add(10*time.Second)))
	_, err = io.ReadAll(socket)
	assert.NoError(t, err)
}

func TestAQuietPeerStaysAndADeadOneTimesOut(t *testing.T) {
	t.Parallel()
	const idle = time.Second
	eachKind(t, func(t *testing.T, config transport.DialConfig) {
		t.Parallel()
		listener := listen(t, transport.Config{Limits: net.Limits{IdleTimeout: idle}})
		relay := newRelay(t, listener)
		pair, _ := connect(t, listener, relay.address, config)
		time.Sleep(2 * idle)
		pair.Works(t)

		relay.cut()
		data := make([]byte, net.MaxDatagram)
		for range 20_000 { // far more than any buffer on the way holds
			_ = pair.Server.SendDatagram(data)
		}
		want := net.ClosedError{Reason: "timed out: the peer stopped answering"}
		assert.Equal(t, want, pair.Closed(t, pair.Server))
		assert.Equal(t, want, pair.Closed(t, pair.Client))
	})
}

func TestStaleDatagramsAreNotQueuedBehindASlowSocket(t *testing.T) {
	t.Parallel()
	listener := listen(t, transport.Config{})
	relay := newRelay(t, listener)
	pair, _ := connect(t, listener, relay.address, transport.DialConfig{Transport: transport.WebSocket})
	pair.Works(t)

	relay.holdTCP.Store(true)
	const sent = 150
	for i := range sent {
		require.NoError(t, pair.Server.SendDatagram(binary.BigEndian.AppendUint16(nil, uint16(i))))
		time.Sleep(10 * time.Millisecond)
	}
	time.Sleep(300 * time.Millisecond)
	require.NoError(t, pair.Server.SendMessage(nil))
	relay.holdTCP.Store(false)
	received := 0
	for !pair.Receive(t, pair.Client).Reliable {
		received++
	}
	assert.Less(t, received, sent/2)

	pair.Until(t, "datagrams to flow again", func() bool {
		require.NoError(t, pair.Server.SendDatagram([]byte("fresh")))
		packet, _ := pair.Client.Receive()
		return string(packet.Data) == "fresh"
	})
}
