package hub

import (
	"cmp"
	"net/netip"
)

// census counts connections in all, and by where they come from.
type census struct {
	total    int
	bySource map[netip.Addr]int
}

// source is the IPv4 address or IPv6 /64 of host:port: one customer of an ISP
// has a whole /64. It is the zero Addr for a peer that is not on IP.
func source(remote string) netip.Addr {
	addrPort, err := netip.ParseAddrPort(remote)
	addr := addrPort.Addr()
	if err != nil {
		addr, _ = netip.ParseAddr(remote) // as proxy middleware leaves it
	}
	if addr = addr.Unmap(); addr.Is6() && !addr.IsLoopback() {
		return netip.PrefixFrom(addr, 64).Masked().Addr()
	}
	return addr
}

func (c *census) add(from netip.Addr, n int) {
	if c.bySource == nil {
		c.bySource = map[netip.Addr]int{}
	}
	c.total += n
	if c.bySource[from] += n; c.bySource[from] == 0 {
		delete(c.bySource, from)
	}
}

func (h *Hub) limitFor(from netip.Addr) int {
	if from.IsLoopback() || !from.IsValid() {
		return cmp.Or(h.Limits.MaxConnsPerAddr, h.Limits.MaxConns)
	}
	return cmp.Or(h.Limits.MaxConnsPerAddr, defaultPerAddr)
}

// spareSockets lets pages load, and refusals be heard, under the smallest limits.
const spareSockets = 256

// AdmitSocket counts a TCP or QUIC connection from its first packet, whatever
// it turns out to be for. Past twice the limits, plus spareSockets, the caller
// must drop it unanswered. Otherwise it calls release once, when it has ended.
func (h *Hub) AdmitSocket(remote string) (release func(), ok bool) {
	from := source(remote)
	h.mu.Lock()
	defer h.mu.Unlock()
	if (h.sockets.total-spareSockets)/2 >= h.Limits.MaxConns || (h.sockets.bySource[from]-spareSockets)/2 >= h.limitFor(from) {
		return nil, false
	}
	h.sockets.add(from, 1)
	return func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.sockets.add(from, -1)
	}, true
}
