// Package pieces sends scenery to clients, beside the snapshots that carry other entities.
//
// A piece is sent as a record: what one slot holds now, whole. Records go in chunks, which are
// datagrams with numbers of their own that the client acknowledges. Nothing is resent blindly: for
// each client, a [Sender] keeps the slots whose newest record is not yet acknowledged, and sends
// the nearest first. A client whose scenery is up to date is sent nothing. Records within its reach or sight are
// repeated until they are acknowledged. Those further off are sent less often, and again only if lost.
//
// With its chunks, the sender offers a [world.View]: a snapshot and a box, within which the client
// has every piece once those chunks have come. The client's [Receiver] accepts the view when they
// have, and its moves then name it. The box grows as a newcomer's pieces arrive, and follows its character.
// Where more changes than a snapshot holds, the sender works in rounds, and offers a view after each.
//
// A [Source] is the server's part that all clients share: each snapshot's changes, and the game's
// own replicated components on pieces.
package pieces
