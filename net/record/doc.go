// Package record writes a match to a file as the server saw it, and plays it
// back bit for bit. It knows nothing of movement.
//
// A [Recorder] wraps the server's listener. For each tick it keeps the frame's
// time, all that the connections gave the server, and a digest of all that the
// server sent. A [Player] is a listener that gives the same to a fresh server,
// and checks that it sends the same. That takes the same build of the game, set
// up as before: keep its settings and seed in [Config.Header], and whatever
// reaches it from outside the network in [Recorder.Note] or [Recorder.Ask].
//
// A [Reader] gives a recording's ticks, packets and notes without running them,
// whichever release made it.
//
// A recording holds clients' addresses, messages and join tokens in the clear.
// Create the file with mode 0600.
//
// docs/recording.md has the file format and the limits.
package record
