package trust

import "strings"

// IsLoopback reports whether a host name or IP address means this machine. The host
// is from the browser's URL parser, which writes each address in one way.
func IsLoopback(host string) bool {
	return host == "localhost" || host == "::1" || strings.HasPrefix(host, "127.") && strings.Trim(host, ".0123456789") == ""
}
