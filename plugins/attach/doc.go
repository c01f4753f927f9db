// Package attach fixes one character to another: a passenger to its driver, or a wounded friend to
// whoever carries it. The first is the rider, and the second is its carrier.
//
// The server calls [Mount] and [Dismount], and a step does the same through [Use]. A rider is drawn
// fixed to its carrier on every screen, and is eased on and off. It can still look and act. It
// neither blocks other characters nor is blocked by them, and is never corrected for what its
// carrier does.
//
// A rider's simulated position follows the carrier as the rider's owner knew it, and collides with
// the world. Where the seat is obstructed, as in a doorway, the rider tucks in behind its carrier.
// If the carrier goes where the rider cannot, the ride ends 0.75 s after the two are 2 m apart. So
// a ride takes nobody through a wall, a closed door, a low gap or a barrier that only the carrier
// passes. A rider does go with its carrier's teleports.
//
// A rider also gets off, at the carrier's velocity, when it is thrown or teleported or its carrier
// is gone.
package attach
