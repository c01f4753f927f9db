package lane

import (
	"crypto/rand"
	"encoding/binary"
	"net"
	"net/netip"
	"sync"
	"time"
)

// Socket is a UDP socket that lanes share with QUIC. Give it to quic-go, which
// then reads only its own packets.
type Socket struct {
	*net.UDPConn
	born time.Time

	mu    sync.RWMutex
	lanes map[uint32]*Lane

	outbox outbox
	reader reader
}

// NewSocket takes over a socket. A server's is read in batches when it is busy.
func NewSocket(conn *net.UDPConn, isServer bool) *Socket {
	s := &Socket{UDPConn: conn, born: time.Now(), lanes: map[uint32]*Lane{}}
	s.outbox.start(conn)
	s.reader.start(conn, isServer)
	return s
}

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

func (s *Socket) send(packet []byte, to path) { s.outbox.put(packet, to) }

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

// ReadFrom is how quic-go reads on a system that has no batches.
func (s *Socket) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		n, from, err := s.ReadFromUDPAddrPort(p)
		if err != nil {
			return n, nil, err
		}
		if !s.take(p[:n], from, nil, s.now()) {
			return n, net.UDPAddrFromAddrPort(from), nil
		}
	}
}

// Close closes the socket, and waits for its goroutine.
func (s *Socket) Close() error {
	defer s.outbox.stop()
	return s.UDPConn.Close()
}
