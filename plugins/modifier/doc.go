// Package modifier changes how a character moves for a while: boosts, snares,
// roots, stuns, knockbacks and kinds of the game's own.
//
// A [Kind] is plain data with one or more levels, and is itself a plugin. A
// character has up to 8 instances of a kind, which resolve to one level. The
// scales of different kinds multiply. An instance has one of three origins:
//
//   - The server starts it with [Kind.Apply], by any systems.Delivery.
//   - A step predicts it with [Stack.Hold] or [Stack.Add], as a zone or a pickup does.
//   - The owner asks for it with [Kind.Ask], and the server's [Kind.Allow] may overrule.
//
// Durations are predicted state, so an end costs no correction. [Added],
// [Changed] and [Removed] reach the owner, the server and proxies, and all three
// can read [Kind.Level].
//
// # Instances that carry data
//
// [Kind.ApplyWith] and [Stack.AddWith] give an instance [Options]: its own speed
// or strength, a source, tags and a payload. [Cleanse] ends instances by tag,
// [Kind.Immune] keeps them off, [OnApply] scales or refuses them, and [List]
// feeds a buff bar. Package kindfile reads [Kinds] from a designer's file.
//
// # Built-in kinds
//
//	Boost     top speed x1.5
//	Haste     top speed x1.5 while sprinting
//	Slow      top speed x0.5
//	Snare     top speed x0.5
//	SlowFall  gravity x0.1
//	Root      stops horizontal motion at once; no moving or jumping
//	Stun      a root with no turning and no abilities
//
// To change one, list a kind of the same name among the app's plugins:
//
//	snare := modifier.Snare
//	snare.Levels = []modifier.Level{{Speed: new(0.7)}, {Speed: new(0.3)}}
//
// # Steps
//
// "modifier.restrict" in phase Prepare roots and stuns. "modifier.ask" in
// Abilities reads the owner's requests. "modifier" in Adjust scales the move,
// runs the timers and calls each kind's own step.
//
// # Which instance rules
//
// The strongest instance gives a kind's scales: the one that takes top speed furthest from normal,
// as a ratio, then the higher level, then the greater Strength. Instances with neither Speed nor
// Strength rank by level among themselves. With "Resolve: modifier.Multiply", all instances'
// scales multiply, and a move's holds count as one. What is forbidden follows the resolved level.
//
// An end within a move counts from that instant: under a snare, boost, root, stun or slow fall, a
// runner at 20 fps finishes within 3.5 cm of one at 1,000 fps ("go test ./plugins/modifier -run
// AnEndWithin"). Jumping, turning and abilities come back with the next move.
//
// The acknowledged instances on their way to one owner must fit a datagram, or the last are late
// and cost a correction. That holds 32 with a speed and a source, or a dozen with full payloads.
//
// A higher request than Kind.Allow permits is lowered from its first move on the server, and costs
// one correction. A rule that reads only predicted state need cost none: give your plugin its own
// input, and call Stack.Hold from its step. A respawn ends every instance, with no events, and so
// does a change to a kind of character without modifiers: [Kind.Level] then reads zero everywhere.
//
// # Size and cost
//
// An app keeps instances in one of two ways: see [Plugin.Instances]. Multiply, Limit, Priority and
// Kinds need a pool too, where a kind that is held takes one slot. The built-in seven count among
// the kinds.
//
//   - In a pool there can be 2,048 kinds, of which 64 with an Allow. A character has 48 bytes of
//     predicted state and 72 for each slot, with room made for 4, 8, 16, 24, 32 or 48. A slot
//     takes 8.5 of the 600 bytes for proxies, who are sent the time at which an instance ends, so
//     a countdown costs nothing.
//   - Without one there can be 64. A character has 528 bytes for up to 8 kinds and 64 for each
//     further one, with room made for 12, 16, 24, 32, 48 or 64. Event counts add 6 a kind. A ninth
//     instance drops the oldest.
//
// No step allocates. Without a pool, the modifier steps take 8 ns a move with nothing on, 55 ns
// with a snare and 320 ns with all seven built-in kinds. Saving and hashing the state comes on
// top. Each figure is the best of 40 runs on a shared AMD EPYC core:
//
//	go test -run '^$' -bench Step -benchtime 10000x -count 40 ./plugins/modifier
//
// With a pool, a character's cost follows its slots and not the kinds that exist. These are the
// server's bytes for a whole walking monster with two instances, from "go test -run '^$' -bench
// Kinds ./plugins/modifier", which also times its moves:
//
//	          7 kinds  40 kinds  500 kinds
//	No pool   12.1 KB  21.3 KB
//	8 slots   13.6 KB  13.6 KB   13.5 KB
//	16 slots  16.0 KB  16.0 KB   15.9 KB
package modifier
