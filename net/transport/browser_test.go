//go:build !js

package transport_test

import (
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/host/page"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/conformance"
	"github.com/surefoot-go/surefoot/net/transport"
)

const puppetDir = "./testdata/puppet"

func TestTheWasmLeavesOutHeavyPackages(t *testing.T) {
	list := exec.Command("go", "list", "-deps", puppetDir)
	list.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	packages, err := list.Output()
	require.NoError(t, err)
	assert.Contains(t, string(packages), "syscall/js")
	assert.NotRegexp(t, `(?m)^(net|net/http|crypto.*|.*quic-go.*|.*coder/websocket)$`, string(packages))
}

// site is the puppet's page, open in a browser.
type site struct {
	*browsertest.Browser
	home *transport.Listener
	page *browsertest.Page
}

// open allows any page to connect, as the puppet's comes from another port.
var open = transport.Config{Limits: net.Limits{Origins: []string{"*"}}}

func onHost(host, address string) string { return strings.Replace(address, "127.0.0.1", host, 1) }

func TestInChromium(t *testing.T) {
	t.Parallel()
	testIn(t, browsertest.Start(t))
}

func TestInFirefox(t *testing.T) { testIn(t, browsertest.StartFirefox(t)) }

func testIn(t *testing.T, browser *browsertest.Browser) {
	s := site{Browser: browser}
	// Package page builds with the flags of every other client, so the standard library is compiled once.
	built, err := page.Handler(page.Config{Client: puppetDir, Name: "main"})
	require.NoError(t, err)
	require.HTTPSuccess(t, built.ServeHTTP, http.MethodGet, "/main.wasm", nil)
	files := http.NewServeMux()
	files.Handle("/", built)
	files.Handle("/{$}", http.FileServer(http.Dir(puppetDir)))
	s.home = listen(t, transport.Config{Handler: files})
	s.page = s.Open(t, s.home.URL())

	for _, how := range []string{"package webtransport", "package websocket"} {
		t.Run(how, func(t *testing.T) {
			conformance.Run(t, func(t *testing.T) conformance.Pair {
				listener := listen(t, open)
				return dialFrom(t, s.page, how, listener.Address()).joined(listener)
			})
			assert.Empty(t, s.page.Errors())
		})
	}
	t.Run("own server", s.joinsItsOwnServer)
	t.Run("fallback", s.fallsBack)
	t.Run("pins", s.checksPins)
	t.Run("origins", s.hearsOfADeniedOrigin)
	t.Run("frozen", s.outlastsAFrozenPage)
}

func (s site) joinsItsOwnServer(t *testing.T) {
	// A page from the LAN is no secure context, so it has no WebTransport.
	for host, want := range map[string]transport.Kind{"localhost": transport.WebTransport, "lan.test": transport.WebSocket} {
		tab := s.Open(t, onHost(host, s.home.URL()))
		var pairs []conformance.Pair
		for _, address := range []string{s.home.URL(), s.home.Address()} {
			conn := dialFrom(t, tab, "auto", onHost(host, address))
			pairs = append(pairs, conn.joined(s.home))
			pairs[len(pairs)-1].Works(t)
			assert.Equal(t, want, conn.Transport)
			assert.Equal(t, want == transport.WebTransport && address == s.home.Address(), conn.Secure)
		}
		assert.Empty(t, tab.Errors())
		tab.Close()
		for _, pair := range pairs {
			assert.Regexp(t, "^the connection was lost: .", pair.Closed(t, pair.Server).Reason)
		}
	}
}

func (s site) fallsBack(t *testing.T) {
	listener := listen(t, open)
	relay := newRelay(t, listener)
	relay.dropUDP.Store(true)
	conn := dialFrom(t, s.page, "hasty auto", relay.address)
	conn.joined(listener).Works(t)
	assert.Equal(t, transport.WebSocket, conn.Transport)
	assert.False(t, conn.Secure)
	conn.Close("")

	elsewhere := onHost("other.test", listener.Address())
	assert.Contains(t, dialFrom(t, s.page, "websocket", elsewhere).Error, "cannot check the pin")
	dialFrom(t, s.page, "insecure websocket", elsewhere).joined(listener).Works(t)
}

func (s site) checksPins(t *testing.T) {
	listener, first := listenFor(t, 64, open)
	for _, address := range []string{first, listener.Address()} {
		conn := dialFrom(t, s.page, "auto", address)
		conn.joined(listener).Works(t)
		assert.Equal(t, transport.WebTransport, conn.Transport)
		assert.True(t, conn.Secure)
	}
	conn := dialFrom(t, s.page, "auto", wrongPin(listener))
	assert.True(t, conn.WrongPin, conn.Error)
}

func (s site) hearsOfADeniedOrigin(t *testing.T) {
	listener := listen(t, transport.Config{})
	for _, kind := range kinds {
		conn := dialFrom(t, s.page, string(kind), listener.Address())
		assert.Equal(t, net.OriginDenied, conn.Refusal, conn.Error)
	}
}

// A hidden tab's timers are slowed; a page that runs nothing at all is worse.
func (s site) outlastsAFrozenPage(t *testing.T) {
	config := open
	config.Limits.IdleTimeout = time.Second
	listener := listen(t, config)
	var pairs []conformance.Pair
	for _, kind := range kinds {
		pairs = append(pairs, dialFrom(t, s.page, string(kind), listener.Address()).joined(listener))
	}
	browsertest.Eval[bool](t, s.page, "for (const end = Date.now() + 2500; Date.now() < end;); true")
	for _, pair := range pairs {
		pair.Works(t)
	}
}
