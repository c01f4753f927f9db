//go:build !js

package webtransport_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/conformance"
	"github.com/surefoot-go/surefoot/net/internal/trust"
	"github.com/surefoot-go/surefoot/net/webtransport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func Example() {
	listener, err := webtransport.Listen("127.0.0.1:0", webtransport.Config{})
	if err != nil {
		log.Fatal(err)
	}
	conn, err := webtransport.Dial(context.Background(), "https://"+listener.Bound(), webtransport.DialConfig{Pin: listener.Pin()})
	if err != nil {
		log.Fatal(err)
	}

	listener.Close()
	fmt.Println(conn.Err())
	// Output: closed by the peer: the server is shutting down
}

func listen(t *testing.T, limits net.Limits) *webtransport.Listener {
	listener, err := webtransport.Listen("", webtransport.Config{Limits: limits})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, listener.Close()) })
	return listener
}

func dial(t *testing.T, listener *webtransport.Listener, pin string) (net.Conn, error) {
	return webtransport.Dial(t.Context(), "https://"+listener.Bound(), webtransport.DialConfig{Pin: pin})
}

func TestConformance(t *testing.T) {
	conformance.Run(t, func(t *testing.T) conformance.Pair {
		listener := listen(t, net.Limits{})
		client, err := dial(t, listener, listener.Pin())
		require.NoError(t, err)
		return conformance.Pair{Listener: listener, Client: client, Server: conformance.Accept(t, listener)}
	})
}

func TestDialErrorsNameTheCause(t *testing.T) {
	listener := listen(t, net.Limits{})
	_, err := dial(t, listener, strings.Repeat("0", 64))
	assert.ErrorIs(t, err, net.ErrWrongPin)
	assert.NotContains(t, err.Error(), "CRYPTO_ERROR")
	_, err = dial(t, listener, "")
	assert.ErrorAs(t, err, new(*tls.CertificateVerificationError))
	_, err = dial(t, listener, "abc")
	assert.ErrorContains(t, err, "64 hex digits")
	_, err = webtransport.Dial(t.Context(), listener.Bound(), webtransport.DialConfig{})
	assert.ErrorContains(t, err, "https://host:port")

	listener.Drain()
	_, err = dial(t, listener, listener.Pin())
	assert.ErrorAs(t, err, new(*net.RefusedError))
}

func TestAClientThatOpensNoSessionIsDropped(t *testing.T) {
	listener := listen(t, net.Limits{HandshakeTimeout: time.Second})
	pin, err := trust.ParsePin(listener.Pin())
	require.NoError(t, err)
	config := trust.ClientConfig(pin, nil)
	config.NextProtos = []string{"h3"}
	conn, err := quic.DialAddr(t.Context(), listener.Bound(), config, nil)
	require.NoError(t, err)
	<-conn.Context().Done()
	assert.ErrorContains(t, context.Cause(conn.Context()), "the handshake took too long")
}
