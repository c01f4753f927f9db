//go:build !js

package weburl

import (
	"net/url"
	"strings"
)

// Parse returns false unless text is an absolute URL with a host.
func Parse(text string) (URL, bool) {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || strings.ContainsAny(u.Hostname(), "[]") {
		return URL{}, false
	}
	return URL{Scheme: u.Scheme, Hostname: u.Hostname(), Port: u.Port(), Target: u.RequestURI(), Fragment: u.Fragment}, true
}
