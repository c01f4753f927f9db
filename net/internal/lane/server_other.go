//go:build !linux

package lane

import "net"

// Only Linux reads many packets in one call, which is what makes waiting for them pay.
func newServerConn(s *Socket, udp *net.UDPConn) (conn, error) { return newPlainConn(s, udp), nil }
