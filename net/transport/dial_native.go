//go:build !js

package transport

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/surefoot-go/surefoot/net/internal/session"
	"github.com/surefoot-go/surefoot/net/internal/ws"
	"github.com/surefoot-go/surefoot/net/internal/wt"
)

const pinsWebSocket = true

func pageOrigin() string { return "" }

func (d dialer) webTransport(ctx context.Context) (*session.Conn, error) {
	return wt.Dial(ctx, d.url(true, connectPath), d.pin, d.RootCAs, !d.NoLane)
}

// webSocket always uses TLS, which a Listener speaks beside plain HTTP.
func (d dialer) webSocket(ctx context.Context) (*session.Conn, error) {
	return ws.Dial(ctx, d.url(true, connectPath), d.pin, d.RootCAs)
}

func fetch(ctx context.Context, url string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return "", err
	}
	response, err := ws.NewClient(nil, nil).Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("HTTP status %d", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxFetched))
	return string(body), err
}
