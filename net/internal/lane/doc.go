// Package lane carries a native client's datagrams beside its QUIC connection, on the same UDP
// port, at a fraction of the cost. The connection supplies the keys, keeps the handshake, reliable
// messages and timeouts, and takes the datagrams whenever the lane cannot.
//
// # Opening
//
// The client's WebTransport request has the header "Surefoot-Lane: 1". The response has the same
// header, with the lane's id in decimal, or lacks it if there is to be no lane. Both ends export
// 56 bytes from the TLS session (RFC 8446, section 7.5) with the label "EXPORTER-surefoot-lane-1"
// and no context. They are a 16-byte key and a 12-byte nonce base for the client's packets, and
// then the same for the server's.
//
// # Packets
//
// A packet has 1 byte for its kind, whose top two bits are clear, as QUIC's never are; 4 for the
// lane's id; and 4 for a counter, from 1 in each direction. The payload follows, sealed with
// AES-128-GCM. The nonce is the base XOR the counter, and those 9 bytes are the associated data.
//
//   - 1, data: A datagram.
//   - 2, probe: A random token of 8 bytes, and 8 zeros, so that it is as long as its answer.
//   - 3, challenge: The same, to an address that the server has not been using. The client also
//     pings over QUIC, so that follows too.
//   - 4, answer: The token; the counter of the packet that had it; and how many of the peer's
//     packets have arrived, in 4 bytes each.
//
// A packet that is not authentic, has been seen, or is 256 or more behind the newest is dropped
// with no answer. The server sends data only to an address from which a challenge has been
// answered.
//
// # When QUIC takes over
//
// A sender probes twice a second, and sooner after 150 ms of silence. It repeats an unanswered
// probe every 100 ms.
//
//	While                                                                                  For
//	No probe has been answered in the last 2 s                                             Until one is
//	An answer is 350 ms later than two round trips                                         Until it comes
//	More than one packet in six is lost. The lane has no congestion control, and QUIC has  5 s
//	Over 256 KiB a second are sent, after a burst of 64 KiB                                The excess
//	A key has sealed 2²⁸ packets                                                           The rest of the connection
//
// # The server's socket
//
// Waking a thread costs more than reading a packet. On Linux the socket is therefore kept from
// Go's poller, and past 1,000 packets a second it is read in batches, by the game's own goroutine
// as a tick begins. QUIC's packets then wait up to 2 ms if any client is without a lane, and
// otherwise until that tick, or 20 ms. Other systems read each packet as it comes.
package lane
