package record

import "github.com/surefoot-go/surefoot/net"

// recordedConn passes calls on to a connection, and records its answers.
type recordedConn struct {
	sender
	recorder *Recorder
	conn     net.Conn
	addr     string
	err      error
	// quiet counts the calls that gave nothing in the tick numbered quietIn.
	quiet   [callKinds]uint64
	quietIn int64
}

func (c *recordedConn) quietCalls(of call) *uint64 {
	if c.quietIn != c.recorder.ticks {
		c.quiet, c.quietIn = [callKinds]uint64{}, c.recorder.ticks
	}
	return &c.quiet[of]
}

func (c *recordedConn) answer(what kind, data []byte) {
	quiet := c.quietCalls(kinds[what].answers)
	c.recorder.workers.Lock()
	defer c.recorder.workers.Unlock()
	c.recorder.add(entry{kind: what, conn: c.id, quiet: *quiet, data: data})
	*quiet = 0
}

func (c *recordedConn) SendDatagram(data []byte) error {
	return c.sent(datagram, data, c.conn.SendDatagram(data))
}

func (c *recordedConn) SendMessage(data []byte) error {
	return c.sent(message, data, c.conn.SendMessage(data))
}

func (c *recordedConn) sent(what kind, data []byte, err error) error {
	c.recorder.digests.add(&c.sender, what, data)
	if err != nil {
		c.answer(sendFailed, encodeError(err))
	} else {
		*c.quietCalls(sendCall)++
	}
	return err
}

func (c *recordedConn) Receive() (net.Packet, bool) {
	packet, ok := c.conn.Receive()
	switch {
	case !ok:
		*c.quietCalls(receiveCall)++
	case packet.Reliable:
		c.answer(message, packet.Data)
	default:
		c.answer(datagram, packet.Data)
	}
	return packet, ok
}

func (c *recordedConn) Close(reason string) {
	c.recorder.digests.add(&c.sender, closed, []byte(reason))
	c.conn.Close(reason)
}

func (c *recordedConn) Err() error {
	if c.err == nil {
		if c.err = c.conn.Err(); c.err != nil {
			c.answer(closed, encodeError(c.err))
		} else {
			*c.quietCalls(errCall)++
		}
	}
	return c.err
}

// RemoteAddr keeps to the first address, as a replay will.
func (c *recordedConn) RemoteAddr() string { return c.addr }
