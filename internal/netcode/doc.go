// Package netcode has no code. The packages under it keep a character the same on the client that
// owns it and on the server, and show it to every other client.
//
// The scheme is client-side prediction with server reconciliation. The owner runs each move at once
// and sends it. The server runs the same move, compares a hash of the result, and corrects the owner
// only if the hashes differ. Other clients interpolate between snapshots. docs/architecture.md tells
// the life of a move in order.
//
// # Packages
//
//   - predict is the owner's side. It makes, combines and sends moves, and reconciles with a correction.
//   - authority is the server's side. It queues, replays and checks moves, waits out stalls, and
//     decides on corrections.
//   - snapshot holds the way from the server to viewers.
//   - spans pairs each event that starts something with the event that ends it.
//   - pace relates the clocks of owner, server and viewer.
//   - link wraps a connection: statistics, flow control, the packet rate and timeouts.
//   - wire encodes the packets, and its documentation is the protocol.
//   - origin tells the handler of a game's page whether the listener accepts a request's origin.
//
// predict and authority do not import each other. They share the packets, and the one function that
// runs a move, in internal/sim/mover. Package systems calls both.
//
// # Ideas
//
// A move depends only on what its owner knew. Besides input, a move names the effects, the nearby
// characters, the switches and the scenery that the owner had received. The server keeps a short
// history of each, and replays the move against the named versions, so an honest owner's result is
// the server's. authority bounds how old a named version may be.
//
// Time is a budget. A move states its own duration, and the server lets an owner's moves add up to
// no more than the time that has passed (pace.Balance). That defeats a speed hack.
//
// A stall is waited out. When an owner's packets stop, the server holds the character and spends the
// owner's patience (pace.Patience), while viewers are sent a dead-reckoned guess. The owner sends its
// unacknowledged moves again, and they run late. If the patience runs out, the server fills the gap
// with idle moves, and corrects the owner.
//
// Every correction has a cause. The server notes whatever could explain a mismatch, such as an effect
// or a write by the game. A correction without a cause is a desync, which is a plugin's mistake.
//
// An epoch is one client's control of one character, from a hand-over or a respawn to the next.
// Moves and corrections are numbered within an epoch, and packets from an earlier epoch are ignored.
//
// Predicted events are delivered once. The owner keeps a ledger of the events that its game has
// heard. After a replay it delivers only the new events, and retracts the events that did not happen.
package netcode
