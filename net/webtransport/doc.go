// Package webtransport connects clients to a server over QUIC: real datagrams
// and one reliable stream, always encrypted. [Dial] also works under GOOS=js,
// through the browser's own WebTransport.
//
// By default a server makes its own certificate, and clients pin its hash.
// Most games use package transport, which adds the WebSocket fallback.
package webtransport
