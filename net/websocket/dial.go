package websocket

import (
	"context"
	"fmt"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/trust"
	"github.com/surefoot-go/surefoot/net/internal/ws"
)

// DialConfig says how to verify a wss server. The zero value uses the system's roots.
type DialConfig struct {
	// Pin is the SHA-256 of the server's certificate in hex, and takes the place
	// of the usual checks. It is an error with a ws URL, and in a browser.
	Pin string
	// RootCAs, an *x509.CertPool, replaces the system's roots on native clients.
	RootCAs *trust.CertPool
}

// Dial connects to a ws or wss URL (or http or https), within 10 s unless ctx
// has a deadline. Its error may wrap net.ErrWrongPin or a *net.RefusedError.
// In a browser, call it from a goroutine and not from a JavaScript callback.
func Dial(ctx context.Context, url string, config DialConfig) (net.Conn, error) {
	pin, err := trust.ParsePin(config.Pin)
	if err != nil {
		return nil, fmt.Errorf("websocket: %w", err)
	}
	conn, err := ws.Dial(ctx, url, pin, config.RootCAs)
	if err != nil {
		return nil, fmt.Errorf("websocket: dial %s: %w", url, err)
	}
	return conn, nil
}
