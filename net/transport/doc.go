// Package transport is how a game normally goes online. [Listen] serves
// WebTransport, WebSocket and the game's own pages on one port number. [Dial],
// native or in a browser, takes the listener's address, tries WebTransport and
// falls back to WebSocket.
//
// An address is a URL, which a browser can open too:
//
//	http://192.0.2.1:4433/#pin=9f86…  the server's own certificate, pinned
//	https://game.example:4433/        a real certificate
//	http://127.0.0.1:4433/            the pin is fetched from the server
//
// Every connection is encrypted and verified, with two exceptions, which
// [Conn.Secure] reports and [DialConfig] restricts: a pin fetched over plain
// HTTP proves nothing, and a browser's WebSocket to an http address is plain.
package transport
