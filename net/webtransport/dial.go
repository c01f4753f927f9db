package webtransport

import (
	"context"
	"fmt"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/trust"
	"github.com/surefoot-go/surefoot/net/internal/wt"
)

// DialConfig says how to verify the server. The zero value uses the system's roots.
type DialConfig struct {
	// Pin is the server's Listener.Pin. It takes the place of the usual checks.
	// A native client's pin outlives the certificate's renewal; a browser needs
	// the current one.
	Pin string
	// RootCAs, an *x509.CertPool, replaces the system's roots on native clients.
	RootCAs *trust.CertPool
}

// Dial connects to a URL of the form https://host:port, within 10 s unless ctx
// has a deadline. Its error may wrap net.ErrWrongPin or a *net.RefusedError.
// In a browser, call it from a goroutine and not from a JavaScript callback.
func Dial(ctx context.Context, url string, config DialConfig) (net.Conn, error) {
	pin, err := trust.ParsePin(config.Pin)
	if err != nil {
		return nil, fmt.Errorf("webtransport: %w", err)
	}
	conn, err := wt.Dial(ctx, url, pin, config.RootCAs, true)
	if err != nil {
		return nil, fmt.Errorf("webtransport: dial %s: %w", url, err)
	}
	return conn, nil
}
