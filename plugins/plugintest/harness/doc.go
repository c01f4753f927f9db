// Package harness plays a server and its clients on a simulated clock, joined by
// simulated links. It is for a game's own tests: a minute of play takes
// milliseconds, and the same seed gives the same match.
package harness
