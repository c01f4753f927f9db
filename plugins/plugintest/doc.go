// Package plugintest finds the mistakes in a plugin that cause desyncs, in one call:
//
//	func TestDash(t *testing.T) { plugintest.Check(t, dash.Plugin{}) }
//
// [Check] plays short matches with generated input, at several frame rates,
// latencies and losses, with and without move combining and forced corrections.
// It watches every run of every move, on the owner and on the server, and holds
// the plugin to these rules:
//
//   - The same state and input give the same state and events, to the bit.
//   - A step changes nothing but predicted state and its Move, and reads neither
//     the wall clock nor global randomness.
//   - State stays finite, and nothing panics.
//   - The game hears each event once, on the owner and on the server.
//
// A failure names the seed, the move, the step, the field, both values and the
// likely cause, with the line of source where that can be found.
//
// For a game's own tests, package harness has the matches that Check plays.
//
// # The matches
//
// Check plays seven matches of six seconds: from 15 to 240 fps, with round trips of up to 300 ms
// and up to 10% loss, with and without move combining. In three, the server also forces
// corrections, pushes and teleports. Input is generated for every type that the plugins declare,
// within its tags' ranges, and the server applies any modifier.Kind that Check or With is given.
// "go test ./plugins/plugintest -bench Check -run ^$" times it.
//
// Given a systems.Kind, as the plugin or in With, Check also plays the matches as a character of that
// kind. It finds a fault even in a correction that has another cause.
//
// # What it cannot see
//
//   - Code that the matches never run. If an ability needs a place or a sequence, steer there with
//     OnOwner, and assert that it happened.
//   - Results that differ between processors. Use package "exact", and look for fused lines as its
//     documentation says.
//   - A counter or an ecs.Emit in another package. These leave no trace in state, so Check finds
//     them in the source of the step, and of the functions in its package that it names. The
//     source also tells the clock, randomness and map order apart. Without it, as in a test binary
//     on another machine, the report names all three.
//   - Moves in a tick where the server's plugins call systems.Apply. That is how a server
//     overrules an owner on purpose.
//   - Moves in a match where a door caused a correction. Only its unexplained corrections count.
package plugintest
