// Package navigate tells characters where to go: monsters on a server, and
// click-to-move on a client.
//
// [Go] gives a character an [Order]: [To], [Straight], [Chase], [Patrol] or [Flee]. The
// character is then a follower. It finds a path on its kind's navigation mesh, takes
// jumps, drops and ladders, and steers round other characters. The game hears
// [Arrived], [Blocked] and [Unreachable], or asks [StatusOf].
//
// The plugin only writes components.Input, in the Input phase, as a player would. So
// it has no predicted state, a client that uses it is never corrected, and every
// modifier and ability works on a follower as on anyone else. List [Plugin] only in
// the apps that give orders.
//
// Kinds with the same size and movement share a mesh. A character whose own Settings have a
// larger capsule than its kind's, or other Passes, gets its own mesh, which is baked when first
// needed. So does a side-scrolling follower at another z than nav.Options.PlaneAt.
//
// A follower's life is in these files: route.go plans a path, shore.go gets it out of water,
// follower.go decides what to do about 15 times a second, avoid.go picks a direction through the crowd,
// aside.go breaks jams, link.go crosses a link, stuck.go watches the progress, and
// settle.go ends the way. meshes.go and changes.go keep the meshes up to date.
package navigate
