// Package session lets a player reconnect to its character after a dropped connection, and be handed
// over to another server.
//
// List [Plugin] at both ends. The server's half is package keeper, so that a client
// links no code for tickets.
//
// The plugin keeps a client's Token up to date. So after a drop, dial and Connect as
// before, and after [Moved], do so to its Address. If that server is down or refuses,
// connect to the old server again, which gives the character back. To leave for good,
// Close with [Goodbye].
package session
