// Package simlink is a network with latency, jitter, loss, duplicates, outages
// and stalls, for tests and for trying a game on a bad link.
//
// A [Network] joins clients to a server in memory, on a simulated clock: the
// same seed and the same calls give the same packets at the same times. [Wrap]
// puts the same faults on a real connection. Neither starts a goroutine, reads
// the wall clock, or allocates in a steady state.
//
// Each direction of a link holds 4,096 datagrams, past which the oldest are
// dropped, and 1 MiB of messages, past which the link closes.
//
// Each packet takes RTT/2 plus 0 to Jitter. A lost message is sent again after RTT + Jitter + 25
// ms. Outage drops datagrams and holds messages; Stall holds everything.
package simlink
