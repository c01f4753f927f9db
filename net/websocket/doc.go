// Package websocket connects clients to a server where UDP does not get
// through. A [Listener] is an http.Handler for a game's own HTTP server, and is
// encrypted if that server is. [Dial] also works under GOOS=js.
//
// Datagrams share the one TCP stream. When it backs up they are dropped, not
// queued. Most games use package transport, which tries WebTransport first.
package websocket
