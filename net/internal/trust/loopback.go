//go:build !js

package trust

import (
	"net/netip"
	"strings"
)

// IsLoopback reports whether a host name or IP address means this machine.
func IsLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}
