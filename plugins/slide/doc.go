// Package slide lets a running character drop into a slide, low enough to pass under things.
//
// List [Plugin], and hold the character's [Input]. With Plugin.OnCrouch, crouching does the same, so a
// game needs no new button. A slide starts on the ground at 6 m/s or more, which by default takes a
// sprint, unless a wall is just ahead. A character that lands with the input held slides too.
//
//   - It gains 1 m/s, and then loses 6 m/s each second. A surface's friction scales that braking, and a slow adds to it.
//   - Gravity pulls it down slopes, and the stick steers it at 60° a second.
//   - It is relative to the deck or the conveyor under it.
//   - It ends at 2 m/s, on release, off an edge, or with a jump, which keeps its speed.
//   - A root, a stun, a knockback, an overriding forced move or a teleport ends it too.
//   - The next slide needs a new press, and comes no sooner than 0.5 s later.
//   - A character that ends under a low roof crawls until it has room to rise.
//
// [Started] and [Ended] reach the owner, the server and proxies, and all three have [State]. The
// slide's direction is that of the character's velocity. Unless the body follows the view, it turns that way.
package slide
