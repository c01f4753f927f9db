// Package net is what the rest of Surefoot knows of a network. It knows nothing
// of movement.
//
// A [Conn] carries datagrams, which may be lost, and reliable messages in order.
// A [Listener] hands a server its connections. No call blocks, so a game polls
// them from its own loop. The subpackages implement them:
//
//   - webtransport and websocket, for native and browser clients
//   - transport, which offers both and falls back from the first to the second
//   - simlink, a bad network on a simulated clock
//   - record, which writes a match to a file and plays it back
//
// [BitWriter] and [BitReader] are the codec that packets are written in. The
// reader is safe on any bytes: its first error sticks, so a decoder reads all of
// its fields and then checks once, with [BitReader.End].
package net
