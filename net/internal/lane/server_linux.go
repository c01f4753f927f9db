package lane

import (
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// serverConn is a socket that Go's poller does not know. The poller would wake a
// thread for every packet, whether or not any goroutine wanted it, and waking
// costs more than all else that is done with one.
type serverConn struct {
	socket *Socket
	// file is in blocking mode, which keeps it from the poller.
	file *os.File
	raw  syscall.RawConn
	// fd is the file's descriptor, or -1 once it is closed. open is held while fd is used.
	fd    int
	open  sync.RWMutex
	local net.Addr
	// isV6 says that it wants IPv6 addresses, even for IPv4 peers.
	isV6    bool
	stopped atomic.Bool
	reader  reader
}

func newServerConn(s *Socket, udp *net.UDPConn) (conn, error) {
	c := &serverConn{socket: s, local: udp.LocalAddr()}
	fd := -1
	old, err := udp.SyscallConn()
	if err == nil {
		err = control(old, func(old int) (err error) {
			fd, err = unix.FcntlInt(uintptr(old), unix.F_DUPFD_CLOEXEC, 0)
			return err
		})
	}
	if err = errors.Join(err, udp.Close()); err == nil {
		err = c.adopt(fd)
	}
	if err != nil {
		return nil, fmt.Errorf("taking over the UDP socket: %w", err)
	}
	c.reader.start()
	return c, nil
}

func (c *serverConn) adopt(fd int) error {
	family, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_DOMAIN)
	if err = errors.Join(err, unix.SetNonblock(fd, false)); err != nil {
		return errors.Join(err, unix.Close(fd))
	}
	c.isV6 = family == unix.AF_INET6
	c.fd = fd
	c.file = os.NewFile(uintptr(fd), "udp")
	c.raw, err = c.file.SyscallConn()
	return err
}

// control runs a call while the descriptor is sure to stay open.
func control(raw syscall.RawConn, call func(fd int) error) error {
	var callErr error
	return errors.Join(raw.Control(func(fd uintptr) { callErr = call(int(fd)) }), callErr)
}

func (c *serverConn) write(packet []byte, to path, mayWait bool) bool {
	return !errors.Is(c.send(packet, to.source, to.addr, mayWait), unix.EAGAIN) // one that cannot be sent is lost
}

// bufferSize returns the size of the kernel's receive buffer, or zero.
func (c *serverConn) bufferSize() (size int) {
	_ = control(c.raw, func(fd int) (err error) {
		size, err = unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
		return err
	})
	return size
}

// The rest is what quic-go needs of a socket.

func (c *serverConn) LocalAddr() net.Addr { return c.local }

func (c *serverConn) SyscallConn() (syscall.RawConn, error) { return c.raw, nil }

func (c *serverConn) SetReadBuffer(bytes int) error { return c.setBuffer(unix.SO_RCVBUF, bytes) }

func (c *serverConn) SetWriteBuffer(bytes int) error { return c.setBuffer(unix.SO_SNDBUF, bytes) }

func (c *serverConn) setBuffer(option, bytes int) error {
	return control(c.raw, func(fd int) error { return unix.SetsockoptInt(fd, unix.SOL_SOCKET, option, bytes) })
}

func (c *serverConn) WriteMsgUDP(packet, control []byte, to *net.UDPAddr) (n, controlN int, err error) {
	if err := c.send(packet, control, to.AddrPort(), true); err != nil {
		return 0, 0, &net.OpError{Op: "write", Net: "udp", Addr: to, Err: os.NewSyscallError("sendmsg", err)}
	}
	return len(packet), len(control), nil
}

func (c *serverConn) WriteTo(packet []byte, to net.Addr) (int, error) {
	udp, ok := to.(*net.UDPAddr)
	if !ok {
		return 0, unix.EAFNOSUPPORT
	}
	n, _, err := c.WriteMsgUDP(packet, nil, udp)
	return n, err
}

// SetReadDeadline ends all reading. quic-go sets one only when it closes.
func (c *serverConn) SetReadDeadline(deadline time.Time) error {
	if deadline.IsZero() {
		return nil
	}
	c.stopped.Store(true)
	c.reader.wake()
	// This wakes a read that is blocked, though it reports that the socket has no peer.
	_ = control(c.raw, func(fd int) error { return unix.Shutdown(fd, unix.SHUT_RD) })
	return nil
}

func (c *serverConn) Close() error {
	_ = c.SetReadDeadline(time.Now()) // it has no error
	c.open.Lock()
	defer c.open.Unlock()
	c.fd = -1
	return c.file.Close()
}

// quic-go requires these, but reads only by ReadBatch and sets no other deadline.

func (c *serverConn) ReadFrom([]byte) (int, net.Addr, error) { return 0, nil, errors.ErrUnsupported }

func (c *serverConn) ReadMsgUDP(_, _ []byte) (n, controlN, flags int, from *net.UDPAddr, err error) {
	return 0, 0, 0, nil, errors.ErrUnsupported
}

func (c *serverConn) SetDeadline(time.Time) error { return errors.ErrUnsupported }

func (c *serverConn) SetWriteDeadline(time.Time) error { return errors.ErrUnsupported }
