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
//
// # Dialling
//
// Handler gets every path but "/surefoot/connect", "/surefoot/pin" and "/surefoot/certificates".
//
// "Close(reason)" sends the queued messages and then the reason, for up to 2 s. A client that is
// about to exit waits for "<-conn.Done()". To stop a server gently, call Drain, which refuses
// newcomers while games and pages go on, and later Close.
//
// # Certificates and pins
//
// By default a server makes its own certificate, and its address carries the pin: the
// certificate's SHA-256 in hex. Browsers accept a pinned certificate only if it is short-lived, so
// it lives 10 days and is renewed every 5, under one key. The server shows its earlier
// certificates behind the current one, and a client accepts a pin that matches any of them with
// the same key. The first address therefore works for as long as the server runs, and later ones
// for 30 days. A restart makes a new key, and a new address.
//
// A browser given an old pin reads the chain from "/surefoot/certificates". An https page may not
// fetch that from an http address, so hand such a page a fresh Address().
//
// With Config.TLS the server uses your certificates, the TCP port speaks only HTTPS, and the
// address has no pin. Set PublicHost to the certificate's name. GetCertificate serves both
// transports, so it can renew one. An autocert.Manager's TLSConfig() works as it is: the TCP port
// keeps your NextProtos, such as that of the TLS-ALPN challenge, but for "h2".
//
// # Crashes and changing networks
//
// A server that restarts after a crash ends its old WebTransport connections with a stateless
// reset, as each client's next packet arrives: "the connection was lost: the server has
// restarted…". It must listen on the same address, and have a secret that outlives the process.
// Otherwise its clients wait for IdleTimeout.
//
//   - Config.ResetKey is such a secret: 16 or more random bytes. Give each machine its own key, since a
//     machine that shares a key can be made to reset the other machine's clients.
//   - Without a ResetKey, a secret is derived from the host name and the first key in TLS.Certificates.
//   - With neither, as with GetCertificate, there is none.
//
// Clients send a keep-alive every quarter of IdleTimeout, and at least every 5 s, so a silent client on
// WebTransport outlives a NAT's change of port. QUIC starts with packets of 1,200 bytes, which cross a
// 1,280-byte link such as a VPN's, and hold the largest datagram. A browser picks the size of its own.
//
// # Fixed limits
//
// The limits that can be set are in net.Limits, where a queued message counts for 64 bytes more than it
// has. A download that takes no byte for IdleTimeout is dropped.
//
//   - A datagram holds 1,100 bytes, and a message 64 KiB. Sending more returns a *net.TooLargeError.
//   - A peer's frame that is larger, or malformed, closes the connection with the cause. Such a
//     QUIC datagram is dropped.
//   - A close reason is cut at 1,000 bytes.
//   - 256 datagrams are queued each way, and then the oldest is dropped.
//   - A datagram that has waited 200 ms to be sent is dropped. quic-go holds up to 32 more, which
//     cannot be recalled.
//   - TCP and QUIC sockets, for pages and handshakes too, can number twice each connection limit, plus
//     256. Further sockets are dropped with no reason.
//
// A timeout is noticed up to a quarter late. A WebTransport server also waits for three of QUIC's
// probe timeouts, if that is longer.
//
// The browser itself answers keep-alives, so a hidden or frozen tab stays connected. Chromium ends
// a WebTransport connection on its own after an outage of about 6 s, whatever IdleTimeout says: a
// page must be ready to dial again.
//
// On WebSocket, datagrams stop when a ping is 300 ms later than the best round trip, or has 64 KiB
// of them behind it. They resume with its answer, so a slow socket holds little that is stale.
//
// # Logs
//
// Only a panic in Handler is logged, unless you set Config.Logger. That hears of refusals, HTTP
// errors and a small UDP buffer; on Linux, give a busy server "sysctl -w
// net.core.rmem_max=7500000". To keep quic-go's own warning off the standard logger, the first
// listen or dial sets QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING in the process, unless you have set
// it.
package transport
