//go:build !js

package transport_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/conformance"
	"github.com/surefoot-go/surefoot/net/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var kinds = []transport.Kind{transport.WebTransport, transport.WebSocket}

func eachKind(t *testing.T, test func(*testing.T, transport.DialConfig)) {
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) { test(t, transport.DialConfig{Transport: kind}) })
	}
	t.Run("no lane", func(t *testing.T) { test(t, transport.DialConfig{Transport: transport.WebTransport, NoLane: true}) })
}

func listen(t testing.TB, config transport.Config) *transport.Listener {
	listener, err := transport.Listen("", config)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, listener.Close()) })
	return listener
}

// listenFor returns a listener that has run for so many days, and the address
// that it gave at the start.
func listenFor(t *testing.T, days int, config transport.Config) (*transport.Listener, string) {
	var ago atomic.Int64
	ago.Store(int64(days))
	listener, err := transport.ListenAt("127.0.0.1:0", config, func() time.Time { return time.Now().AddDate(0, 0, -int(ago.Load())) })
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, listener.Close()) })
	first := listener.Address()
	for range days {
		ago.Add(-1)
		listener.Address()
	}
	require.NotEqual(t, first, listener.Address())
	return listener, first
}

func connect(t *testing.T, listener *transport.Listener, address string, config transport.DialConfig) (conformance.Pair, *transport.Conn) {
	t.Helper()
	client, err := transport.Dial(t.Context(), address, config)
	require.NoError(t, err)
	t.Cleanup(func() {
		client.Close("the test is over")
		<-client.Done()
	})
	return conformance.Pair{Listener: listener, Client: client, Server: conformance.Accept(t, listener)}, client
}

func wrongPin(listener *transport.Listener) string {
	return listener.URL() + "#pin=" + strings.Repeat("ab", 32)
}

func TestConformance(t *testing.T) {
	eachKind(t, func(t *testing.T, config transport.DialConfig) {
		conformance.Run(t, func(t *testing.T) conformance.Pair {
			listener := listen(t, transport.Config{})
			pair, client := connect(t, listener, listener.Address(), config)
			assert.Equal(t, config.Transport, client.Transport())
			assert.True(t, client.Secure())
			return pair
		})
	})
}

func TestFallsBackWhenUDPIsBlocked(t *testing.T) {
	listener := listen(t, transport.Config{})
	relay := newRelay(t, listener)
	relay.dropUDP.Store(true)
	pair, client := connect(t, listener, relay.address, transport.DialConfig{FallbackAfter: 50 * time.Millisecond})
	assert.Equal(t, transport.WebSocket, client.Transport())
	assert.True(t, client.Secure())
	pair.Works(t)

	_, pin, _ := strings.Cut(listener.Address(), "=")
	_, err := transport.Dial(t.Context(), strings.Replace(relay.address, pin, strings.Repeat("0", 64), 1), transport.DialConfig{FallbackAfter: 1})
	assert.ErrorIs(t, err, net.ErrWrongPin, "the fallback keeps the pin")
}

func TestASlowWebTransportStillWinsWhenTCPIsBlocked(t *testing.T) {
	listener := listen(t, transport.Config{})
	relay := newRelay(t, listener)
	relay.holdTCP.Store(true)
	_, client := connect(t, listener, relay.address, transport.DialConfig{FallbackAfter: 1})
	assert.Equal(t, transport.WebTransport, client.Transport())
}

func TestAnUnreachableServerNamesBothFailures(t *testing.T) {
	relay := newRelay(t, listen(t, transport.Config{}))
	relay.cut()
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := transport.Dial(ctx, relay.address, transport.DialConfig{})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	assert.ErrorContains(t, err, "webtransport: no answer over UDP")
	assert.ErrorContains(t, err, "websocket: ")
}

func TestAPeerThatVanishesIsSaidToHaveHungUp(t *testing.T) {
	listener := listen(t, transport.Config{})
	socket, _, err := websocket.Dial(t.Context(), listener.URL()+"surefoot/connect", nil)
	require.NoError(t, err)
	server := conformance.Accept(t, listener)
	_ = socket.Close(websocket.StatusGoingAway, "") // as a closed tab does
	assert.Equal(t, net.ClosedError{Reason: "the connection was lost: the peer hung up"}, conformance.Pair{}.Closed(t, server))
}

func TestAWrongPinIsAnError(t *testing.T) {
	listener := listen(t, transport.Config{})
	for _, kind := range append(kinds, transport.Auto) {
		_, err := transport.Dial(t.Context(), wrongPin(listener), transport.DialConfig{Transport: kind, Insecure: true})
		assert.ErrorIs(t, err, net.ErrWrongPin, kind)
	}
	_, accepted := listener.Accept()
	assert.False(t, accepted)
}

func TestTheFirstAddressOutlivesRenewals(t *testing.T) {
	listener, first := listenFor(t, 100, transport.Config{})
	eachKind(t, func(t *testing.T, config transport.DialConfig) {
		for _, address := range []string{first, listener.Address()} {
			pair, _ := connect(t, listener, address, config)
			pair.Works(t)
		}
	})
	current, err := transport.FetchAddress(t.Context(), first)
	require.NoError(t, err)
	assert.Equal(t, listener.Address(), current)
}

func TestAddressesAsPeopleTypeThem(t *testing.T) {
	listener := listen(t, transport.Config{})
	for address, secure := range map[string]bool{
		" " + strings.ToUpper(listener.Address()) + "\r\n":                true,
		strings.Replace(listener.Address(), "127.0.0.1", "localhost", 1):  true,
		strings.Replace(listener.Address(), "/#", "/play?name=x#a=b&", 1): true,
		listener.URL():   false,
		listener.Bound(): false,
	} {
		_, client := connect(t, listener, address, transport.DialConfig{Transport: "WebTransport"})
		assert.Equal(t, secure, client.Secure(), address)
	}
}

func TestBadDialsNameTheCause(t *testing.T) {
	listener := listen(t, transport.Config{})
	// Cancelled, so that no mistake here can reach a network.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for want, dial := range map[string]struct {
		address string
		config  transport.DialConfig
	}{
		`"" is not of the form`:    {},
		"ftp":                      {address: "ftp://" + listener.Bound()},
		"port":                     {address: "127.0.0.1:70000"},
		"64 hex digits":            {address: listener.Address()[:40]},
		"empty pin":                {address: listener.URL() + "#pin="},
		"the address has no pin":   {address: "game.invalid:4433"},
		"DialConfig.Transport":     {listener.Address(), transport.DialConfig{Transport: "udp"}},
		"DialConfig.FallbackAfter": {listener.Address(), transport.DialConfig{FallbackAfter: -1}},
	} {
		_, err := transport.Dial(ctx, dial.address, dial.config)
		assert.ErrorContains(t, err, want)
	}
}

func TestBadConfigsNameTheCause(t *testing.T) {
	for want, config := range map[string]transport.Config{
		"Limits.MaxConns ":        {Limits: net.Limits{MaxConns: -1}},
		"Limits.MaxConnsPerAddr":  {Limits: net.Limits{MaxConnsPerAddr: -1}},
		"Limits.HandshakeTimeout": {Limits: net.Limits{HandshakeTimeout: 5}},
		"Limits.IdleTimeout":      {Limits: net.Limits{IdleTimeout: time.Hour}},
		"Limits.MaxQueuedBytes":   {Limits: net.Limits{MaxQueuedBytes: 100}},
		"Limits.Origins":          {Limits: net.Limits{Origins: []string{"game.example"}}},
		"Config.ResetKey":         {ResetKey: []byte("short")},
		"Config.TLS":              {TLS: &tls.Config{}},
		"Config.PublicHost":       {PublicHost: "https://game.example/"},
	} {
		_, err := transport.Listen("", config)
		assert.ErrorContains(t, err, want)
	}
	taken := listen(t, transport.Config{}).Bound()
	_, err := transport.Listen(taken, transport.Config{})
	assert.ErrorContains(t, err, taken)
}

func TestPublicHostNamesTheServer(t *testing.T) {
	for host, want := range map[string]string{
		"Game.example":      `^http://game\.example:\d+/$`,
		"game.example:7000": `^http://game\.example:7000/$`,
		"2001:db8::1":       `^http://\[2001:db8::1\]:\d+/$`,
	} {
		assert.Regexp(t, want, listen(t, transport.Config{PublicHost: host}).URL())
	}
}

var hello = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "hello "+r.URL.Path) })

func get(t *testing.T, client *http.Client, url string) string {
	defer client.CloseIdleConnections()
	response, err := client.Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

func TestSuppliedCertificatesAreVerifiedAsUsual(t *testing.T) {
	donor := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	defer donor.Close()
	listener := listen(t, transport.Config{TLS: donor.TLS, Handler: hello})
	assert.Equal(t, "https://"+listener.Bound()+"/", listener.Address())
	assert.Equal(t, "hello /", get(t, donor.Client(), listener.URL()))
	assert.NotContains(t, get(t, http.DefaultClient, "http://"+listener.Bound()), "hello")

	eachKind(t, func(t *testing.T, config transport.DialConfig) {
		_, err := transport.Dial(t.Context(), listener.Address(), config)
		assert.ErrorAs(t, err, new(*tls.CertificateVerificationError))

		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AddCert(donor.Certificate())
		_, err = transport.Dial(t.Context(), strings.Replace(listener.Address(), "127.0.0.1", "localhost", 1), config)
		assert.ErrorAs(t, err, new(x509.HostnameError))
		pair, client := connect(t, listener, listener.Address(), config)
		assert.True(t, client.Secure())
		pair.Works(t)
	})
}
