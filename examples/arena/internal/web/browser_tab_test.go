package web

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
)

func TestATabThatLoadsInTheBackgroundJoinsAndKeepsItsCharacterAfterBack(t *testing.T) {
	needBrowser(t)
	h := startHost(t)
	h.locked(func() { h.keeper.Grace = patience })
	v := &visitor{Page: browsertest.StartWindow(t).Open(t, "about:blank")}
	_, err := chromedp.Call(v.Context, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	require.NoError(t, err)
	v.do(t, chromedp.Navigate(h.url+"?quality=low"))
	v.await(t, "document.hidden && globalThis.arenaGame?.me")
	own := browsertest.Eval[components.NetID](t, v.Page, "arenaGame.me.id")
	players := func(want int) {
		eventually(t, func() (ok bool, state string) {
			h.locked(func() { ok = len(h.server.Clients(nil)) == want })
			return ok, fmt.Sprint(want, " players")
		})
	}

	v.run(t, "location.assign('/icon.svg')")
	players(0)
	eventually(t, func() (bool, string) {
		return browsertest.Eval[bool](t, v.Page, "location.pathname === '/icon.svg'"), "another page"
	})
	v.run(t, "history.back()")
	players(1)
	v.await(t, fmt.Sprintf("arenaGame.status.state === 'playing' && arenaGame.me?.id === %d", own))
}
