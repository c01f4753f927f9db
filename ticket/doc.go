// Package ticket signs and checks join tickets. A ticket lets one player onto one
// server, soon, and once. It can carry a saved character.
//
// A matchmaker calls [Sign], and gives the result to the client as its Token. Package
// keeper has the server's Admit, which calls a [Checker].
//
// A ticket is a JSON Web Token signed with Ed25519 (alg "EdDSA" or "Ed25519"), so a matchmaker
// in any language can make one. It is not encrypted: the player can read it. A header with
// crit is refused, since no extension is supported.
//
//	sub        the player, as a string
//	aud        the server
//	jti        a text that no other ticket has
//	iat, exp   when it was made and when it ends, in seconds since 1970, at most 5 minutes apart
//	data       optional: the game's own text
//	character  optional: a save, in standard base64
//	handover   optional: true if that save replaces a character that the server holds
//	version    optional: the least version that the player's record in the store must have
//
// The signer's clock may differ from the server's by 5 s.
package ticket
