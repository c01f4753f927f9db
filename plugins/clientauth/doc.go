// Package clientauth lets the server trust an owner's position a little, for a
// little while, so that an effect which the owner could not foresee does not pull
// it back.
//
// List [Plugin] on server and clients. Then, on the server, apply an effect with
// [Delivery], or call [Grant] for movement that cannot be predicted at all. Where
// an effect can wait a round trip, systems.Acknowledged needs no trust.
//
// # Grants
//
// A grant names a [Source], which has these [Terms] unless the game sets others:
//
//	Source   Duration  Accept  Reject  Priority
//	Default  1.2 s     0.35 m  5 m     99
//	Snare    1.2 s     0.35 m  5 m     5
//
// A kind of character, or a tuning, can have terms and a budget of its own.
//
// A character holds 8 grants, and a ninth drops the oldest. When the server's result for a move differs from the
// owner's, the server averages the terms of the live grants that have the lowest priority number. Within the accept
// distance the server takes the owner's position. Beyond that distance, the server moves by the accept distance
// towards the owner's position. At the reject distance it takes nothing, and emits [Rejected].
//
// The grants and the budget are the component [Stack]. Each tick, [ExpireSystem]
// drops the grants that have ended and refills the budget.
//
// Only position is trusted. Corrections still flow, so the owner learns of the
// effect. They carry the share that the server accepts, and the owner keeps that
// share of its own position through the replay. In the correction that brings a
// [Delivery] it keeps all that the budget allows, unless it has been rejected.
//
// An owner that covers more than the accept distance between two packets outruns
// the server, and is still pulled back a little: at 11 m/s, that is below about
// 32 frames a second. A game that fast should raise Accept.
//
// # Taking it back
//
// [Revoke] ends a character's grants from one source. [SetEnabled], [SetSourceEnabled]
// and [SetCharacterEnabled] end grants and refuse new ones until they are switched on
// again. Effects still run meanwhile. Clients need not be told.
//
// # What a cheat can gain
//
//   - Both shifts, the server's and the owner's, climb stairs and never cross a wall.
//   - The accept distance is for a server tick, however many packets arrive in it.
//   - All of a character's grants draw on one budget of 5 m. Shifts that start or end
//     off the ground may take 1 m of it. It refills at 2 m/s while no grant is live.
//     The height of a stair is charged once climbed, so the last can overdraw it.
//   - Grants expire by the server's clock.
//   - Gaps under 2 mm, and claims from before a teleport, count for nothing.
package clientauth
