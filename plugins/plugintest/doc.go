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
package plugintest
