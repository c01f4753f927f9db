//go:build unix

package wt

import (
	"net"
	"syscall"
)

func receiveBuffer(socket net.PacketConn) (size int, ok bool) {
	raw, err := socket.(syscall.Conn).SyscallConn()
	if err != nil {
		return 0, false
	}
	_ = raw.Control(func(fd uintptr) {
		size, err = syscall.GetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF)
		ok = err == nil
	})
	return size, ok
}
