// Package sim has no code. The packages under it run one move, with the same bits on the owner and on the server.
//
// A move is a duration and the input for it. Its result depends only on the character's predicted state
// and on the world that the move names, so the server's replay of a move is the owner's own run of it.
//
//   - "mover" runs a move: it loads the input, sets up the world, and calls the plugins' steps and the
//     motor. It also saves, restores and hashes predicted state.
//   - "motor" moves one capsule through triangles: walking, falling, swimming and riding platforms.
//   - "contact" collides a move with other characters, and answers a step's questions about them.
//   - "world" holds what changes during play, and enough of its history to replay a late move.
//   - "geom" has triangles, capsules and bounding-volume trees. "grid" finds points near a place, and "boxes"
//     finds boxes along a line.
//
// # The world that a move names
//
// A client hears of each change about a round trip late. So each move says which updates its client had,
// and both ends collide against those, extrapolated to the time of the move.
//
//	Set       The other characters near the owner, as one snapshot had them
//	View      Every piece of scenery within a box, as one snapshot had it
//	Flips     How many switches of the level's doors the client had heard of
//
// The server replaces a name that is too old, which bounds what a client gains by not listening.
// The server's own characters use the world as it is.
//
// # Scenery
//
// A piece is a body or a zone that was made during play. A Track is the history of one piece: a version
// for each snapshot in which the piece changed. One tree finds tracks for all clients, and a view picks
// each track's version. A move that would leave its view's box is taken back, and the character waits:
// otherwise both ends would agree on walking through a wall that the client lacks.
//
// # Edits
//
// An Edit is a change that a step has asked for. It stays in the character's predicted state, laid over each
// move's view, until a view brings the server's verdict. Steering one piece again replaces its edit, which
// makes a chain. A loose object's motion is a sample, from which each end flies the object on in fixed steps.
//
// # Decks
//
// A deck is a moving body that a character rides, which other engines call a movement base. A rider's
// velocity is relative to its deck. An update can shift a deck, so the rider remembers where its last move
// had the deck, and goes along with the shift.
package sim
