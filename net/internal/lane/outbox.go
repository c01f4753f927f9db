package lane

import "sync"

// maxOutbox is the most bytes that wait to be sent. Past it, packets are dropped.
const maxOutbox = 4 << 20

// outbox sends, from a goroutine of its own, the packets that might block a tick.
type outbox struct {
	mu      sync.Mutex
	waiting batch
	stopped bool
	filled  sync.Cond
	running sync.WaitGroup
}

type batch struct {
	data    []byte
	packets []outgoing
}

type outgoing struct {
	end int
	to  path
}

func (o *outbox) start(conn conn) {
	o.filled.L = &o.mu
	o.running.Go(func() {
		for sending := (batch{}); o.swap(&sending); {
			start := 0
			for _, p := range sending.packets {
				conn.write(sending.data[start:p.end], p.to, true)
				start = p.end
			}
		}
	})
}

func (o *outbox) put(packet []byte, to path) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if b := &o.waiting; len(b.data) < maxOutbox {
		b.data = append(b.data, packet...)
		b.packets = append(b.packets, outgoing{len(b.data), to})
		o.filled.Signal()
	}
}

// swap waits for packets, and trades a batch that has been sent for them. It reports false once stopped.
func (o *outbox) swap(sent *batch) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.waiting.packets) == 0 && !o.stopped {
		o.filled.Wait()
	}
	*sent, o.waiting = o.waiting, batch{sent.data[:0], sent.packets[:0]}
	return !o.stopped
}

func (o *outbox) stop() {
	o.mu.Lock()
	o.stopped = true
	o.filled.Signal()
	o.mu.Unlock()
	o.running.Wait()
}
