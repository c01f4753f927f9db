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
}

func newRelay(t *testing.T, listener *transport.Listener) *relay {
	tcp, udp, err := transport.Bind("127.0.0.1:0")
	require.NoError(t, err)
	target, err := stdnet.ResolveUDPAddr("udp", listener.Bound())
	require.NoError(t, err)
	r := &relay{address: strings.Replace(listener.Address(), listener.Bound(), tcp.Addr().String(), 1)}
	var running sync.WaitGroup
	t.Cleanup(func() {
		tcp.Close()
		udp.Close()
		running.Wait()
	})

	running.Go(func() {
		var client *stdnet.UDPAddr
		for buf := make([]byte, 2048); ; {
			n, from, err := udp.ReadFromUDP(buf)
			if err != nil {
				return
			}
			to := client
			if from.Port != target.Port {
				client, to = from, target
			}
			if !r.dropUDP.Load() {
				_, _ = udp.WriteToUDP(buf[:n], to)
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
