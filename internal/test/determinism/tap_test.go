package determinism

import (
	"hash"

	"github.com/surefoot-go/surefoot/net"
)

// tappedListener adds all that passes over its connections to a digest.
type tappedListener struct {
	net.Listener
	digest hash.Hash
}

func (l tappedListener) Accept() (net.Conn, bool) {
	conn, ok := l.Listener.Accept()
	return tappedConn{conn, l.digest}, ok
}

type tappedConn struct {
	net.Conn
	digest hash.Hash
}

func (c tappedConn) SendDatagram(data []byte) error {
	c.digest.Write(data)
	return c.Conn.SendDatagram(data)
}

func (c tappedConn) SendMessage(data []byte) error {
	c.digest.Write(data)
	return c.Conn.SendMessage(data)
}

func (c tappedConn) Receive() (net.Packet, bool) {
	packet, ok := c.Conn.Receive()
	c.digest.Write(packet.Data)
	return packet, ok
}
