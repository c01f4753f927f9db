// Package conformance tests an implementation against the net.Conn contract.
package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
)

// Pair is a fresh listener with one client, whose other end has been accepted.
type Pair struct {
	Listener       net.Listener
	Client, Server net.Conn
	// Pass lets a little time go by. If nil, it sleeps.
	Pass func()
}

// Run tests every rule in both directions, each on a pair of its own.
func Run(t *testing.T, connect func(*testing.T) Pair) {
	for _, rule := range []struct {
		name string
		test func(t *testing.T, p Pair, from, to net.Conn)
	}{
		{"datagrams", datagramsArriveWhole},
		{"messages", messagesKeepTheirOrder},
		{"oversize", oversizeIsRefused},
		{"close", closeFollowsMessages},
		{"long reason", longReasonIsCut},
		{"unread messages", unreadMessagesClose},
		{"unread datagrams", unreadDatagramsDoNot},
	} {
		t.Run(rule.name+" up", func(t *testing.T) {
			p := connect(t)
			rule.test(t, p, p.Client, p.Server)
		})
		t.Run(rule.name+" down", func(t *testing.T) {
			p := connect(t)
			rule.test(t, p, p.Server, p.Client)
		})
	}
	t.Run("listener", func(t *testing.T) { listenerClosesItsConns(t, connect(t)) })
}

// Until lets time pass until done.
func (p Pair) Until(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); p.pass() {
		require.False(t, time.Now().After(deadline), "gave up waiting for %s", what)
	}
}

func (p Pair) pass() {
	if p.Pass != nil {
		p.Pass()
	} else {
		time.Sleep(time.Millisecond)
	}
}

// Accept waits for a connection.
func Accept(t testing.TB, listener net.Listener) (conn net.Conn) {
	t.Helper()
	Pair{}.Until(t, "a connection", func() (ok bool) {
		conn, ok = listener.Accept()
		return ok
	})
	return conn
}

// Receive waits for a packet.
func (p Pair) Receive(t testing.TB, conn net.Conn) (packet net.Packet) {
	t.Helper()
	p.Until(t, "a packet", func() (ok bool) {
		packet, ok = conn.Receive()
		return ok
	})
	return packet
}

// Closed waits for a connection to end.
func (p Pair) Closed(t testing.TB, conn net.Conn) net.ClosedError {
	t.Helper()
	p.Until(t, "the connection to close", func() bool { return conn.Err() != nil })
	closed, ok := errors.AsType[*net.ClosedError](conn.Err())
	require.True(t, ok, "%v is not a *net.ClosedError", conn.Err())
	return *closed
}

// Works checks that a message gets through each way.
func (p Pair) Works(t testing.TB) {
	t.Helper()
	for _, ends := range [][2]net.Conn{{p.Client, p.Server}, {p.Server, p.Client}} {
		require.NoError(t, ends[0].SendMessage([]byte("hello")))
		packet := p.Receive(t, ends[1])
		for !packet.Reliable {
			packet = p.Receive(t, ends[1])
		}
		require.Equal(t, "hello", string(packet.Data))
	}
}

func pattern(size int) []byte {
	data := make([]byte, size)
	for i := range data {
		data[i] = byte(size + i*7 + i>>8)
	}
	return data
}

func datagramsArriveWhole(t *testing.T, p Pair, from, to net.Conn) {
	for _, size := range []int{1, 0, 100, net.MaxDatagram} {
		tries := 0
		p.Until(t, fmt.Sprintf("a datagram of %d bytes", size), func() bool {
			if tries++; tries%20 == 1 { // any one may be lost
				data := pattern(size)
				require.NoError(t, from.SendDatagram(data))
				clear(data)
			}
			packet, ok := to.Receive()
			require.False(t, packet.Reliable)
			require.True(t, bytes.Equal(pattern(len(packet.Data)), packet.Data))
			return ok && len(packet.Data) == size
		})
	}
}

func messagesKeepTheirOrder(t *testing.T, p Pair, from, to net.Conn) {
	sizes := []int{5, 0, net.MaxMessage, 1, net.MaxDatagram + 1, 0, 20_000, 4096, 4092, net.MaxMessage - 1, 3}
	for _, size := range sizes {
		data := pattern(size)
		require.NoError(t, from.SendMessage(data))
		clear(data)
	}
	for _, size := range sizes {
		packet := p.Receive(t, to)
		p.pass() // what arrives next must not overwrite it
		require.True(t, packet.Reliable)
		require.True(t, bytes.Equal(pattern(size), packet.Data), "want %d bytes, got %d", size, len(packet.Data))
	}
	_, more := to.Receive()
	assert.False(t, more)
}

func oversizeIsRefused(t *testing.T, p Pair, from, _ net.Conn) {
	assert.Equal(t, &net.TooLargeError{Size: net.MaxDatagram + 1, Limit: net.MaxDatagram}, from.SendDatagram(pattern(net.MaxDatagram+1)))
	assert.Equal(t, &net.TooLargeError{Size: net.MaxMessage + 1, Limit: net.MaxMessage}, from.SendMessage(pattern(net.MaxMessage+1)))
	p.Works(t)
}

func closeFollowsMessages(t *testing.T, p Pair, from, to net.Conn) {
	require.NoError(t, from.Err())
	for i := range 10 {
		require.NoError(t, from.SendMessage(pattern(10_000+i)))
	}
	from.Close("équipe complète")
	from.Close("the first reason stands")
	local := &net.ClosedError{Reason: "équipe complète"}
	assert.Equal(t, local, from.Err())
	assert.Equal(t, local, from.SendMessage(nil))
	assert.Equal(t, local, from.SendDatagram(nil))

	remote := &net.ClosedError{Reason: local.Reason, Remote: true}
	require.Equal(t, *remote, p.Closed(t, to))
	to.Close("too late")
	assert.Equal(t, remote, to.SendMessage(nil))
	for i := range 10 {
		packet, ok := to.Receive()
		require.True(t, ok)
		require.Len(t, packet.Data, 10_000+i)
	}
}

func longReasonIsCut(t *testing.T, p Pair, from, to net.Conn) {
	from.Close(strings.Repeat("€", net.MaxReason))
	assert.Equal(t, strings.Repeat("€", net.MaxReason/3), p.Closed(t, to).Reason)
}

func unreadMessagesClose(t *testing.T, p Pair, from, to net.Conn) {
	data := pattern(net.MaxMessage)
	p.Until(t, "a send to fail", func() bool { return from.SendMessage(data) != nil })
	assert.Contains(t, p.Closed(t, from).Reason, "unread")
	assert.Contains(t, p.Closed(t, to).Reason, "unread")
}

func unreadDatagramsDoNot(t *testing.T, p Pair, from, _ net.Conn) {
	for i := range 300 {
		require.NoError(t, from.SendDatagram(pattern(100)))
		if i%10 == 0 {
			p.pass()
		}
	}
	p.Works(t)
}

func listenerClosesItsConns(t *testing.T, p Pair) {
	assert.NotEmpty(t, p.Client.RemoteAddr())
	assert.NotEmpty(t, p.Server.RemoteAddr())
	_, more := p.Listener.Accept()
	assert.False(t, more)

	require.NoError(t, p.Listener.Close())
	require.NoError(t, p.Listener.Close())
	assert.Equal(t, &net.ClosedError{Reason: "the server is shutting down"}, p.Server.Err())
	assert.Equal(t, net.ClosedError{Reason: "the server is shutting down", Remote: true}, p.Closed(t, p.Client))
}
