// Package keeper is the server's half of package session. It admits players by ticket, keeps their
// characters in a store, holds a dropped player's character, and sends players on to other servers.
//
// List a [Keeper] on the server, make its Admit the server's, and give it a Store. Then use the
// event [Arrived] in place of systems.Joined. Package host does the rest; with a loop of your own,
// call [Keeper.Close] after the last tick.
//
// # No character is lost
//
// A player who joins by ticket gets its stored character. The Keeper stores the character every 3 s
// and when the stay ends, so a crash loses at most 5 s of play. No tick waits for the store. While
// the store fails, play goes on, writes are retried, and newcomers and [Keeper.Send] are refused.
// A record that cannot be opened refuses its player, and is kept. A player who has no character,
// as when the game has despawned it, keeps its last save.
//
// A hand-over stores the character before the player leaves. Its ticket works at the old
// server too, until the player has arrived. Any ticket works again if its player was refused, or
// if its connection failed before its client can have learnt how to come back.
//
// # No character is doubled
//
// A stay is a player's session on one server, and lasts across reconnections. A player has one stay on
// a server, so a second connection takes over from the first. Among servers, only the server with the
// lease on a record can write it. If the player joins another server, the holder ends the stay within
// about 3 s, and the new server waits for that. A dead server's leases end in 7 s.
//
// A server that cannot reach the store looks dead, so another can take its character while its copy
// is still in play. That copy is never stored, and its stay ends with a [Gone] that is Stale. A game
// in which players trade should stop trades while [Keeper.Health] returns an error.
//
// # Recordings
//
// If the server's listener is a record.Recorder, the Keeper records every result that depends on a clock, a key, a
// random number or the store. So the match replays at any later time, with no key and no Store.
package keeper
