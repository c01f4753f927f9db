// Package modifier changes how a character moves for a while: boosts, snares, roots, stuns,
// knockbacks and a game's own status effects.
//
// A [Kind] describes one status effect, with one or more levels. It is plain data, and is also a
// plugin. Each application of a kind to a character is an instance. An instance starts in one of three ways:
//
//   - The server calls [Kind.Apply], with any systems.Delivery.
//   - A step predicts it with [Stack.Hold] or [Stack.Add], as a zone or a pickup does.
//   - The owner asks for it with [Kind.Ask], and the server's [Kind.Allow] may overrule.
//
// A character's instances of one kind resolve to one level, and the scales of different kinds
// multiply. Durations are predicted state, so an instance ends with no correction. The events
// [Added], [Changed] and [Removed] reach the owner, the server and proxies, and all three can read
// [Kind.Level].
//
// # Options and tags
//
// [Kind.ApplyWith] and [Stack.AddWith] give an instance [Options]: its own speed or strength, a
// source, tags and a payload. [Cleanse] ends instances by tag, [Kind.Immune] keeps them off,
// [OnApply] scales or refuses them, and [List] feeds a buff bar. Package kindfile reads [Kinds] from
// a designer's file.
//
// # Behaviour
//
// [Kind.Behave] gives a kind code of its own, a [Behaviour], which can act as an instance starts and
// ends and at a period, rewrite the move's input, and change the move. It is predicted, and the server
// runs it whatever the owner sends. See examples/curses.
//
// # Built-in kinds
//
//	Kind      Effect                                         Tags
//	Boost     top speed x1.5                                 boost, buff
//	Haste     top speed x1.5 while sprinting                 haste, buff
//	SlowFall  gravity x0.1                                   slowfall, buff
//	Slow      top speed x0.5                                 slow, debuff
//	Snare     top speed x0.5                                 snare, slow, debuff
//	Root      stops horizontal motion; no moving or jumping  root, control, debuff
//	Stun      a root with no turning and no abilities        stun, control, debuff
//
// To change a built-in kind, list a kind of the same name among the app's plugins:
//
//	snare := modifier.Snare
//	snare.Levels = []modifier.Level{{Speed: new(0.7)}, {Speed: new(0.3)}}
//
// # Which instance applies
//
// The strongest instance gives a kind's scales. That is the instance which takes top speed furthest
// from normal, as a ratio; then the higher level; then the greater Strength. Instances with neither
// Speed nor Strength rank by level among themselves. With "Resolve: modifier.Multiply", the scales
// of all instances multiply, and a move's holds count as one instance. The resolved level decides
// what is forbidden.
//
// # Steps and timing
//
// The step "modifier.restrict", in phase Prepare, roots and stuns. "modifier.ask", in Abilities,
// reads the owner's requests. "modifier", in Adjust, scales the move and runs the timers.
// "modifier.steer", in Steer, and "modifier.finish", in Finish, exist only if a Behaviour needs them.
//
// An instance that ends within a move counts only up to that instant. Under a snare, boost, root,
// stun or slow fall, a runner at 20 fps finishes within 3.5 cm of a runner at 1,000 fps
// ("go test ./plugins/modifier -run AnEndWithin"). Jumping, turning and abilities come back with the
// next move. Timers also run while the server holds a character still for its owner, as after a
// change of kind.
//
// If the owner asks for a higher level than Kind.Allow permits, the server lowers it from the first
// move, at the cost of one correction. A rule that reads only predicted state can avoid the
// correction: give your plugin its own input, and call Stack.Hold from its step.
//
// # Size and cost
//
// A character's instances share a pool of slots: see [Plugin.Instances]. A slot takes 88 bytes of
// predicted state, and 8.5 of the 600 bytes that proxies can be sent. A move saves, hashes and
// compares only the slots in use, and allocates nothing. Proxies are sent the time at which an
// instance ends, so a countdown costs no bandwidth.
// An app can have 2,048 kinds, of which 64 can have an Allow, and 128 tags.
//
// The acknowledged instances on their way to one owner must fit a datagram, or the last of them are
// late and cost a correction. A datagram holds 32 instances with a speed and a source, or 12 with
// full payloads.
//
// To measure a move: go test -run '^$' -bench 'Steps|Kinds|Behaviour' ./plugins/modifier
package modifier
