package web

import (
	"fmt"
	"math"
	"net/url"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
)

const (
	down, up   = input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp
	markupName = "<img src=x>&lt;"
)

func TestInChromium(t *testing.T) {
	browser := browsertest.Start(t, chromedp.WindowSize(400, 360))
	h := startHost(t)
	first := h.visit(t, browser, url.Values{"name": {markupName}})
	second := h.visit(t, browser, url.Values{"transport": {"websocket"}})

	t.Run("a name stays text", func(t *testing.T) {
		for _, place := range []string{"#scores bdi", ".label.name"} {
			second.await(t, fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.textContent === %q)", place, markupName))
		}
		assert.Zero(t, browsertest.Eval[int](t, second.Page, "document.querySelectorAll('#hud img, #labels img').length"))
	})
	require.True(t, t.Run("webtransport", func(t *testing.T) { play(t, h, first, second, "webtransport") }))
	t.Run("websocket", func(t *testing.T) { play(t, h, second, first, "websocket") })
	assert.Empty(t, second.Errors())
	second.Close()

	t.Run("a click takes the mouse, which then looks and fires", func(t *testing.T) {
		require.NoError(t, chromedp.Do(first.Context, chromedp.MouseClickXY(200, 110)))
		first.await(t, "document.pointerLockElement && (seen.before = seen.view)")
		require.NoError(t, chromedp.Do(first.Context, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 260, 110), chromedp.MouseClickXY(260, 110)))
		first.await(t, "seen.view.yaw !== seen.before.yaw && seen.shots === 1")
	})
	t.Run("a gamepad plays", func(t *testing.T) {
		const plugIn = "!(navigator.getGamepads = () => [null, { mapping: 'standard', axes: [0, 0, 0, -1], buttons: { 7: { pressed: true } } }])"
		browsertest.Eval[bool](t, first.Page, plugIn)
		first.await(t, "seen.view.pitch > 10 && seen.shots > 1")
		browsertest.Eval[bool](t, first.Page, "delete navigator.getGamepads")
	})
	t.Run("losing focus releases keys", func(t *testing.T) {
		first.key(t, down, "KeyS")
		first.await(t, "seen.figures[seen.own].moving && document.querySelector('kbd.down')")
		browsertest.Eval[bool](t, first.Page, "dispatchEvent(new Event('blur'))")
		first.await(t, "!seen.figures[seen.own].moving && !document.querySelector('kbd.down')")
	})
	t.Run("it says why it was kicked, and joins again, even with no animation frames, as in a hidden tab", func(t *testing.T) {
		browsertest.Eval[int](t, first.Page, "(requestAnimationFrame = () => 0)()")
		h.locked(func() {
			for _, client := range h.server.Clients(nil) {
				require.NoError(t, h.server.Disconnect(client.Client, "a test"))
			}
		})
		first.await(t, "document.getElementById('notice-detail').textContent === 'A test.' && !document.getElementById('notice-reload').hidden")
		browsertest.Eval[bool](t, first.Page, "!arenaGame.join()")
		first.await(t, fmt.Sprintf("seen.own !== %d && document.getElementById('notice').hidden", first.id))
	})
	t.Run("no WebGL2", func(t *testing.T) {
		_, err := chromedp.Call(first.Context, page.AddScriptToEvaluateOnNewDocument,
			page.AddScriptToEvaluateOnNewDocumentParams{Source: "HTMLCanvasElement.prototype.getContext = () => null"})
		require.NoError(t, err)
		require.NoError(t, chromedp.Do(first.Context, chromedp.Navigate(h.url)))
		first.await(t, "document.getElementById('notice').innerText.includes('This browser has no WebGL2')")
	})
	assert.Empty(t, first.Errors())
}

// play has one page act, and waits at each step until it, the server and another page all see that.
func play(t *testing.T, h *host, actor, watcher *visitor, transport string) {
	actor.await(t, fmt.Sprintf("document.getElementById('link').textContent.startsWith(%q)", transport))
	allSee := func(what string, holds func(s, server sighting) bool) {
		t.Helper()
		eventually(t, func() (bool, string) {
			views := []sighting{h.sees(actor.id), actor.sees(t, actor.id), watcher.sees(t, actor.id)}
			differs := func(s sighting) bool { return !s.Present || !holds(s, views[0]) }
			return !slices.ContainsFunc(views, differs), fmt.Sprintf("%s; server, owner and watcher have %+v", what, views)
		})
	}
	allSaw := func(what string) {
		t.Helper()
		allSee(what, func(s, _ sighting) bool { return s.Ever[what] })
	}
	atRest := func(s, server sighting) bool {
		return !s.Moving && !s.Turning && exact.Distance(s.Position, server.Position) < 0.005 && math.Abs(exact.Turn(s.Yaw, server.Yaw)) < 0.1
	}
	allSee("standing", atRest)
	start := h.sees(actor.id)
	require.Empty(t, start.Ever)

	actor.key(t, down, "KeyW")
	allSaw("walking")
	actor.key(t, down, "ShiftLeft")
	allSaw("sprinting")
	eventually(t, func() (bool, string) { // a stalled page can sleep through one snare
		actor.press(t, "KeyQ")
		return actor.sees(t, actor.id).Ever["snared"] && watcher.sees(t, actor.id).Ever["snared"], "a snare"
	})
	allSaw("snared")
	actor.key(t, up, "ShiftLeft", "KeyW")
	allSee("stopped", atRest)
	stopped := h.sees(actor.id)
	assert.Less(t, stopped.Position[2], start.Position[2]-1)
	assert.InDelta(t, start.Position[0], stopped.Position[0], 0.01)

	actor.key(t, down, "ArrowLeft")
	allSaw("turning")
	actor.key(t, up, "ArrowLeft")
	allSee("turned on the spot", func(s, server sighting) bool {
		return atRest(s, server) && s.Yaw != stopped.Yaw && server.Position == stopped.Position
	})
}
