package lane

import (
	"errors"
	"net"
	"net/netip"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

// Waking a goroutine costs more than reading a packet. So a busy server's reader
// pauses between batches, and the game's own goroutine reads what has come since.

const (
	// A server reads so many packets at once.
	batchSize = 32
	// The sizes are quic-go's own.
	packetSize  = 1500
	controlSize = 128

	// A socket is busy at busyPackets in a busyWindow.
	busyPackets = 50
	busyWindow  = 50 * time.Millisecond
	// A pause delays QUIC's packets alone. It is shortPause while those are many, and
	// never so long that more than pausePackets gather in the kernel's buffer.
	longPause, shortPause = 8 * time.Millisecond, 2 * time.Millisecond
	pausePackets          = 64
	// pollEvery keeps a tick's many connections from each making a system call.
	pollEvery = time.Millisecond
	// maxHeld is the most of QUIC's packets that the game's goroutine reads on its behalf.
	maxHeld = 1024
)

type reader struct {
	conn     *ipv4.PacketConn
	isServer bool
	// pausing says that quic-go's goroutine is not reading, and readAt is when anyone last did.
	pausing atomic.Bool
	readAt  atomic.Int64
	// alarm ends a pause early.
	alarm chan struct{}
	timer *time.Timer

	// mu is held while the socket is read, and guards the rest.
	mu    sync.Mutex
	batch []ipv4.Message
	// held are QUIC's packets, from next up to count. Those after are spare memory.
	held        []ipv4.Message
	next, count int
	// drained says that the last read left nothing behind.
	drained bool
	traffic traffic
}

// traffic counts packets, to set the pause.
type traffic struct {
	since     time.Duration
	all, quic int
	pause     time.Duration
}

func (t *traffic) roll(now time.Duration) {
	length := now - t.since
	if length < busyWindow {
		return
	}
	busy := int(busyPackets * length / busyWindow)
	pause := time.Duration(0)
	switch {
	case t.quic >= busy/2 && t.all >= busy:
		pause = shortPause
	case t.all >= busy:
		pause = longPause
	}
	*t = traffic{since: now, pause: min(pause, length*pausePackets/time.Duration(max(t.all, 1)))}
}

func newMessage() ipv4.Message {
	return ipv4.Message{Buffers: [][]byte{make([]byte, packetSize)}, OOB: make([]byte, controlSize)}
}

func (r *reader) start(conn *net.UDPConn, isServer bool) {
	r.conn = ipv4.NewPacketConn(conn)
	r.isServer = isServer
	r.alarm = make(chan struct{}, 1)
	r.timer = time.NewTimer(0)
	for len(r.batch) < 4 || isServer && len(r.batch) < batchSize {
		r.batch = append(r.batch, newMessage())
	}
}

// ReadBatch is how quic-go reads where the system allows. It waits for at least one of QUIC's packets.
func (s *Socket) ReadBatch(into []ipv4.Message, _ int) (int, error) {
	r := &s.reader
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.count == 0 {
		if wait := time.Duration(r.readAt.Load()) + r.traffic.pause - s.now(); r.isServer && r.drained && wait > 0 {
			r.pause(wait)
		} else if err := s.read(0); err != nil {
			return 0, err
		}
	}
	n := min(len(into), r.count-r.next)
	for i := range n {
		held, to := &r.held[r.next+i], &into[i]
		to.N = copy(to.Buffers[0], held.Buffers[0][:held.N])
		to.NN = copy(to.OOB, held.OOB[:held.NN])
		to.Flags = held.Flags
		to.Addr = held.Addr
	}
	r.next += n
	if r.next == r.count {
		r.next = 0
		r.count = 0
	}
	return n, nil
}

func (r *reader) pause(d time.Duration) {
	r.pausing.Store(true)
	r.mu.Unlock()
	r.timer.Reset(d)
	select {
	case <-r.timer.C:
	case <-r.alarm:
	}
	r.mu.Lock()
	r.pausing.Store(false)
}

// poll reads all that has come during a pause.
func (s *Socket) poll() {
	r := &s.reader
	if !r.pausing.Load() || s.now()-time.Duration(r.readAt.Load()) < pollEvery || !r.mu.TryLock() {
		return
	}
	defer r.mu.Unlock()
	// A flood must not hold up the tick.
	for range maxHeld / batchSize {
		if s.read(dontWait) != nil || r.drained || r.count >= maxHeld {
			break
		}
	}
	if r.count > 0 || !r.drained {
		select {
		case r.alarm <- struct{}{}:
		default:
		}
	}
}

// read reads one batch. It hands the lanes their packets, and holds QUIC's.
func (s *Socket) read(flags int) error {
	r := &s.reader
	n, err := r.conn.ReadBatch(r.batch, flags)
	now := s.now()
	r.readAt.Store(int64(now))
	if err != nil {
		r.drained = errors.Is(err, syscall.EAGAIN)
		return err
	}
	r.drained = n < batchOnThisSystem(len(r.batch))
	r.traffic.roll(now)
	r.traffic.all += n
	for i := range r.batch[:n] {
		m := &r.batch[i]
		if from, ok := m.Addr.(*net.UDPAddr); !ok || s.take(m.Buffers[0][:m.N], from.AddrPort(), m.OOB[:m.NN], now) {
			continue
		}
		if r.count == len(r.held) {
			r.held = append(r.held, newMessage())
		}
		r.held[r.count], *m = *m, r.held[r.count]
		r.count++
		r.traffic.quic++
	}
	return nil
}

// batchOnThisSystem returns how many of so many packets one call can read. Where
// that is one, no read shows that the socket is empty, so the reader never pauses.
func batchOnThisSystem(size int) int {
	if runtime.GOOS != "linux" {
		return 1
	}
	return size
}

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
