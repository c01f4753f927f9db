package record

import "github.com/surefoot-go/surefoot/net"

// playedConn answers each call as the recorded connection did.
type playedConn struct {
	sender
	player *Player
	addr   string
	err    error
}

func (c *playedConn) ask(of call) (entry, bool) {
	c.player.workers.Lock()
	defer c.player.workers.Unlock()
	return c.player.script.ask(c.id, of)
}

func (c *playedConn) SendDatagram(data []byte) error { return c.send(datagram, data) }

func (c *playedConn) SendMessage(data []byte) error { return c.send(message, data) }

func (c *playedConn) send(what kind, data []byte) error {
	c.player.digests.add(&c.sender, what, data)
	return c.failure(sendCall)
}

func (c *playedConn) failure(of call) error {
	if e, ok := c.ask(of); ok {
		return decodeError(e.data)
	}
	return nil
}

func (c *playedConn) Receive() (net.Packet, bool) {
	e, ok := c.ask(receiveCall)
	return net.Packet{Data: e.data, Reliable: e.kind == message}, ok
}

func (c *playedConn) Close(reason string) {
	c.player.digests.add(&c.sender, closed, []byte(reason))
}

func (c *playedConn) Err() error {
	if c.err == nil {
		c.err = c.failure(errCall)
	}
	return c.err
}

func (c *playedConn) RemoteAddr() string { return c.addr }
