// Package weburl parses the URLs of servers. In a browser it uses the browser's
// parser, which keeps net/url and net/netip out of the download.
package weburl

import "strings"

// URL is the parts of a URL that dialling needs.
type URL struct {
	Scheme string
	// Hostname has no brackets around an IPv6 address.
	Hostname string
	// Port is empty if the URL names none. A browser also drops the scheme's default.
	Port string
	// Target is the path and the query, escaped.
	Target string
	// Fragment is unescaped.
	Fragment string
}

// Host returns the host name, with the port if there is one.
func (u URL) Host() string {
	host := u.Hostname
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if u.Port != "" {
		host += ":" + u.Port
	}
	return host
}

// String returns the URL without its fragment, which is never sent to a server.
func (u URL) String() string {
	return u.Scheme + "://" + strings.ReplaceAll(u.Host(), "%", "%25") + u.Target // % begins an IPv6 zone
}
