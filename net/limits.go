package net

import "time"

// Limits bound what clients can take from a listener on a real network. The
// zero value gives the defaults.
type Limits struct {
	// MaxConns is the most open connections. Default 1,024.
	MaxConns int
	// MaxConnsPerAddr is the most from one IPv4 address or IPv6 /64. Default 32,
	// and none for loopback; a value set here holds for loopback too.
	MaxConnsPerAddr int
	// HandshakeTimeout is how long a client has to connect: 100 ms to 10 min,
	// default 10 s.
	HandshakeTimeout time.Duration
	// IdleTimeout ends a connection whose peer answers nothing, not even
	// keep-alives: 100 ms to 10 min, default 30 s. Clients adopt it.
	IdleTimeout time.Duration
	// MaxQueuedBytes bounds a connection's unsent messages, and its unread messages; past it the
	// connection closes. 128 KiB to 64 MiB, default 1 MiB. Clients adopt it.
	MaxQueuedBytes int
	// Origins lists the pages that may connect, besides those from the server's
	// own host and port: "https://game.example", "https://*.game.example",
	// "http://localhost:*", or "*" for all.
	Origins []string
}
