// Package attach fixes one character to another: a passenger to its driver, or a
// wounded friend to whoever carries it.
//
// The server calls [Mount] and [Dismount], and a step does the same through [Use].
// A rider is drawn fixed to its carrier on every screen, and eased on and off. It
// can still look and act, neither blocks nor is blocked, and is never corrected
// for what its carrier does.
//
// Its own position follows the carrier as its owner knew that, and stops at
// walls, so getting off takes nobody through one. It gets off by itself, at the
// carrier's velocity, when it is thrown or teleported or its carrier is gone.
package attach
