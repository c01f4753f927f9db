//go:build !js

package transport_test

import (
	stdnet "net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/net/transport"
)

// relay stands between one client and a listener, as a network that can fail.
type relay struct {
	address          string
	dropUDP, holdTCP atomic.Bool
	// mtu is the largest IP packet that gets through over UDP, unless it is 0.
	mtu atomic.Int64

	inside  *stdnet.UDPConn
	outside atomic.Pointer[stdnet.UDPConn]
	client  atomic.Pointer[stdnet.UDPAddr]
}

func newRelay(t *testing.T, listener *transport.Listener) *relay {
	tcp, udp, err := transport.Bind("127.0.0.1:0")
	require.NoError(t, err)
	target, err := stdnet.ResolveUDPAddr("udp", listener.Bound())
	require.NoError(t, err)
	r := &relay{inside: udp, address: strings.Replace(listener.Address(), listener.Bound(), tcp.Addr().String(), 1)}
	var running sync.WaitGroup
	t.Cleanup(func() {
		tcp.Close()
		udp.Close()
		running.Wait()
	})

	r.rebind(t)
	running.Go(func() {
		for buf := make([]byte, 2048); ; {
			n, from, err := udp.ReadFromUDP(buf)
			if err != nil {
				return
			}
			r.client.Store(from)
			if r.passes(n) {
				_, _ = r.outside.Load().WriteToUDP(buf[:n], target)
			}
		}
	})
	pipe := func(from, to stdnet.Conn) {
		defer to.Close()
		for buf := make([]byte, 4096); ; {
			n, err := from.Read(buf)
			for r.holdTCP.Load() && t.Context().Err() == nil {
				time.Sleep(time.Millisecond)
			}
			if _, failed := to.Write(buf[:n]); err != nil || failed != nil {
				return
			}
		}
	}
	running.Go(func() {
		var open []stdnet.Conn
		for client, err := tcp.Accept(); err == nil; client, err = tcp.Accept() {
			open = append(open, client)
			if server, err := stdnet.Dial("tcp", listener.Bound()); err == nil {
				running.Go(func() { pipe(client, server) })
				running.Go(func() { pipe(server, client) })
			}
		}
		for _, client := range open {
			client.Close()
		}
	})
	return r
}

func (r *relay) cut() {
	r.dropUDP.Store(true)
	r.holdTCP.Store(true)
}

func (r *relay) passes(payload int) bool {
	const ipv6AndUDPHeaders = 48
	mtu := int(r.mtu.Load())
	return !r.dropUDP.Load() && (mtu == 0 || payload+ipv6AndUDPHeaders <= mtu)
}

// rebind gives the client a new port as the server sees it, as a NAT may. What
// is sent to the old one is lost.
func (r *relay) rebind(t *testing.T) {
	outside, err := stdnet.ListenUDP("udp", &stdnet.UDPAddr{IP: stdnet.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	r.outside.Store(outside)
	var running sync.WaitGroup
	t.Cleanup(func() {
		outside.Close()
		running.Wait()
	})
	running.Go(func() {
		for buf := make([]byte, 2048); ; {
			n, err := outside.Read(buf)
			if err != nil {
				return
			}
			if r.outside.Load() == outside && r.passes(n) {
				_, _ = r.inside.WriteToUDP(buf[:n], r.client.Load())
			}
		}
	})
}
