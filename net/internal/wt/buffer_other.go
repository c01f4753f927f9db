//go:build !unix && !js

package wt

import "net"

// receiveBuffer is only known on Unix.
func receiveBuffer(net.PacketConn) (size int, ok bool) { return 0, false }
