//go:build !js

package bridge

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/host/page"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
	"github.com/surefoot-go/surefoot/systems"
)

// hide opens another tab in front of a page, and returns what shows the page again.
func hide(t *testing.T, p *browsertest.Page) (show func()) {
	_, err := chromedp.Call(p.Context, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	require.NoError(t, err)
	await(t, p, "document.hidden")
	return func() {
		_, err := chromedp.Call(p.Context, target.ActivateTarget, target.ActivateTargetParams{TargetID: chromedp.FromContext(p.Context).Target.TargetID})
		require.NoError(t, err)
		await(t, p, "!document.hidden")
	}
}

func TestAPageSurvivesItsTab(t *testing.T) {
	needBrowser(t)
	for name, config := range map[string]page.Config{"with the bridge": scriptedPage, "all in Go": goPage} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, config)
			p := browsertest.StartWindow(t).Open(t, "about:blank")

			// A hidden tab's timers run once a second, which would make too few moves for the test's patience.
			const moves = 100
			show := hide(t, p)
			require.NoError(t, chromedp.Do(p.Context, chromedp.Navigate(s.URL())))
			do(t, p, "requestAnimationFrame(() => (globalThis.animated = true))")
			first := s.awaitPlayer(t, systems.Stats{}, moves)
			expect(t, p, "[true, null]", "[document.hidden, globalThis.animated]")

			show()
			await(t, p, "globalThis.animated && document.getElementById('status').hidden")
			show = hide(t, p)
			assert.Equal(t, first.Client, s.awaitPlayer(t, systems.Stats{}, s.clients()[0].Moves+moves).Client, "it kept its connection")
			show()

			do(t, p, "addEventListener('pageshow', ({ persisted }) => (globalThis.restored = persisted)); location.assign('/healthz')")
			require.Eventually(t, func() bool { return len(s.clients()) == 0 }, patience, 20*time.Millisecond)
			await(t, p, "location.pathname === '/healthz'")
			do(t, p, "history.back()")
			s.awaitPlayer(t, first, 10)
			expect(t, p, "true", "globalThis.restored")

			stopped, stop := context.WithCancel(t.Context())
			stop()
			s.Drain(stopped)
			s.Do(func() { s.server.Close("a test") })
			awaitNotice(t, p, "The server is closing")
		})
	}
}
