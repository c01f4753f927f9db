package lane

import (
	"errors"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"

	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// quic-go's goroutine reads a server's socket. When that is busy it pauses between
// batches, and the game's own goroutine reads what has come as each tick begins.

const (
	// A socket is busy at busyPackets in a busyWindow.
	busyPackets = 50
	busyWindow  = 50 * time.Millisecond
	// A pause delays QUIC's packets alone. It is short while any client's moves come
	// that way. The long one outlasts a tick, so a game that ticks never lets it end.
	longPause, shortPause = 20 * time.Millisecond, 2 * time.Millisecond
	// No pause may fill over half the kernel's buffer, of which a small packet takes about so much.
	bufferPerPacket = 1024
	// pollEvery keeps a tick's many connections from each making a system call.
	pollEvery = time.Millisecond
	// A flood must not hold up a tick, which reads at most pollBatches, and holds at most maxHeld for QUIC.
	pollBatches, maxHeld = 128, 1024
)

type reader struct {
	// pausing says that quic-go's goroutine is not reading, and readAt is when anyone last did.
	pausing atomic.Bool
	readAt  atomic.Int64
	// timer ends a pause, and alarm ends it early.
	timer *time.Timer
	alarm chan struct{}

	// mu is held while the socket is read, and guards the rest.
	mu    sync.Mutex
	inbox inbox
	// held are QUIC's packets, from next on. Each has its bytes and then its control messages in heldData.
	held     []heldPacket
	heldData []byte
	next     int
	// drained says that the last read left nothing behind.
	drained bool
	pause   time.Duration
	// These count packets since a time.
	since     time.Duration
	all, quic int
}

type heldPacket struct {
	start, controlAt, end int
	from                  *net.UDPAddr
}

func (r *reader) start() {
	r.alarm = make(chan struct{}, 1)
	r.timer = time.NewTimer(0)
}

func (r *reader) wake() {
	select {
	case r.alarm <- struct{}{}:
	default:
	}
}

// ReadBatch waits for at least one of QUIC's packets.
func (c *serverConn) ReadBatch(into []ipv4.Message, _ int) (int, error) {
	r := &c.reader
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.held) == 0 {
		if c.stopped.Load() {
			return 0, os.ErrDeadlineExceeded
		}
		if wait := time.Duration(r.readAt.Load()) + r.pause - c.socket.now(); r.drained && wait > 0 {
			r.sleep(wait)
		} else if err := c.read(true); err != nil {
			return 0, err
		}
	}
	n := min(len(into), len(r.held)-r.next)
	for i, held := range r.held[r.next:][:n] {
		into[i].N = copy(into[i].Buffers[0], r.heldData[held.start:held.controlAt])
		into[i].NN = copy(into[i].OOB, r.heldData[held.controlAt:held.end])
		into[i].Addr = held.from
	}
	r.next += n
	if r.next == len(r.held) {
		r.held = r.held[:0]
		r.heldData = r.heldData[:0]
		r.next = 0
	}
	return n, nil
}

func (r *reader) sleep(d time.Duration) {
	r.timer.Reset(d)
	r.pausing.Store(true)
	r.mu.Unlock()
	select {
	case <-r.timer.C:
	case <-r.alarm:
	}
	r.mu.Lock()
	r.pausing.Store(false)
}

// poll reads all that has come during a pause, and makes the pause start again.
func (c *serverConn) poll() {
	r := &c.reader
	if !r.pausing.Load() || c.socket.now()-time.Duration(r.readAt.Load()) < pollEvery || !r.mu.TryLock() {
		return
	}
	defer r.mu.Unlock()
	for range pollBatches {
		if len(r.held) >= maxHeld || c.read(false) != nil || r.drained {
			break
		}
	}
	if len(r.held) > 0 || !r.drained {
		r.wake()
	} else {
		r.timer.Reset(r.pause)
	}
}

// read reads one batch. It hands the lanes their packets, and holds QUIC's.
func (c *serverConn) read(mayWait bool) error {
	r := &c.reader
	n, err := c.receive(&r.inbox, mayWait)
	now := c.socket.now()
	r.readAt.Store(int64(now))
	r.drained = err == nil && n < batchSize || errors.Is(err, unix.EAGAIN)
	c.setPause(now)
	r.all += n
	c.prefetchLanes(n)
	for i := range n {
		packet, control, from := r.inbox.at(i)
		if len(packet) == 0 || c.socket.take(packet, from, control, now) {
			continue
		}
		start := len(r.heldData)
		r.heldData = append(append(r.heldData, packet...), control...)
		r.held = append(r.held, heldPacket{start, start + len(packet), len(r.heldData), net.UDPAddrFromAddrPort(from)})
		r.quic++
	}
	return err
}

// prefetchLanes prefetches the lanes of a batch. Between ticks they have left the processor's cache.
func (c *serverConn) prefetchLanes(count int) {
	s := c.socket
	s.mu.RLock()
	defer s.mu.RUnlock()
	for i := range count {
		packet, _, _ := c.reader.inbox.at(i)
		if id, ok := idOf(packet); ok {
			prefetch.Value(s.lanes[id])
		}
	}
}

// setPause sets the pause by the last window's traffic, once that is over.
func (c *serverConn) setPause(now time.Duration) {
	r := &c.reader
	length := now - r.since
	if length < busyWindow {
		return
	}
	switch busy := int(busyPackets * length / busyWindow); {
	case r.all < busy:
		r.pause = 0
	case r.quic >= busy/2 || c.socket.laneless.Load() > 0:
		r.pause = min(shortPause, c.timeToHalfFill(r.all, length))
	default:
		r.pause = min(longPause, c.timeToHalfFill(r.all, length))
	}
	r.since = now
	r.all = 0
	r.quic = 0
}

func (c *serverConn) timeToHalfFill(packets int, in time.Duration) time.Duration {
	return in * time.Duration(c.bufferSize()/2/bufferPerPacket) / time.Duration(packets)
}
