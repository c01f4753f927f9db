// Package ws carries sessions over WebSocket. The binary messages each way form
// one stream of bytes.
package ws

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/surefoot-go/surefoot/net/internal/session"
	"github.com/surefoot-go/surefoot/net/internal/trust"
)

var errText = fmt.Errorf("%w: a WebSocket message that is not binary", session.ErrMalformed)

var schemes = map[string]string{"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}

func parseURL(text string, pin *trust.Pin) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || schemes[u.Scheme] == "" || u.Hostname() == "" {
		return nil, fmt.Errorf("the URL %q is not of the form ws://host:port/path or wss://host:port/path", text)
	}
	u.Scheme, u.Fragment = schemes[u.Scheme], ""
	if pin != nil && u.Scheme == "ws" {
		return nil, errors.New("a pin needs a wss URL: ws has no certificate to check")
	}
	return u, nil
}
