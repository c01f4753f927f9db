//go:build !js

package transport

import (
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// stallChecks is how often a blocked write is tried again before it fails. The
// kernel wakes a writer only once much of its buffer is free, so a slow reader's
// progress shows only on a new try.
const stallChecks = 4

// socket is a TCP connection that counts against the hub's limits, and ends when
// its peer takes no byte for too long. An http.Server's WriteTimeout would also
// cut off a slow download, or a response that streams.
type socket struct {
	net.Conn
	release  func()
	patience time.Duration
	hijacked atomic.Bool

	mu sync.Mutex
	// deadline is the one for writes that the socket's user has set, or zero.
	deadline time.Time
}

// exemptHijacked leaves a WebSocket, say, to its own timeouts.
func exemptHijacked(conn net.Conn, state http.ConnState) {
	if state != http.StateHijacked {
		return
	}
	if wrapper, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = wrapper.NetConn()
	}
	if s, ok := conn.(*socket); ok {
		s.hijacked.Store(true)
		_ = s.SetWriteDeadline(time.Time{}) // if it is closed, the next write says so
	}
}

func (s *socket) Write(p []byte) (written int, err error) {
	if s.hijacked.Load() {
		return s.Conn.Write(p)
	}
	for stalls := 0; stalls < stallChecks; {
		last := s.scheduleCheck()
		var n int
		n, err = s.Conn.Write(p[written:])
		written += n
		if last || !errors.Is(err, os.ErrDeadlineExceeded) {
			return written, err
		}
		stalls++
		if n > 0 {
			stalls = 0
		}
	}
	if tcp, ok := s.Conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // or the kernel would go on holding what is unsent
	}
	return written, errors.Join(err, s.Close())
}

// scheduleCheck bounds the next write, and reports whether the user's own deadline comes first.
func (s *socket) scheduleCheck() (last bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	check := time.Now().Add(s.patience / stallChecks)
	last = !s.deadline.IsZero() && s.deadline.Before(check)
	if last {
		check = s.deadline
	}
	_ = s.Conn.SetWriteDeadline(check) // if it is closed, the write says so
	return last
}

func (s *socket) SetWriteDeadline(t time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deadline = t
	return s.Conn.SetWriteDeadline(t)
}

func (s *socket) SetDeadline(t time.Time) error {
	return errors.Join(s.SetReadDeadline(t), s.SetWriteDeadline(t))
}

func (s *socket) Close() error {
	s.release()
	return s.Conn.Close()
}
