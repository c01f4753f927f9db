//go:build !js

package websocket_test

import (
	"context"
	"crypto/x509"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	raw "github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/conformance"
	"github.com/surefoot-go/surefoot/net/websocket"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	listener, err := websocket.NewListener(websocket.Config{})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/play", listener)
	server := httptest.NewServer(mux)
	defer server.Close()

	conn, err := websocket.Dial(context.Background(), server.URL+"/play", websocket.DialConfig{})
	if err != nil {
		log.Fatal(err)
	}
	listener.Close()
	fmt.Println(conn.Err())
	// Output: closed by the peer: the server is shutting down
}

func listen(t *testing.T, serve func(http.Handler) *httptest.Server) (*websocket.Listener, *httptest.Server) {
	listener, err := websocket.NewListener(websocket.Config{})
	require.NoError(t, err)
	server := serve(listener)
	t.Cleanup(server.Close)
	t.Cleanup(func() { assert.NoError(t, listener.Close()) })
	return listener, server
}

func TestConformance(t *testing.T) {
	for name, serve := range map[string]func(http.Handler) *httptest.Server{"ws": httptest.NewServer, "wss": httptest.NewTLSServer} {
		t.Run(name, func(t *testing.T) {
			conformance.Run(t, func(t *testing.T) conformance.Pair {
				listener, server := listen(t, serve)
				roots := x509.NewCertPool()
				if server.TLS != nil {
					roots.AddCert(server.Certificate())
				}
				client, err := websocket.Dial(t.Context(), server.URL, websocket.DialConfig{RootCAs: roots})
				require.NoError(t, err)
				return conformance.Pair{Listener: listener, Client: client, Server: conformance.Accept(t, listener)}
			})
		})
	}
}

func TestDialErrorsNameTheCause(t *testing.T) {
	listener, server := listen(t, httptest.NewServer)
	_, err := websocket.Dial(t.Context(), server.URL, websocket.DialConfig{Pin: strings.Repeat("0", 64)})
	assert.ErrorContains(t, err, "a pin needs a wss URL")
	_, err = websocket.Dial(t.Context(), server.Listener.Addr().String(), websocket.DialConfig{})
	assert.ErrorContains(t, err, "ws://host:port")
	listener.Drain()
	_, err = websocket.Dial(t.Context(), server.URL, websocket.DialConfig{})
	assert.ErrorAs(t, err, new(*net.RefusedError))
}

func TestMalformedDataClosesWithAReason(t *testing.T) {
	for want, message := range map[string]struct {
		kind raw.MessageType
		data string
	}{
		"not binary":          {raw.MessageText, "hello"},
		"unknown frame kind":  {raw.MessageBinary, "\xff\x00\x00\x00"},
		"16777215 bytes":      {raw.MessageBinary, "\x03\xff\xff\xff"},
		"limit of 1100":       {raw.MessageBinary, "\x04\x00\x04\x4d"},
		"after the handshake": {raw.MessageBinary, "\x01\x00\x00\x00"},
	} {
		listener, server := listen(t, httptest.NewServer)
		socket, _, err := raw.Dial(t.Context(), server.URL, nil)
		require.NoError(t, err)
		require.NoError(t, socket.Write(t.Context(), message.kind, []byte(message.data)))
		assert.Contains(t, conformance.Pair{}.Closed(t, conformance.Accept(t, listener)).Reason, want)
		for heard := ""; !strings.Contains(heard, want); {
			_, data, err := socket.Read(t.Context())
			require.NoError(t, err)
			heard = string(data)
		}
		require.NoError(t, socket.CloseNow())
	}
}
