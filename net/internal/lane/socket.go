package lane

import (
	"crypto/rand"
	"encoding/binary"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

// Socket is a UDP socket that lanes share with QUIC.
type Socket struct {
	conn conn
	born time.Time
	// laneless counts the clients whose datagrams all come by QUIC.
	laneless atomic.Int64
	outbox   outbox

	mu    sync.RWMutex
	lanes map[uint32]*Lane
}

// conn is the system's socket. Whatever reads from it gets only QUIC's packets.
type conn interface {
	net.PacketConn
	// write sends a packet. Unless it may wait, it reports false if it would have to.
	write(packet []byte, to path, mayWait bool) bool
	poll()
}

func newSocket() *Socket { return &Socket{born: time.Now(), lanes: map[uint32]*Lane{}} }

// ForClient takes over a client's socket.
func ForClient(udp *net.UDPConn) *Socket {
	s := newSocket()
	s.conn = newPlainConn(s, udp)
	s.outbox.start(s.conn)
	return s
}

// ForServer takes over a server's socket, and closes it on an error.
func ForServer(udp *net.UDPConn) (*Socket, error) {
	s := newSocket()
	var err error
	if s.conn, err = newServerConn(s, udp); err != nil {
		return nil, err
	}
	s.outbox.start(s.conn)
	return s, nil
}

// QUIC returns the socket as quic-go is to use it.
func (s *Socket) QUIC() net.PacketConn { return s.conn }

// CountLaneless adds to the count of clients that have no lane. While there are any, QUIC's packets are read promptly.
func (s *Socket) CountLaneless(change int64) { s.laneless.Add(change) }

// Accept makes the server's end of a lane, from SecretSize bytes of its connection's.
func (s *Socket) Accept(secret []byte) (*Lane, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var id [4]byte
	for taken := true; taken; taken = s.lanes[binary.BigEndian.Uint32(id[:])] != nil {
		_, _ = rand.Read(id[:]) // it never fails
	}
	return s.add(binary.BigEndian.Uint32(id[:]), secret, netip.AddrPort{})
}

// Join makes the client's end.
func (s *Socket) Join(id uint32, secret []byte, server netip.AddrPort) (*Lane, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.add(id, secret, netip.AddrPortFrom(server.Addr().Unmap(), server.Port()))
}

func (s *Socket) add(id uint32, secret []byte, server netip.AddrPort) (*Lane, error) {
	l, err := newLane(s, id, secret, server)
	if err == nil {
		s.lanes[id] = l
	}
	return l, err
}

func (s *Socket) remove(id uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.lanes, id)
}

func (s *Socket) now() time.Duration { return time.Since(s.born) }

func (s *Socket) poll() { s.conn.poll() }

func (s *Socket) send(packet []byte, to path) {
	if !s.conn.write(packet, to, false) {
		s.outbox.put(packet, to)
	}
}

// take hands a packet to its lane, if there is one. It reports false for a packet that is QUIC's.
func (s *Socket) take(packet []byte, from netip.AddrPort, control []byte, now time.Duration) bool {
	id, ok := idOf(packet)
	if !ok {
		return false
	}
	s.mu.RLock()
	l := s.lanes[id]
	s.mu.RUnlock()
	if l != nil {
		l.receive(packet, from, control, now)
	}
	return true
}

// Close closes the socket, and waits for its goroutine.
func (s *Socket) Close() error {
	defer s.outbox.stop()
	return s.conn.Close()
}
