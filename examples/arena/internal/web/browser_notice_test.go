package web

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/internal/test/browsertest"
)

func TestNamesOnThePage(t *testing.T) {
	browser, h := startBrowser(t), startHost(t)
	v := h.visit(t, browser, url.Values{"name": {"\u3164"}}, desktop)
	rename := func(t *testing.T, name string) {
		v.run(t, fmt.Sprintf("document.getElementById('name').value = %q", name))
		v.click(t, "#rename button")
	}

	t.Run("an invisible one is refused over the game", func(t *testing.T) {
		v.awaitText(t, "#toast", "The name would be invisible")
		assert.Contains(t, v.text(t, "#scores .own"), "Guest")
	})
	t.Run("a long one is refused in plain words", func(t *testing.T) {
		rename(t, strings.Repeat("🐐", 13))
		v.awaitText(t, "#name-refusal", "The name is too long")
	})
	t.Run("a new one outlasts a reload", func(t *testing.T) {
		rename(t, "Ada & Bo")
		v.awaitText(t, "#scores .own", "Ada & Bo")
		v.do(t, chromedp.Reload())
		v.awaitText(t, "#scores .own", "Ada & Bo")
		assert.Contains(t, browsertest.Eval[string](t, v.Page, "location.search"), "quality=low")
	})
	t.Run("a taken one gets a number", func(t *testing.T) {
		rename(t, "Cy")
		v.awaitText(t, "#scores .own", "Cy")
		v.do(t, chromedp.EmulateViewport(200, 200))
		twin := h.visit(t, browser, url.Values{"name": {"cy"}})
		twin.awaitText(t, "#toast", "That name is taken, so you are cy 2.")
	})
	assert.Empty(t, v.Errors())
}

func TestThePageSaysWhatIsWrong(t *testing.T) {
	browser, h := startBrowser(t), startHost(t)
	v := h.visit(t, browser, url.Values{"transport": {"WebSocket"}})

	t.Run("a lost WebGL context", func(t *testing.T) {
		v.run(t, "seen.context = document.getElementById('view').getContext('webgl2').getExtension('WEBGL_lose_context'); seen.context.loseContext()")
		v.awaitText(t, "#notice", "WebGL context was lost")
		v.run(t, "seen.context.restoreContext()")
		v.await(t, "document.getElementById('notice').hidden")
	})
	t.Run("an unknown transport", func(t *testing.T) {
		v.do(t, chromedp.Navigate(h.url+"?quality=low&transport=%3Cb%3Eudp"))
		v.awaitText(t, "#notice", "It has ?transport=<b>udp. The choices are")
		assert.Equal(t, "?quality=low", browsertest.Eval[string](t, v.Page, "document.getElementById('notice-link').search"))
	})
	assert.Empty(t, v.Errors())
	t.Run("WebTransport from a plain page on another host", func(t *testing.T) {
		v.do(t, chromedp.Navigate(strings.Replace(h.url, "127.0.0.1", "lan.test", 1)+"?transport=webtransport"))
		v.awaitText(t, "#notice", "only to an https page or to localhost")
	})
}
