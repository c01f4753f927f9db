// Package keeper is the server's half of package session. It admits players by ticket,
// holds a dropped player's character, and sends players on to other servers.
//
// List a [Keeper] on the server, and make its Admit the server's. Then use the event
// [Arrived] in place of systems.Joined, and [Gone] to store a character.
//
// # No character is doubled
//
// A player has one stay, so a second connection takes over from the first, with the character
// that is here. Only a hand-over brings its own, and the older stay then ends with [Gone].
// A character that is sent on leaves this server as it is saved, and its ticket is good once.
//
// # Nor lost, with two exceptions
//
// A ticket works again if Place refused its player, or its connection failed before its
// client can have learnt how to come back. One who comes back after being sent on is given
// the same ticket again.
// A character is lost if its ticket is not taken within a minute, or its server dies.
// A game that would keep it stores it on [Gone], and from [Keeper.Players] when it stops.
//
// # Recordings
//
// A Keeper asks its server's listener, if that is a record.Recorder, for all that takes a
// clock, a key or a random number. So the match replays at any later time, with no key.
package keeper
