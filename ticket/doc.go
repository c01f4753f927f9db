// Package ticket signs and checks join tickets. A ticket lets one player onto one
// server, soon, and once. It can carry a saved character.
//
// A matchmaker calls [Sign], and gives the result to the client as its Token. Package
// keeper has the server's Admit, which calls a [Checker].
//
// A ticket is a JSON Web Token signed with Ed25519 ("EdDSA"), so a matchmaker in any
// language can make one. It is not encrypted: the player can read it.
//
//	sub        the player
//	aud        the server
//	jti        a text that no other ticket has
//	iat, exp   when it was made and when it ends, at most 5 minutes apart
//	data       optional: the game's own text
//	character  optional: a save, in standard base64
//	handover   optional: true if that save replaces a character that the server holds
package ticket
