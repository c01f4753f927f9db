// Package wt carries sessions over WebTransport.
package wt

import (
	"cmp"
	"fmt"
	"net/url"
)

// parseURL returns an https URL that names its port.
func parseURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "https" || u.Hostname() == "" {
		return nil, fmt.Errorf("the URL %q is not of the form https://host:port", text)
	}
	if u.Port() == "" {
		u.Host += ":443"
	}
	u.Path, u.Fragment = cmp.Or(u.Path, "/"), ""
	return u, nil
}
