package lane

import (
	"encoding/binary"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The libraries' wrappers allocate for each packet's address, so these make the calls themselves.

const (
	batchSize = 32
	// The sizes are quic-go's own.
	packetSize  = 1500
	controlSize = 128
)

// inbox is the memory of one recvmmsg call.
type inbox struct {
	headers [batchSize]struct {
		unix.Msghdr
		length uint32
	}
	vectors [batchSize]unix.Iovec
	// Either family's address fits an IPv6 one.
	names    [batchSize]unix.RawSockaddrInet6
	controls [batchSize][controlSize]byte
	packets  [batchSize][packetSize]byte
}

// receive reads up to a batch. If it may wait, it does so for the first packet alone.
func (c *serverConn) receive(in *inbox, mayWait bool) (count int, err error) {
	for i := range in.headers {
		in.vectors[i].Base = &in.packets[i][0]
		in.vectors[i].SetLen(packetSize)
		h := &in.headers[i].Msghdr
		*h = unix.Msghdr{Name: (*byte)(unsafe.Pointer(&in.names[i])), Namelen: unix.SizeofSockaddrInet6, Iov: &in.vectors[i], Iovlen: 1, Control: &in.controls[i][0]}
		h.SetControllen(controlSize)
	}
	return c.call(unix.SYS_RECVMMSG, unsafe.Pointer(&in.headers), batchSize, unix.MSG_WAITFORONE|waitFlag(mayWait), mayWait)
}

func (in *inbox) at(i int) (packet, control []byte, from netip.AddrPort) {
	h, name := &in.headers[i], &in.names[i]
	port := binary.BigEndian.Uint16((*[2]byte)(unsafe.Pointer(&name.Port))[:])
	addr := netip.AddrFrom16(name.Addr)
	if name.Family == unix.AF_INET {
		addr = netip.AddrFrom4((*unix.RawSockaddrInet4)(unsafe.Pointer(name)).Addr)
	} else if name.Scope_id != 0 {
		addr = addr.WithZone(strconv.Itoa(int(name.Scope_id)))
	}
	return in.packets[i][:h.length], in.controls[i][:h.Controllen], netip.AddrPortFrom(addr, port)
}

// outgoingMessage is the memory of one sendmmsg call.
type outgoingMessage struct {
	header struct {
		unix.Msghdr
		length uint32
	}
	vector unix.Iovec
	name   unix.RawSockaddrInet6
}

var outgoingMessages = sync.Pool{New: func() any { return new(outgoingMessage) }}

func (c *serverConn) send(packet, control []byte, to netip.AddrPort, mayWait bool) error {
	m := outgoingMessages.Get().(*outgoingMessage)
	defer outgoingMessages.Put(m)
	m.name = unix.RawSockaddrInet6{Family: unix.AF_INET6}
	binary.BigEndian.PutUint16((*[2]byte)(unsafe.Pointer(&m.name.Port))[:], to.Port())
	switch addr := to.Addr(); {
	case c.isV6:
		m.name.Addr = addr.As16()
		if addr.Zone() != "" {
			scope, _ := strconv.Atoi(addr.Zone()) // inbox.at made it
			m.name.Scope_id = uint32(scope)
		}
	case addr.Unmap().Is4():
		m.name.Family = unix.AF_INET
		(*unix.RawSockaddrInet4)(unsafe.Pointer(&m.name)).Addr = addr.As4()
	default:
		return unix.EAFNOSUPPORT
	}
	m.vector.Base = unsafe.SliceData(packet)
	m.vector.SetLen(len(packet))
	m.header.Msghdr = unix.Msghdr{Name: (*byte)(unsafe.Pointer(&m.name)), Namelen: unix.SizeofSockaddrInet6, Iov: &m.vector, Iovlen: 1, Control: unsafe.SliceData(control)}
	m.header.SetControllen(len(control))
	_, err := c.call(unix.SYS_SENDMMSG, unsafe.Pointer(&m.header), 1, waitFlag(mayWait), mayWait)
	return err
}

func waitFlag(mayWait bool) uintptr {
	if mayWait {
		return 0
	}
	return unix.MSG_DONTWAIT
}

// call makes one of the two calls. The scheduler need not hear of one that cannot block.
func (c *serverConn) call(trap uintptr, messages unsafe.Pointer, count, flags uintptr, mayWait bool) (int, error) {
	c.open.RLock()
	defer c.open.RUnlock()
	if c.fd < 0 {
		return 0, net.ErrClosed
	}
	for {
		var n uintptr
		var errno unix.Errno
		if mayWait {
			n, _, errno = unix.Syscall6(trap, uintptr(c.fd), uintptr(messages), count, flags, 0, 0)
		} else {
			n, _, errno = unix.RawSyscall6(trap, uintptr(c.fd), uintptr(messages), count, flags, 0, 0)
		}
		switch errno {
		case 0:
			return int(n), nil
		case unix.EINTR:
		default:
			return 0, errno
		}
	}
}
