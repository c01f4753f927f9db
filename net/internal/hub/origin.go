package hub

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/surefoot-go/surefoot/net/internal/trust"
)

var (
	defaultPorts = map[string]string{"http": "80", "https": "443"}
	originShape  = regexp.MustCompile(`^([a-z][a-z0-9+.-]*)://[^/?#@\s]+$`)
)

// origins are the patterns of Limits.Origins.
type origins []*regexp.Regexp

func parseOrigins(patterns []string) (origins, error) {
	var parsed origins
	for _, given := range patterns {
		pattern := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(given)), "/")
		if parts := originShape.FindStringSubmatch(pattern); parts != nil {
			// A browser leaves a default port out.
			pattern = strings.TrimSuffix(pattern, ":"+defaultPorts[parts[1]])
		} else if pattern != "*" {
			return nil, fmt.Errorf(`Limits.Origins has %q, want "scheme://host", "scheme://host:port" or "*"`, given)
		}
		expression := strings.NewReplacer(`:\*`, `(:\d+)?`, `\*`, `.*`).Replace(regexp.QuoteMeta(pattern))
		compiled, err := regexp.Compile("^" + expression + "$")
		if err != nil {
			return nil, fmt.Errorf("Limits.Origins has %q: %w", given, err)
		}
		parsed = append(parsed, compiled)
	}
	return parsed, nil
}

// allow takes a request's Origin and Host headers. Only browsers send the first.
func (o origins) allow(origin, host string) bool {
	origin = strings.ToLower(origin)
	if origin == "" || sameHost(origin, strings.ToLower(host)) {
		return true
	}
	for _, pattern := range o {
		if pattern.MatchString(origin) {
			return true
		}
	}
	return false
}

func sameHost(origin, host string) bool {
	page, err := url.Parse(origin)
	if err != nil || page.Host == "" {
		return false
	}
	server, port := url.URL{Host: host}, defaultPorts[page.Scheme]
	if cmp.Or(page.Port(), port) != cmp.Or(server.Port(), port) {
		return false
	}
	// A page on localhost dials WebTransport by a literal address.
	return page.Hostname() == server.Hostname() || page.Hostname() == "localhost" && trust.IsLoopback(server.Hostname())
}
