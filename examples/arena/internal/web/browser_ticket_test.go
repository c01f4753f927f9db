package web

import (
	"crypto/ed25519"
	"net/url"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
	"github.com/surefoot-go/surefoot/ticket"
)

func TestAVisitorWhoIsSentOnKeepsItsNameAndScore(t *testing.T) {
	browser, old, next := startBrowser(t), startHost(t), startHost(t)
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	next.locked(func() { next.keeper.Tickets = ticket.NewChecker(next.url, time.Now(), public) })
	v := old.visit(t, browser, url.Values{"name": {"Ada"}}, desktop)
	old.locked(func() {
		old.keeper.Key = private
		ecs.Each(old.app, func(_ ecs.Entity, player *game.Player) { player.Score = 41 })
		require.NoError(t, old.keeper.Send(old.server.Clients(nil)[0].Client, next.url+"?quality=low"))
	})
	require.Eventually(t, func() (arrived bool) {
		next.locked(func() { arrived = len(next.server.Clients(nil)) > 0 })
		return arrived
	}, time.Minute, 50*time.Millisecond)
	v.do(t, chromedp.EmulateViewport(1100, 700))
	v.awaitText(t, "#scores .own", "Ada")
	v.awaitText(t, "#scores .own", "41")
	assert.NotContains(t, browsertest.Eval[string](t, v.Page, "location.href"), "ticket")
}
