// Package ws carries sessions over WebSocket. The binary messages each way form
// one stream of bytes.
package ws

import (
	"fmt"

	"github.com/surefoot-go/surefoot/net/internal/session"
)

var errText = fmt.Errorf("%w: a WebSocket message that is not binary", session.ErrMalformed)

var schemes = map[string]string{"ws": "ws", "http": "ws", "wss": "wss", "https": "wss"}

func errURL(text string) error {
	return fmt.Errorf("the URL %q is not of the form ws://host:port/path or wss://host:port/path", text)
}
