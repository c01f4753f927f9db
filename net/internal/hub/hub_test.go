package hub

import (
	"fmt"
	stdnet "net"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/session"
)

func TestOrigins(t *testing.T) {
	for _, c := range []struct {
		patterns     []string
		origin, host string
		want         bool
	}{
		{nil, "", "game.example:4433", true},
		{nil, "http://Game.example:4433", "game.example:4433", true},
		{nil, "https://game.example", "game.example:443", true},
		{nil, "http://[::1]:4433", "[::1]:4433", true},
		{nil, "http://localhost:4433", "127.0.0.1:4433", true},
		{nil, "http://localhost:4433", "game.example:4433", false},
		{nil, "http://game.example:8080", "game.example:4433", false},
		{nil, "https://game.example.other.example", "game.example", false},
		{nil, "null", "game.example", false},
		{[]string{"*"}, "null", "game.example", true},
		{[]string{" HTTPS://cdn.example:443/ "}, "https://cdn.example", "game.example", true},
		{[]string{"https://cdn.example"}, "http://cdn.example", "game.example", false},
		{[]string{"https://cdn.example"}, "https://cdn-example", "game.example", false},
		{[]string{"https://*.cdn.example"}, "https://eu.cdn.example", "game.example", true},
		{[]string{"https://*.cdn.example"}, "https://eu.cdn.example.other.example", "game.example", false},
		{[]string{"http://localhost:*"}, "http://localhost:5173", "game.example", true},
		{[]string{"http://localhost:*"}, "http://localhost", "game.example", true},
		{[]string{"http://localhost:*"}, "http://localhost.other.example", "game.example", false},
	} {
		allowed, err := parseOrigins(c.patterns)
		require.NoError(t, err)
		assert.Equal(t, c.want, allowed.allow(c.origin, c.host), "%+v", c)
	}
}

// offer joins an in-memory client that bears the given address.
func offer(t *testing.T, h *Hub, remote string) (*session.Conn, error) {
	near, far := stdnet.Pipe()
	h.Offer(session.Carrier{Stream: near, Abort: func() { near.Close() }, RemoteAddr: remote}, "", "")
	return session.Join(t.Context(), session.Carrier{Stream: far, Abort: func() { far.Close() }})
}

func TestTheDefaultLimitPerAddressSparesLoopback(t *testing.T) {
	for format, want := range map[string]int{
		"127.0.0.1:%d": 250, "[::1]:%d": 250, "192.0.2.%d:1": 250, "192.0.2.%d": 250, "[2001:db8:%d::1]:1": 250,
		"192.0.2.1:%d": 32, "[::ffff:192.0.2.1]:%d": 32, "[2001:db8::%d]:1": 32,
	} {
		synctest.Test(t, func(t *testing.T) {
			h, err := New(net.Limits{}, nil)
			require.NoError(t, err)
			joined := 0
			for i := range 250 {
				if _, err := offer(t, h, fmt.Sprintf(format, i)); err == nil {
					joined++
				}
			}
			assert.Equal(t, want, joined, format)
			h.Close()
			assert.Empty(t, h.conns.bySource)
		})
	}
}

func TestConnectionsThatNobodyAcceptsDoNotPileUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h, err := New(net.Limits{MaxConns: 4}, nil)
		require.NoError(t, err)
		defer h.Close()
		for range 100 {
			conn, err := offer(t, h, "127.0.0.1:1")
			require.NoError(t, err)
			conn.Close("")
			synctest.Wait()
		}
		assert.LessOrEqual(t, len(h.waiting), 4)
	})
}

func TestSocketsAreBounded(t *testing.T) {
	h, err := New(net.Limits{MaxConns: 100}, nil)
	require.NoError(t, err)
	var releases []func()
	fill := func(remote string) int {
		for release, ok := h.AdmitSocket(remote); ok; release, ok = h.AdmitSocket(remote) {
			releases = append(releases, release)
		}
		return len(releases)
	}
	assert.Equal(t, 2*32+spareSockets, fill("192.0.2.1:1"))
	assert.Equal(t, 2*100+spareSockets, fill("192.0.2.2:1"))
	for _, release := range releases {
		release()
	}
	assert.Empty(t, h.sockets.bySource)
}
