package lane

import (
	"net"
	"net/netip"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

// plainConn is a socket that is read packet by packet, as each comes.
type plainConn struct {
	*net.UDPConn
	socket  *Socket
	batches *ipv4.PacketConn
}

func newPlainConn(s *Socket, udp *net.UDPConn) *plainConn {
	return &plainConn{UDPConn: udp, socket: s, batches: ipv4.NewPacketConn(udp)}
}

// ReadBatch is how quic-go reads on Unix.
func (c *plainConn) ReadBatch(into []ipv4.Message, flags int) (int, error) {
	for m := &into[0]; ; {
		if _, err := c.batches.ReadBatch(into[:1], flags); err != nil {
			return 0, err
		}
		from, ok := m.Addr.(*net.UDPAddr)
		if ok && !c.socket.take(m.Buffers[0][:m.N], from.AddrPort(), m.OOB[:m.NN], c.socket.now()) {
			return 1, nil
		}
	}
}

// ReadFrom is how it reads on Windows.
func (c *plainConn) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		n, from, err := c.ReadFromUDPAddrPort(p)
		if err != nil {
			return n, nil, err
		}
		if !c.socket.take(p[:n], from, nil, c.socket.now()) {
			return n, net.UDPAddrFromAddrPort(from), nil
		}
	}
}

func (c *plainConn) write(packet []byte, to path, mayWait bool) bool {
	if mayWait {
		_, _, _ = c.WriteMsgUDPAddrPort(packet, to.source, to.addr) // one that cannot be sent is lost
	}
	return mayWait
}

func (c *plainConn) poll() {}

// sourceFor returns the control message that answers a packet from the address
// that it came to. It is nil on a socket that has only one.
func sourceFor(from netip.AddrPort, control []byte) []byte {
	var v4 ipv4.ControlMessage
	var v6 ipv6.ControlMessage
	switch {
	case from.Addr().Unmap().Is4() && v4.Parse(control) == nil && v4.Dst != nil:
		return (&ipv4.ControlMessage{Src: v4.Dst}).Marshal()
	case v6.Parse(control) == nil && v6.Dst != nil:
		return (&ipv6.ControlMessage{Src: v6.Dst}).Marshal()
	}
	return nil
}
