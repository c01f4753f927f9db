package transport

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/surefoot-go/surefoot/net/internal/session"
	"github.com/surefoot-go/surefoot/net/internal/trust"
	"github.com/surefoot-go/surefoot/net/internal/weburl"
)

// The paths that a Listener keeps for itself.
const (
	connectPath      = "/surefoot/connect"
	pinPath          = "/surefoot/pin"
	certificatesPath = "/surefoot/certificates"

	// maxFetched is the most that a client reads from the last two.
	maxFetched = 32 << 10
)

type address struct {
	// https is whether the TCP port has a real certificate.
	https bool
	host  string // always with a port
	pin   *trust.Pin
}

// parseAddress ignores a path and a query, so that a page can pass its own URL.
func parseAddress(text string) (address, error) {
	full := strings.TrimSpace(text)
	if !strings.Contains(full, "://") {
		full = "http://" + full
	}
	u, ok := weburl.Parse(full)
	if !ok || u.Scheme != "http" && u.Scheme != "https" {
		return address{}, fmt.Errorf("the address %.200q is not of the form http://host:port/#pin=HEX or https://host:port", text)
	}
	a := address{https: u.Scheme == "https", host: strings.ToLower(u.Host())}
	if u.Port == "" && a.https {
		a.host += ":443"
	} else if u.Port == "" {
		a.host += ":80"
	} else if port, err := strconv.ParseUint(u.Port, 10, 16); err != nil || port == 0 {
		return address{}, fmt.Errorf("the address %.200q has a port outside 1 to 65535", text)
	}
	for field := range strings.SplitSeq(u.Fragment, "&") {
		if name, value, _ := strings.Cut(field, "="); strings.EqualFold(name, "pin") {
			if value == "" {
				return address{}, errors.New("the address has an empty pin")
			}
			pin, err := trust.ParsePin(value)
			if err != nil {
				return address{}, err
			}
			a.pin = pin
		}
	}
	return a, nil
}

func (a address) split() (hostname, port string) {
	colon := strings.LastIndexByte(a.host, ':')
	return strings.TrimSuffix(strings.TrimPrefix(a.host[:colon], "["), "]"), a.host[colon+1:]
}

func (a address) url(https bool, path string) string {
	u := weburl.URL{Scheme: "http", Target: path}
	u.Hostname, u.Port = a.split()
	if https {
		u.Scheme = "https"
	}
	return u.String()
}

func (a address) String() string {
	if a.pin == nil {
		return a.url(a.https, "/")
	}
	return a.url(a.https, "/") + "#pin=" + a.pin.String()
}

// plainIsHarmless reports whether doing without a pin gives an attacker nothing
// new: the traffic stays on this machine, or the page itself came the same way.
func (a address) plainIsHarmless() bool {
	page, err := parseAddress(pageOrigin())
	hostname, _ := a.split()
	return trust.IsLoopback(hostname) || err == nil && page.https == a.https && page.host == a.host
}

// FetchAddress asks a server for its current pin, and returns addr with that
// pin in place of any other. The result is as trustworthy as the request: use
// it for an https address, where a proxy with a real certificate fronts a
// server that made its own, or on a network that you trust.
func FetchAddress(ctx context.Context, addr string) (string, error) {
	a, err := parseAddress(addr)
	if err != nil {
		return "", fmt.Errorf("transport: %w", err)
	}
	ctx, cancel := session.DialContext(ctx)
	defer cancel()
	if a.pin, err = a.fetchPin(ctx); err != nil {
		return "", fmt.Errorf("transport: %w", err)
	}
	return a.String(), nil
}

func (a address) fetchPin(ctx context.Context) (pin *trust.Pin, err error) {
	from := a.url(a.https, pinPath)
	text, err := fetch(ctx, from)
	if err == nil {
		pin, err = trust.ParsePin(strings.TrimSpace(text))
	}
	if err != nil {
		return nil, fmt.Errorf("fetching %s: %w", from, err)
	}
	return pin, nil
}
