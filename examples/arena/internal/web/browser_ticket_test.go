package web

import (
	"crypto/ed25519"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/internal/test/browsertest"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/systems"
	"github.com/surefoot-go/surefoot/ticket"
)

func TestAVisitorWhoIsSentOnKeepsItsNameAndScore(t *testing.T) {
	browser, old, next := startBrowser(t), startHost(t), startHost(t)
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	characters := &store.Memory{}
	old.locked(func() { old.keeper.Store = characters })
	next.locked(func() {
		next.keeper.Store, next.keeper.Tickets = characters, ticket.NewChecker(next.url, time.Now(), public)
	})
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

func TestAVisitorWhomTheNextServerRefusesComesBackToItsCharacter(t *testing.T) {
	browser, old, next := startBrowser(t), startHost(t), startHost(t)
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	old.locked(func() { old.keeper.Store = &store.Memory{} })
	next.locked(func() { next.keeper.Tickets = ticket.NewChecker("another.example", time.Now(), public) })
	v := old.visit(t, browser, url.Values{"name": {"Ada"}}, desktop)
	var first components.ClientID
	old.locked(func() {
		old.keeper.Key, first = private, old.server.Clients(nil)[0].Client
		ecs.Each(old.app, func(_ ecs.Entity, player *game.Player) { player.Score = 41 })
		require.NoError(t, old.keeper.Send(first, next.url+"?quality=low"))
	})
	require.Eventually(t, func() (back bool) {
		old.locked(func() {
			back = slices.ContainsFunc(old.server.Clients(nil), func(s systems.Stats) bool { return s.Client != first })
		})
		return back
	}, 2*time.Minute, 50*time.Millisecond)
	v.do(t, chromedp.EmulateViewport(1100, 700))
	v.awaitText(t, "#scores .own", "Ada")
	v.awaitText(t, "#scores .own", "41")
}
