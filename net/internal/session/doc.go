// Package session turns a transport's blocking reads and writes into a
// net.Conn. Framing, queues, keep-alives and closing are here, once for every
// transport, native or in a browser.
//
// # Framing
//
// WebTransport uses QUIC datagrams as they are, and one stream that the server opens. On WebSocket
// the binary messages each way form that stream. A frame is a kind in one byte, a length in three,
// and a payload. Numbers are big-endian.
//
//   - 1, welcome: Version (1) in one byte; the idle timeout in ms and the queue limit in four
//     each. The server's first frame.
//   - 2, refusal: A net.Refusal in one byte, and the reason. In place of the welcome.
//   - 3, message: The message.
//   - 4, datagram: The datagram. On WebTransport only an empty one, which Chromium would otherwise
//     drop.
//   - 5, ping; 6, pong: None. On WebTransport a client sends several at once, so that the packet
//     is large enough to draw a reset.
//   - 7, close: The reason in UTF-8. The receiver hangs up.
package session
