//go:build !js

package bridge

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/host"
	"github.com/surefoot-go/surefoot/host/bridge/testdata/yard"
	"github.com/surefoot-go/surefoot/host/page"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/systems"
)

// patience is for a loaded machine. A test that passes waits for no fixed time.
const patience = 60 * time.Second

// The two kinds of page.
var (
	scriptedPage = page.Config{Files: os.DirFS("testdata/page"), Client: "./testdata/client", Policy: "img-src data:"}
	goPage       = page.Config{Client: "./testdata/gopage"}
)

// served is the yard's server in real time.
type served struct {
	*host.Host
	server *systems.Server
	app    *ecs.App
}

func needBrowser(t testing.TB) {
	if os.Getenv("SUREFOOT_REQUIRE_BROWSER") != "1" {
		t.Skip("a page takes seconds to load: set SUREFOOT_REQUIRE_BROWSER=1, as .ci/run does")
	}
}

func serve(t testing.TB, config page.Config, more ...ecs.Plugin) *served {
	handler, err := page.Handler(config)
	require.NoError(t, err)
	require.HTTPSuccess(t, handler.ServeHTTP, http.MethodGet, "/client.wasm", nil)
	s := &served{server: &systems.Server{}}
	s.app, err = ecs.New(append(append(yard.Plugins(), s.server), more...)...)
	require.NoError(t, err)
	quiet := slog.New(slog.NewTextHandler(io.Discard, nil))
	s.Host, err = host.Start(s.app, s.server, host.Config{Transport: transport.Config{Handler: handler}, Logger: quiet})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, s.Close("the test is over")) })
	return s
}

// with returns the page's address with options for connect.
func (s *served) with(options string) string { return s.URL() + "?options=" + url.QueryEscape(options) }

func (s *served) clients() (all []systems.Stats) {
	s.Do(func() { all = s.server.Clients(nil) })
	return all
}

// awaitPlayer waits until the server's only client is a newer one than after, and has made so many moves.
func (s *served) awaitPlayer(t testing.TB, after systems.Stats, moves uint64) (player systems.Stats) {
	t.Helper()
	require.Eventually(t, func() bool {
		all := s.clients()
		if len(all) == 1 {
			player = all[0]
		}
		return len(all) == 1 && player.Client > after.Client && player.Moves >= moves
	}, patience, 20*time.Millisecond)
	return player
}

func await(t testing.TB, p *browsertest.Page, condition string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !browsertest.Eval[bool](t, p, "!!("+condition+")"); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			require.Fail(t, "gave up waiting", "%s; the page says: %s", condition, browsertest.Eval[string](t, p, "document.body.innerText"))
		}
	}
}

func awaitNotice(t testing.TB, p *browsertest.Page, part string) {
	t.Helper()
	await(t, p, fmt.Sprintf("document.querySelector('#status:not([hidden])')?.innerText.includes(%q)", part))
}

func do(t testing.TB, p *browsertest.Page, statements string) {
	t.Helper()
	browsertest.Eval[bool](t, p, "{"+statements+"}; true")
}

// expect compares a JavaScript value with JSON, to three decimal places.
func expect(t testing.TB, p *browsertest.Page, want, expression string) {
	t.Helper()
	const tidy = `(_, v) => typeof v === 'bigint' ? v + 'n' : typeof v === 'number' ? Math.round(v * 1000) / 1000 : v`
	require.True(t, json.Valid([]byte(want)), want)
	require.JSONEq(t, want, browsertest.Eval[string](t, p, "JSON.stringify("+expression+", "+tidy+")"), expression)
}

// thrown returns the message of what JavaScript statements throw.
func thrown(t testing.TB, p *browsertest.Page, statements string) string {
	t.Helper()
	return browsertest.Eval[string](t, p, "(() => { 'use strict'; try { "+statements+"; return ''; } catch (error) { return error.message; } })()")
}
