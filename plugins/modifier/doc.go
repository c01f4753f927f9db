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
// # Size
//
// An app keeps instances in one of two ways: see [Plugin.Instances]. In a pool,
// each slot takes 72 bytes of a character's predicted state, and there can be
// 2,048 kinds. Otherwise each of up to 64 kinds has a stack of 64 bytes. The
// built-in seven count in both.
package modifier
