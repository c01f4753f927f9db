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
	// dropLane drops all but QUIC, as a strict firewall may. onLane counts the other packets of data that pass.
	dropLane atomic.Bool
	onLane   atomic.Int64
	// mtu is the largest IP packet that gets through over UDP, unless it is 0.
	mtu atomic.Int64

	inside  *stdnet.UDPConn
	target  *stdnet.UDPAddr
	outside atomic.Pointer[stdnet.UDPConn]
	client  atomic.Pointer[stdnet.UDPAddr]
}

func newRelay(t *testing.T, listener *transport.Listener) *relay {
	return newRelayTo(t, listener, listener.Bound())
}

// newRelayTo reaches the listener over UDP by one of its addresses. As a NAT does, it takes answers only from that.
func newRelayTo(t *testing.T, listener *transport.Listener, udpAddress string) *relay {
	tcp, udp, err := transport.Bind("127.0.0.1:0")
	require.NoError(t, err)
	target, err := stdnet.ResolveUDPAddr("udp", udpAddress)
	require.NoError(t, err)
	r := &relay{inside: udp, target: target, address: strings.Replace(listener.Address(), listener.Bound(), tcp.Addr().String(), 1)}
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
			if r.passes(buf[:n]) {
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

func (r *relay) passes(packet []byte) bool {
	const ipv6AndUDPHeaders, quicBit, laneData = 48, 0x40, 1
	mtu := int(r.mtu.Load())
	if r.dropUDP.Load() || mtu != 0 && len(packet)+ipv6AndUDPHeaders > mtu || packet[0]&quicBit == 0 && r.dropLane.Load() {
		return false
	}
	if packet[0] == laneData {
		r.onLane.Add(1)
	}
	return true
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
			n, from, err := outside.ReadFromUDP(buf)
			if err != nil {
				return
			}
			if r.outside.Load() == outside && from.IP.Equal(r.target.IP) && r.passes(buf[:n]) {
				_, _ = r.inside.WriteToUDP(buf[:n], r.client.Load())
			}
		}
	})
}
