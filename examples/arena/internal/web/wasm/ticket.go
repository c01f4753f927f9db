//go:build js && wasm

package main

import (
	"strings"
	"syscall/js"

	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/web/client"
)

const (
	// sentMark ends the link by which another server's page sends a player here.
	sentMark = "&sent"
	// wayBack is the key under which a tab keeps the ticket that it left this page with.
	wayBack = "arena.ticket"
)

// takeTicket moves any ticket out of the address bar, where it would be bookmarked or shared.
// A tab that comes back from a server which did not take it joins with the ticket that it left with.
func takeTicket(session *client.Session) {
	location, history := js.Global().Get("location"), js.Global().Get("history")
	session.Open = func(address, ticket string) {
		// The ticket is kept in this page's entry in the tab's history, which no other page can read.
		history.Call("replaceState", map[string]any{wayBack: ticket}, "")
		js.Global().Call("addEventListener", "pageshow", js.FuncOf(func(js.Value, []js.Value) any { return location.Call("reload") }))
		location.Call("assign", game.TicketLink(address, ticket)+sentMark)
	}
	rest, ticket, _ := strings.Cut(location.Get("href").String(), game.TicketMark)
	ticket, sent := strings.CutSuffix(ticket, sentMark)
	if sent {
		session.TurnBack = func() { history.Call("back") }
	}
	if state := history.Get("state"); ticket == "" && state.Truthy() {
		ticket = state.Get(wayBack).String()
	}
	session.Ticket = ticket
	history.Call("replaceState", nil, "", rest)
}
