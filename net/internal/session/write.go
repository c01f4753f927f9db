package session

import "time"

const (
	// batchSize is where a write stops taking on further frames.
	batchSize = 16 << 10
	// resettableSize is what a keep-alive over QUIC is padded to, with more pings.
	// A restarted server ignores a packet of up to 42 bytes, headers included, and
	// answers a larger one with a stateless reset.
	resettableSize = 24
)

func (c *Conn) writeStream(batch []byte) {
	for last := false; !last; batch = batch[:0] {
		batch, last = c.fill(batch)
		if len(batch) == 0 {
			if !c.sleep(c.wakeStream) {
				return
			}
		} else if _, err := c.carrier.Stream.Write(batch); err != nil {
			// The reader may yet find the peer's reason.
			c.pause(linger)
			c.abort()
			return
		}
	}
}

// fill appends the frames that are ready, and reports whether the last was the
// farewell.
func (c *Conn) fill(batch []byte) (_ []byte, last bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now, out, shared := c.now(), &c.out, c.carrier.Datagrams == nil
	if c.pongOwed && c.err == nil {
		c.pongOwed = false
		batch = appendFrame(batch, kindPong, nil)
	}
	for ; c.empties > 0; c.empties-- {
		batch = appendFrame(batch, kindDatagram, nil)
	}
	c.dropStale(now)
	for len(batch) < batchSize {
		if shared && out.datagrams.Earlier(&out.messages) && !c.probe.backedUp(now) {
			data := out.datagrams.Pop()
			c.probe.wrote(now, headerSize+len(data))
			batch = appendFrame(batch, kindDatagram, data)
		} else if out.messages.Len() > 0 {
			batch = appendFrame(batch, kindMessage, out.messages.Pop())
		} else {
			break
		}
	}
	if c.err == nil && c.probe.launch(now) {
		batch = appendFrame(batch, kindPing, nil)
		for !shared && len(batch) < resettableSize {
			batch = appendFrame(batch, kindPing, nil)
		}
	}
	if c.farewell != nil && out.messages.Len() == 0 {
		return append(batch, c.farewell...), true
	}
	return batch, false
}

// writeDatagrams has a goroutine to itself, as sending blocks under congestion.
func (c *Conn) writeDatagrams() {
	for c.sleep(c.wakeDatagrams) {
		for data, ok := c.nextDatagram(); ok; data, ok = c.nextDatagram() {
			_ = c.carrier.Datagrams.SendDatagram(data) // one that cannot be sent is lost
		}
	}
}

func (c *Conn) nextDatagram() ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropStale(c.now())
	if c.out.datagrams.Len() == 0 {
		return nil, false
	}
	return c.out.datagrams.Pop(), true
}

func (c *Conn) dropStale(now time.Duration) {
	for q := &c.out.datagrams; q.Len() > 0 && now-q.At(0).Time > StaleAfter; {
		q.Drop()
	}
}

// sleep reports false once the connection is aborted.
func (c *Conn) sleep(alarm <-chan struct{}) bool {
	select {
	case <-alarm:
		return true
	case <-c.alive.Done():
		return false
	}
}
